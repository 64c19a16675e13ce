use crate::harness::Suite;
use crate::workloads::all_pairs::{self, *};
use flecs_ecs::prelude::*;
use glam::Vec3;

pub fn register(suite: &mut Suite) {
    all_pairs::add::<Cluster>(suite, "flecs");
}

struct Cluster {
    attract: Query<(&'static Position, &'static mut Velocity)>,
    others: Query<(&'static Position, &'static Mass)>,
    drift: Query<(&'static mut Position, &'static Velocity)>,
    world: World,
}

impl AllPairs for Cluster {
    fn new() -> Self {
        let world = World::new();
        let (p, v, mass): (Vec<_>, Vec<_>, Vec<_>) = (0..COUNT).map(body).collect();
        world.entity_bulk(COUNT).set(&p).set(&v).set(&mass).build();
        Self {
            attract: world.query().set_cached().build(),
            others: world.query().set_cached().build(),
            drift: world.query().set_cached().build(),
            world,
        }
    }
    fn tick(&mut self) {
        self.attract.each(|(p, v)| {
            let mut pulls = Vec3::ZERO;
            self.others.run(|mut it| {
                while it.next() {
                    pulls = add_pulls(pulls, p.0, it.field::<Position>(0).as_slice(), it.field::<Mass>(1).as_slice());
                }
            });
            accelerate(&mut v.0, pulls);
        });
        self.drift.each(|(p, v)| drift(&mut p.0, v.0));
    }
    fn positions(&mut self) -> Vec<Vec3> {
        let mut positions = Vec::new();
        self.world.each::<&Position>(|p| positions.push(p.0));
        positions
    }
}
