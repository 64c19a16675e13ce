use crate::harness::Suite;
use crate::workloads::nbody::{self, *};
use glam::Vec3;
use hecs::World;

pub fn register(suite: &mut Suite) {
    nbody::add::<Cluster<false>>(suite, "hecs");
    nbody::add::<Cluster<true>>(suite, "hecs:swapped");
}

struct Cluster<const SWAPPED: bool>(World, Vec<(Vec3, f32)>);

impl<const SWAPPED: bool> NBody for Cluster<SWAPPED> {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..COUNT).map(body));
        Self(world, Vec::new())
    }
    fn tick(&mut self) {
        let Self(world, bodies) = self;
        bodies.clear();
        bodies.extend(world.query_mut::<(&Position, &Mass)>().into_iter().map(|(p, mass)| (p.0, mass.0)));
        if SWAPPED {
            for &(from, mass) in bodies.iter() {
                let rows = world.query_mut::<(&Position, &mut Force)>();
                rows.into_iter().for_each(|(p, force)| force.0 += pull(p.0, from, mass));
            }
        } else {
            let rows = world.query_mut::<(&Position, &mut Force)>();
            rows.into_iter().for_each(|(p, force)| add_pulls(&mut force.0, p.0, bodies));
        }
        let rows = world.query_mut::<(&mut Position, &mut Velocity, &mut Force)>();
        rows.into_iter().for_each(|(p, v, force)| integrate(&mut p.0, &mut v.0, &mut force.0));
    }
    fn positions(&mut self) -> Vec<Vec3> {
        self.0.query_mut::<&Position>().into_iter().map(|p| p.0).collect()
    }
}
