use crate::harness::Suite;
use crate::workloads::all_pairs::{self, *};
use bevy_ecs::prelude::*;
use glam::Vec3;

pub fn register(suite: &mut Suite) {
    all_pairs::add::<Cluster>(suite, "bevy");
}

fn attracting(mut bodies: Query<(&Position, &mut Velocity)>, others: Query<(&Position, &Mass)>) {
    for (p, mut v) in bodies.contiguous_iter_mut().unwrap() {
        for (p, v) in p.iter().zip(v.bypass_change_detection()) {
            let tables = others.contiguous_iter().unwrap();
            accelerate(&mut v.0, tables.fold(Vec3::ZERO, |sum, (from, mass)| add_pulls(sum, p.0, from, mass)));
        }
    }
}

fn drifting(mut bodies: Query<(&mut Position, &Velocity)>) {
    for (mut p, v) in bodies.contiguous_iter_mut().unwrap() {
        p.bypass_change_detection().iter_mut().zip(v).for_each(|(p, v)| drift(&mut p.0, v.0));
    }
}

struct Cluster(World, Schedule);

impl AllPairs for Cluster {
    fn new() -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.spawn_batch((0..COUNT).map(body));
        schedule.add_systems((attracting, drifting).chain());
        Self(world, schedule)
    }
    fn tick(&mut self) {
        self.1.run(&mut self.0);
    }
    fn positions(&mut self) -> Vec<Vec3> {
        self.0.query::<&Position>().iter(&self.0).map(|p| p.0).collect()
    }
}
