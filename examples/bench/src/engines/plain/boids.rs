use crate::engines::grids::{BoidGrid, Buckets, Index, flock};
use crate::harness::Suite;
use crate::workloads::boids::{self, *};
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    boids::add::<Sky<Buckets<Vec2, 2>>>(suite, "plain");
    boids::add::<Sky<BoidGrid>>(suite, "plain:sorted");
}

struct Sky<I> {
    position: Vec<Position>,
    velocity: Vec<Velocity>,
    steering: Vec<Steering>,
    index: I,
}

impl<I: Index<Vec2>> Boids for Sky<I> {
    fn new() -> Self {
        let (position, velocity, steering) = (0..COUNT).map(boid).collect();
        Self { position, velocity, steering, index: I::new(SIDE) }
    }
    fn tick(&mut self) {
        let Self { position, velocity, steering, index } = self;
        index.refill(position.iter().zip(&*velocity).map(|(p, v)| (p.0, v.0)));
        let rows = position.iter().zip(&*velocity).zip(&mut *steering);
        rows.for_each(|((p, v), steering)| flock(index, p.0, v.0, steering));
        let rows = position.iter_mut().zip(velocity).zip(steering);
        rows.for_each(|((p, v), steering)| fly(&mut p.0, &mut v.0, std::mem::take(steering)));
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.position.iter().map(|p| p.0).collect()
    }
}
