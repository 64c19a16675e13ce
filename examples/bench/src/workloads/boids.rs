//! One op: one tick of a flock, in two passes.
//!
//! 1. Each boid adds to its `Steering` the `influence` of every other boid within `RADIUS`, about 20.
//! 2. `fly`, on all.
//!
//! Positions and velocities are `snap`ped, so the sums are exact and an index may give the neighbours in any order.
//! For the same reason an engine may save the test for the boid itself, and take its influence off afterwards.

use super::field::{self, bounce, snap, within};
use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::Vec2;
use std::hint::{black_box, select_unpredictable};

pub const COUNT: u32 = 20_000;
pub const SIDE: f32 = 112.0;
pub const RADIUS: f32 = 2.0;
const CLOSE: f32 = 0.75;
const DELTA: f32 = 1.0 / 60.0;
const SPEED: f32 = 4.0;

components! { Position(Vec2), Velocity(Vec2) }

/// Sums over a boid's neighbours.
#[derive(Clone, Copy, Default, bevy_ecs::component::Component)]
pub struct Steering {
    pub count: u32,
    pub offsets: Vec2,
    pub velocities: Vec2,
    /// The offsets of the close ones.
    pub crowding: Vec2,
}

impl Steering {
    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.offsets += other.offsets;
        self.velocities += other.velocities;
        self.crowding += other.crowding;
    }

    /// Takes off the influence of a boid on itself.
    #[inline(always)]
    pub fn without_own(self, velocity: Vec2) -> Self {
        Self { count: self.count - 1, velocities: self.velocities - velocity, ..self }
    }
}

pub trait Boids: 'static {
    /// Spawns `boid(0..COUNT)`.
    fn new() -> Self;
    fn tick(&mut self);
    fn positions(&mut self) -> Vec<Vec2>;
}

pub fn boid(serial: u32) -> (Position, Velocity, Steering) {
    let (position, velocity) = field::launch(rng::hash(serial.into(), 81), SIDE, SPEED);
    (Position(position), Velocity(velocity), Steering::default())
}

/// It selects, because a branch on closeness would be mispredicted.
#[inline(always)]
pub fn influence(on: Vec2, from: Vec2, velocity: Vec2) -> Steering {
    let offset = from - on;
    let crowding = select_unpredictable(within(on, from, CLOSE), offset, Vec2::ZERO);
    Steering { count: 1, offsets: offset, velocities: velocity, crowding }
}

/// Turns and moves a boid. The caller clears its `Steering`.
#[inline(always)]
pub fn fly(position: &mut Vec2, velocity: &mut Vec2, steering: Steering) {
    let share = 1.0 / steering.count.max(1) as f32;
    let (cohesion, alignment) = (steering.offsets * share, steering.velocities * share - *velocity);
    let wish = *velocity + (cohesion * 2.0 + alignment * 2.0 - steering.crowding * 8.0) * DELTA;
    *velocity = snap(wish * (SPEED / wish.length().max(0.01)));
    *position = snap(*position + *velocity * DELTA);
    bounce(position, velocity, SIDE);
}

/// The mean over one boid in 100.
fn neighbours(positions: &[Vec2]) -> usize {
    let others = |&on: &Vec2| positions.iter().filter(|&&from| within(on, from, RADIUS)).count() - 1;
    positions.iter().step_by(100).map(others).sum::<usize>() / (positions.len() / 100)
}

pub fn add<E: Boids>(suite: &mut Suite, label: &'static str) {
    suite.add("boids/20k".into(), label, move || {
        let mut engine = E::new();
        move |clock| {
            engine.tick();
            clock.time("", 4, || black_box(&mut engine).tick());
            let (positions, mut digest) = (engine.positions(), Digest::default());
            let neighbours = neighbours(&positions);
            assert!((18..22).contains(&neighbours), "{neighbours} neighbours in {label}");
            positions.iter().for_each(|position| digest.add(0, &position.to_array()));
            digest.0
        }
    });
}
