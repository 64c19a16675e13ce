use crate::harness::Suite;
use crate::workloads::nbody::{self, *};
use gecs::prelude::*;
use glam::Vec3;

pub fn register(suite: &mut Suite) {
    nbody::add::<Cluster<false>>(suite, "gecs");
    nbody::add::<Cluster<true>>(suite, "gecs:swapped");
}

ecs_world! {
    ecs_name!(Bodies);
    ecs_archetype!(Body, dyn, Position, Velocity, Mass, Force);
}

struct Cluster<const SWAPPED: bool>(Bodies, Vec<(Vec3, f32)>);

impl<const SWAPPED: bool> NBody for Cluster<SWAPPED> {
    fn new() -> Self {
        let mut world = Bodies::default();
        (0..COUNT).for_each(|serial| _ = world.body.create(body(serial)));
        Self(world, Vec::new())
    }
    fn tick(&mut self) {
        let (all, bodies) = (self.0.body.get_all_slices_mut(), &mut self.1);
        if SWAPPED {
            spread_pulls(all.force, all.position, all.mass);
        } else {
            bodies.clear();
            bodies.extend(all.position.iter().zip(all.mass).map(|(p, mass)| (p.0, mass.0)));
            all.position.iter().zip(&mut *all.force).for_each(|(p, force)| add_pulls(&mut force.0, p.0, bodies));
        }
        let rows = all.position.iter_mut().zip(all.velocity).zip(all.force);
        rows.for_each(|((p, v), force)| integrate(&mut p.0, &mut v.0, &mut force.0));
    }
    fn positions(&mut self) -> Vec<Vec3> {
        self.0.body.get_slice::<Position>().iter().map(|p| p.0).collect()
    }
}
