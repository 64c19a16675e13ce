use super::spatial::{FlatSpatial, Kiddo, Rstar};
use crate::engines::grids::{BoidGrid, Index, flock};
use crate::harness::Suite;
use crate::workloads::boids::{self, *};
use glam::Vec2;
use hecs::World;

pub fn register(suite: &mut Suite) {
    boids::add::<Sky<BoidGrid>>(suite, "hecs");
    boids::add::<Sky<FlatSpatial<Vec2, 3>>>(suite, "hecs:flat_spatial");
    boids::add::<Sky<Kiddo<Vec2>>>(suite, "hecs:kiddo");
    boids::add::<Sky<Rstar<Vec2, 16>>>(suite, "hecs:rstar");
}

struct Sky<I>(World, I);

impl<I: Index<Vec2>> Boids for Sky<I> {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..COUNT).map(boid));
        Self(world, I::new(SIDE))
    }
    fn tick(&mut self) {
        let Self(world, index) = self;
        index.refill(world.query_mut::<(&Position, &Velocity)>().into_iter().map(|(p, v)| (p.0, v.0)));
        let rows = world.query_mut::<(&Position, &Velocity, &mut Steering)>();
        rows.into_iter().for_each(|(p, v, steering)| flock(index, p.0, v.0, steering));
        let rows = world.query_mut::<(&mut Position, &mut Velocity, &mut Steering)>();
        rows.into_iter().for_each(|(p, v, steering)| fly(&mut p.0, &mut v.0, std::mem::take(steering)));
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.0.query_mut::<&Position>().into_iter().map(|p| p.0).collect()
    }
}
