//! One op: every entity points its velocity at the centre of the arena (length, branch, normalise), unless it has
//! arrived there; those are counted.

use crate::{components::*, harness::Suite, rng::hash};
use std::hint::black_box;

const CENTRE: f32 = 50.0;
const ARRIVED: f32 = 25.0;
const SPEED: f32 = 2.0;

pub trait Steer: 'static {
    /// Spawns `iterate::body(0..n)`.
    fn new(n: usize) -> Self;
    /// The sum of `steer` over all entities.
    fn step(&mut self) -> u32;
    /// `Digest` of `(0, velocity)`.
    fn checksum(&mut self) -> u64;
}

/// Returns 1 if the entity has arrived.
#[inline(always)]
pub fn steer(position: &[f32; 3], velocity: &mut [f32; 3]) -> u32 {
    let (x, y, z) = (CENTRE - position[0], CENTRE - position[1], CENTRE - position[2]);
    let length = (x * x + y * y + z * z).sqrt();
    if length <= ARRIVED {
        return 1;
    }
    let scale = SPEED / length;
    *velocity = [x * scale, y * scale, z * scale];
    0
}

pub fn steer_all(positions: &[Position], velocities: &mut [Velocity]) -> u32 {
    positions.iter().zip(velocities).map(|(p, v)| steer(&p.0, &mut v.0)).sum()
}

pub fn add<E: Steer>(suite: &mut Suite, label: &'static str) {
    suite.add("steer/10k".into(), label, || {
        let mut engine = E::new(10_000);
        move |clock| {
            let mut arrived = engine.step();
            clock.time("", 200, || arrived += black_box(&mut engine).step());
            hash(arrived.into(), engine.checksum())
        }
    });
}
