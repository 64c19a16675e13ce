use crate::engines::grids::{EnemyGrid, Index};
use crate::harness::Suite;
use crate::workloads::bullets::{self, *};
use bevy_ecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    bullets::add::<Field>(suite, "bevy");
}

struct Field {
    fly: QueryState<(&'static mut Position, &'static mut Velocity)>,
    bullets: QueryState<(Entity, &'static Position, &'static Damage)>,
    enemies: QueryState<(Entity, &'static Position, &'static Health)>,
    index: EnemyGrid<Entity>,
    hits: Vec<(Entity, i32)>,
    dead: Vec<Entity>,
    spawned: Spawned,
    world: World,
}

impl Bullets for Field {
    fn new() -> Self {
        let (mut world, (hits, dead, spawned)) = (World::new(), Default::default());
        let (fly, bullets, enemies) = (world.query(), world.query(), world.query());
        Self { fly, bullets, enemies, index: Index::new(SIDE), hits, dead, spawned, world }
    }
    fn tick(&mut self) {
        let Self { bullets, enemies, index, hits, dead, spawned, world, .. } = self;
        for (mut p, mut v) in self.fly.contiguous_iter_mut(world).unwrap() {
            let rows = p.bypass_change_detection().iter_mut().zip(v.bypass_change_detection());
            rows.for_each(|(p, v)| fly(&mut p.0, &mut v.0));
        }
        index.refill(enemies.iter(world).map(|(enemy, p, _)| (p.0, enemy)));
        bullets.iter(world).for_each(|(bullet, p, damage)| {
            let before = hits.len();
            index.near(p.0, RADIUS, |_, enemy| hits.push((enemy, damage.0)));
            if hits.len() > before {
                dead.push(bullet);
            }
        });
        hits.drain(..).for_each(|(enemy, damage)| world.get_mut::<Health>(enemy).unwrap().0 -= damage);
        enemies.iter(world).for_each(|(enemy, _, health)| {
            if health.0 <= 0 {
                dead.push(enemy);
            }
        });
        dead.drain(..).for_each(|entity| assert!(world.despawn(entity)));
        let alive = bullets.iter(world).len();
        world.spawn_batch(replacements(&mut spawned.bullets, alive).map(bullet));
        let alive = enemies.iter(world).len();
        world.spawn_batch(replacements(&mut spawned.enemies, alive).map(enemy));
        world.clear_trackers();
    }
    fn state(&mut self) -> (Spawned, Vec<(Vec2, i32)>) {
        let bullets = self.bullets.iter(&self.world).map(|(_, p, damage)| (p.0, damage.0));
        let enemies = self.enemies.iter(&self.world).map(|(_, p, health)| (p.0, health.0));
        (self.spawned, bullets.chain(enemies).collect())
    }
}
