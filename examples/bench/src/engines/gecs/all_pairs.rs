use crate::harness::Suite;
use crate::workloads::all_pairs::{self, *};
use gecs::prelude::*;
use glam::Vec3;

pub fn register(suite: &mut Suite) {
    all_pairs::add::<Cluster>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Cluster);
    ecs_archetype!(Body, dyn, Position, Velocity, Mass);
}

impl AllPairs for Cluster {
    fn new() -> Self {
        let mut world = Self::default();
        (0..COUNT).for_each(|serial| _ = world.body.create(body(serial)));
        world
    }
    fn tick(&mut self) {
        let all = self.body.get_all_slices_mut();
        for (p, v) in all.position.iter().zip(&mut *all.velocity) {
            accelerate(&mut v.0, add_pulls(Vec3::ZERO, p.0, all.position, all.mass));
        }
        all.position.iter_mut().zip(all.velocity).for_each(|(p, v)| drift(&mut p.0, v.0));
    }
    fn positions(&mut self) -> Vec<Vec3> {
        self.body.get_slice::<Position>().iter().map(|p| p.0).collect()
    }
}
