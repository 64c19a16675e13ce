use crate::engines::grids::{BoidGrid, Index, flock};
use crate::harness::Suite;
use crate::workloads::boids::{self, *};
use gecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    boids::add::<Sky>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Flock);
    ecs_archetype!(Boid, dyn, Position, Velocity, Steering);
}

struct Sky(Flock, BoidGrid);

impl Boids for Sky {
    fn new() -> Self {
        let mut world = Flock::default();
        (0..COUNT).for_each(|serial| _ = world.boid.create(boid(serial)));
        Self(world, Index::new(SIDE))
    }
    fn tick(&mut self) {
        let (all, index) = (self.0.boid.get_all_slices_mut(), &mut self.1);
        index.refill(all.position.iter().zip(&*all.velocity).map(|(p, v)| (p.0, v.0)));
        let rows = all.position.iter().zip(&*all.velocity).zip(&mut *all.steering);
        rows.for_each(|((p, v), steering)| flock(index, p.0, v.0, steering));
        let rows = all.position.iter_mut().zip(all.velocity).zip(all.steering);
        rows.for_each(|((p, v), steering)| fly(&mut p.0, &mut v.0, std::mem::take(steering)));
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.0.boid.get_slice::<Position>().iter().map(|p| p.0).collect()
    }
}
