//! One op: one tick of gravity among `COUNT` bodies, in two passes.
//!
//! 1. Each body adds to its `Force` the `pull` of every other, in the order of spawning.
//! 2. `integrate`, on all.
//!
//! The bodies and the law are those of `all_pairs`, which keeps the sum in a local variable where this has a component.
//! A body's pull on itself is zero, so an engine may leave it out or save the test.

pub use super::all_pairs::{Mass, Position, Velocity, pull};

use super::all_pairs;
use crate::{components::components, harness::Suite, rng::Digest};
use glam::Vec3;
use std::hint::black_box;

pub const COUNT: u32 = 2000;

// The force is per unit of the body's own mass.
components! { Force(Vec3) }

pub trait NBody: 'static {
    /// Spawns `body(0..COUNT)`.
    fn new() -> Self;
    fn tick(&mut self);
    fn positions(&mut self) -> Vec<Vec3>;
}

pub fn body(serial: u32) -> (Position, Velocity, Mass, Force) {
    let (position, velocity, mass) = all_pairs::body(serial);
    (position, velocity, mass, Force(Vec3::ZERO))
}

/// Pass 1 for one body, for an engine that has collected the positions and masses.
#[inline(always)]
pub fn add_pulls(force: &mut Vec3, on: Vec3, bodies: &[(Vec3, f32)]) {
    *force = bodies.iter().fold(*force, |sum, &(from, mass)| sum + pull(on, from, mass));
}

/// Pass 1 with the loops swapped. Each sum keeps its order, and the inner loop can vectorise.
#[inline(always)]
pub fn spread_pulls(forces: &mut [Force], positions: &[Position], masses: &[Mass]) {
    for (from, mass) in positions.iter().zip(masses) {
        forces.iter_mut().zip(positions).for_each(|(force, on)| force.0 += pull(on.0, from.0, mass.0));
    }
}

/// Also clears the force.
#[inline(always)]
pub fn integrate(position: &mut Vec3, velocity: &mut Vec3, force: &mut Vec3) {
    all_pairs::accelerate(velocity, std::mem::take(force));
    all_pairs::drift(position, *velocity);
}

pub fn add<E: NBody>(suite: &mut Suite, label: &'static str) {
    suite.add("nbody/2k".into(), label, || {
        let mut engine = E::new();
        move |clock| {
            clock.time("", 2, || black_box(&mut engine).tick());
            let mut digest = Digest::default();
            engine.positions().iter().for_each(|position| digest.add(0, &position.to_array()));
            digest.0
        }
    });
}
