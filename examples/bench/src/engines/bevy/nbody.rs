use crate::harness::Suite;
use crate::workloads::nbody::{self, *};
use bevy_ecs::prelude::*;
use glam::Vec3;

pub fn register(suite: &mut Suite) {
    nbody::add::<Cluster>(suite, "bevy");
}

fn attracting(mut query: Query<(&Position, &Mass, &mut Force)>, mut bodies: Local<Vec<(Vec3, f32)>>) {
    bodies.clear();
    bodies.extend(query.iter().map(|(p, mass, _)| (p.0, mass.0)));
    for (p, _, mut force) in query.contiguous_iter_mut().unwrap() {
        p.iter().zip(force.bypass_change_detection()).for_each(|(p, force)| add_pulls(&mut force.0, p.0, &bodies));
    }
}

fn integrating(mut query: Query<(&mut Position, &mut Velocity, &mut Force)>) {
    for (mut p, mut v, mut force) in query.contiguous_iter_mut().unwrap() {
        let rows = p.bypass_change_detection().iter_mut().zip(v.bypass_change_detection());
        let rows = rows.zip(force.bypass_change_detection());
        rows.for_each(|((p, v), force)| integrate(&mut p.0, &mut v.0, &mut force.0));
    }
}

struct Cluster(World, Schedule);

impl NBody for Cluster {
    fn new() -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.spawn_batch((0..COUNT).map(body));
        schedule.add_systems((attracting, integrating).chain());
        Self(world, schedule)
    }
    fn tick(&mut self) {
        self.1.run(&mut self.0);
    }
    fn positions(&mut self) -> Vec<Vec3> {
        self.0.query::<&Position>().iter(&self.0).map(|p| p.0).collect()
    }
}
