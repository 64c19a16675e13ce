use crate::engines::grids::{EnemyGrid, Index};
use crate::harness::Suite;
use crate::workloads::bullets::{self, *};
use gecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    bullets::add::<Field>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Arena);
    ecs_archetype!(Bullet, dyn, Position, Velocity, Damage);
    ecs_archetype!(Enemy, dyn, Position, Velocity, Health);
}

struct Field {
    world: Arena,
    /// Of rows, which stay put until the pass is over.
    index: EnemyGrid<u32>,
    spent: Vec<Entity<Bullet>>,
    dead: Vec<Entity<Enemy>>,
    spawned: Spawned,
}

impl Bullets for Field {
    fn new() -> Self {
        let (world, spent, dead, spawned) = Default::default();
        Self { world, index: Index::new(SIDE), spent, dead, spawned }
    }
    fn tick(&mut self) {
        let Self { world, index, spent, dead, spawned } = self;
        let (bullets, enemies) = (world.bullet.get_all_slices_mut(), world.enemy.get_all_slices_mut());
        bullets.position.iter_mut().zip(bullets.velocity).for_each(|(p, v)| fly(&mut p.0, &mut v.0));
        enemies.position.iter_mut().zip(enemies.velocity).for_each(|(p, v)| fly(&mut p.0, &mut v.0));
        index.refill(enemies.position.iter().map(|p| p.0).zip(0..));
        for ((entity, p), damage) in bullets.entity.iter().zip(bullets.position).zip(bullets.damage) {
            let mut hit = false;
            index.near(p.0, RADIUS, |_, row| {
                enemies.health[row as usize].0 -= damage.0;
                hit = true;
            });
            if hit {
                spent.push(*entity);
            }
        }
        let rows = enemies.entity.iter().zip(enemies.health);
        dead.extend(rows.filter(|(_, health)| health.0 <= 0).map(|(entity, _)| *entity));
        spent.drain(..).for_each(|entity| _ = world.bullet.destroy(entity));
        dead.drain(..).for_each(|entity| _ = world.enemy.destroy(entity));
        replacements(&mut spawned.bullets, world.bullet.len())
            .for_each(|serial| _ = world.bullet.create(bullet(serial)));
        replacements(&mut spawned.enemies, world.enemy.len()).for_each(|serial| _ = world.enemy.create(enemy(serial)));
    }
    fn state(&mut self) -> (Spawned, Vec<(Vec2, i32)>) {
        let (world, mut all) = (&mut self.world, Vec::new());
        ecs_iter!(world, |p: &Position, damage: &Damage| all.push((p.0, damage.0)));
        ecs_iter!(world, |p: &Position, health: &Health| all.push((p.0, health.0)));
        (self.spawned, all)
    }
}
