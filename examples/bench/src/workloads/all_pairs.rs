//! One op: one tick of gravity among `COUNT` bodies, in two passes.
//!
//! 1. Each body sums the `pull` of all the others, in the order of spawning, and `accelerate`s.
//! 2. `drift`, on all.
//!
//! A body's pull on itself is zero, so an engine may leave it out or save the test.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::Vec3;
use std::hint::black_box;

pub const COUNT: u32 = 1000;
const DELTA: f32 = 1.0 / 60.0;
const SOFTENING: f32 = 0.25;

components! { Position(Vec3), Velocity(Vec3), Mass(f32) }

pub trait AllPairs: 'static {
    /// Spawns `body(0..COUNT)`.
    fn new() -> Self;
    fn tick(&mut self);
    fn positions(&mut self) -> Vec<Vec3>;
}

pub fn body(serial: u32) -> (Position, Velocity, Mass) {
    let position = Vec3::from([51, 52, 53].map(|k| rng::unit(serial.into(), k) * 100.0));
    (Position(position), Velocity(Vec3::ZERO), Mass(1.0 + rng::unit(serial.into(), 54)))
}

#[inline(always)]
pub fn pull(on: Vec3, from: Vec3, mass: f32) -> Vec3 {
    let offset = from - on;
    let squared = offset.length_squared() + SOFTENING;
    offset * (mass / (squared * squared.sqrt()))
}

/// The sum for an engine that has the bodies as slices.
#[inline(always)]
pub fn add_pulls(sum: Vec3, on: Vec3, positions: &[Position], masses: &[Mass]) -> Vec3 {
    positions.iter().zip(masses).fold(sum, |sum, (from, mass)| sum + pull(on, from.0, mass.0))
}

#[inline(always)]
pub fn accelerate(velocity: &mut Vec3, pulls: Vec3) {
    *velocity += pulls * DELTA;
}

#[inline(always)]
pub fn drift(position: &mut Vec3, velocity: Vec3) {
    *position += velocity * DELTA;
}

pub fn add<E: AllPairs>(suite: &mut Suite, label: &'static str) {
    suite.add("all_pairs/1k".into(), label, || {
        let mut engine = E::new();
        move |clock| {
            clock.time("", 3, || black_box(&mut engine).tick());
            let mut digest = Digest::default();
            engine.positions().iter().for_each(|position| digest.add(0, &position.to_array()));
            digest.0
        }
    });
}
