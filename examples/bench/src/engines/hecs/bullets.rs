use super::spatial::{FlatSpatial, Kiddo, Rstar};
use crate::engines::grids::{EnemyGrid, Index};
use crate::harness::Suite;
use crate::workloads::bullets::{self, *};
use glam::Vec2;
use hecs::{Entity, With, World};

pub fn register(suite: &mut Suite) {
    bullets::add::<Field<EnemyGrid<Entity>>>(suite, "hecs");
    bullets::add::<Field<FlatSpatial<Entity, 32>>>(suite, "hecs:flat_spatial");
    bullets::add::<Field<Kiddo<Entity>>>(suite, "hecs:kiddo");
    bullets::add::<Field<Rstar<Entity, 16>>>(suite, "hecs:rstar");
}

struct Field<I> {
    world: World,
    index: I,
    dead: Vec<Entity>,
    spawned: Spawned,
}

impl<I: Index<Entity>> Bullets for Field<I> {
    fn new() -> Self {
        Self { world: World::new(), index: I::new(SIDE), dead: Vec::new(), spawned: Spawned::default() }
    }
    fn tick(&mut self) {
        let Self { world, index, dead, spawned } = self;
        world.query_mut::<(&mut Position, &mut Velocity)>().into_iter().for_each(|(p, v)| fly(&mut p.0, &mut v.0));
        let enemies = world.query_mut::<With<(Entity, &Position), &Health>>();
        index.refill(enemies.into_iter().map(|(enemy, p)| (p.0, enemy)));
        {
            let mut healths = world.view::<&mut Health>();
            world.query::<(Entity, &Position, &Damage)>().iter().for_each(|(bullet, p, damage)| {
                let mut hit = false;
                index.near(p.0, RADIUS, |_, enemy| {
                    healths.get_mut(enemy).unwrap().0 -= damage.0;
                    hit = true;
                });
                if hit {
                    dead.push(bullet);
                }
            });
        }
        world.query_mut::<(Entity, &Health)>().into_iter().for_each(|(enemy, health)| {
            if health.0 <= 0 {
                dead.push(enemy);
            }
        });
        dead.drain(..).for_each(|entity| world.despawn(entity).unwrap());
        let alive = world.query_mut::<&Damage>().into_iter().len();
        world.spawn_batch(replacements(&mut spawned.bullets, alive).map(bullet));
        let alive = world.query_mut::<&Health>().into_iter().len();
        world.spawn_batch(replacements(&mut spawned.enemies, alive).map(enemy));
    }
    fn state(&mut self) -> (Spawned, Vec<(Vec2, i32)>) {
        let (world, mut all) = (&mut self.world, Vec::new());
        all.extend(world.query_mut::<(&Position, &Damage)>().into_iter().map(|(p, damage)| (p.0, damage.0)));
        all.extend(world.query_mut::<(&Position, &Health)>().into_iter().map(|(p, health)| (p.0, health.0)));
        (self.spawned, all)
    }
}
