use crate::engines::grids::{Buckets, EnemyGrid, Index};
use crate::harness::Suite;
use crate::workloads::bullets::{self, *};
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    bullets::add::<Field<Buckets<u32, 16>>>(suite, "plain");
    bullets::add::<Field<EnemyGrid<u32>>>(suite, "plain:sorted");
}

/// It has no handles, since nothing refers to a row for longer than a pass.
#[derive(Default)]
struct Table {
    position: Vec<Vec2>,
    velocity: Vec<Vec2>,
    /// Damage or health.
    points: Vec<i32>,
}

impl Table {
    fn push(&mut self, position: Position, velocity: Velocity, points: i32) {
        self.position.push(position.0);
        self.velocity.push(velocity.0);
        self.points.push(points);
    }

    /// Empties `rows`, which must ascend.
    fn remove(&mut self, rows: &mut Vec<usize>) {
        for row in rows.drain(..).rev() {
            self.position.swap_remove(row);
            self.velocity.swap_remove(row);
            self.points.swap_remove(row);
        }
    }
}

struct Field<I> {
    bullets: Table,
    enemies: Table,
    index: I,
    dead: Vec<usize>,
    spawned: Spawned,
}

impl<I: Index<u32>> Bullets for Field<I> {
    fn new() -> Self {
        let (bullets, enemies, dead, spawned) = Default::default();
        Self { bullets, enemies, index: I::new(SIDE), dead, spawned }
    }
    fn tick(&mut self) {
        let Self { bullets, enemies, index, dead, spawned } = self;
        for table in [&mut *bullets, &mut *enemies] {
            table.position.iter_mut().zip(&mut table.velocity).for_each(|(p, v)| fly(p, v));
        }
        index.refill(enemies.position.iter().copied().zip(0..));
        for (row, (&p, damage)) in bullets.position.iter().zip(&bullets.points).enumerate() {
            let mut hit = false;
            index.near(p, RADIUS, |_, enemy| {
                enemies.points[enemy as usize] -= damage;
                hit = true;
            });
            if hit {
                dead.push(row);
            }
        }
        bullets.remove(dead);
        dead.extend(enemies.points.iter().enumerate().filter(|&(_, &health)| health <= 0).map(|(row, _)| row));
        enemies.remove(dead);
        for (p, v, damage) in replacements(&mut spawned.bullets, bullets.points.len()).map(bullet) {
            bullets.push(p, v, damage.0);
        }
        for (p, v, health) in replacements(&mut spawned.enemies, enemies.points.len()).map(enemy) {
            enemies.push(p, v, health.0);
        }
    }
    fn state(&mut self) -> (Spawned, Vec<(Vec2, i32)>) {
        let rows =
            [&self.bullets, &self.enemies].into_iter().flat_map(|table| table.position.iter().zip(&table.points));
        (self.spawned, rows.map(|(&p, &points)| (p, points)).collect())
    }
}
