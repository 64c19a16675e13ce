//! One op: each of 10,000 enemies moves by `mirror`, and then adds up the `push` of all within 1 of it.
//! There are a given number of them to each unit square.

use super::field::snap;
use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::Vec2;
use std::hint::black_box;

const COUNT: u32 = 10_000;
const DENSITIES: [f32; 6] = [0.1, 0.5, 1.0, 2.0, 3.0, 8.0];
pub const RADIUS: f32 = 1.0;

components! { Position(Vec2), Push(Vec2) }

pub trait Crowd: 'static {
    /// Spawns `enemies(side)`.
    fn new(side: f32) -> Self;
    fn tick(&mut self);
    fn pushes(&mut self) -> Vec<Vec2>;
}

pub fn enemies(side: f32) -> impl Iterator<Item = (Position, Push)> {
    let random = |serial: u32| Vec2::from([0, 1].map(|k| rng::unit(serial.into(), k)));
    (0..COUNT).map(move |serial| (Position(snap(random(serial) * side)), Push(Vec2::ZERO)))
}

/// Mirrors it in the diagonal, which keeps the density. A crowd that stood still would need no sorting.
#[inline(always)]
pub fn mirror(position: &mut Vec2) {
    *position = Vec2::new(position.y, position.x);
}

/// It is `snap`ped, so that sums are exact in any order. That of an enemy on itself is zero.
#[inline(always)]
pub fn push(on: Vec2, from: Vec2) -> Vec2 {
    let distance = (on - from).length();
    snap((on - from) * ((RADIUS - distance) / (distance + 0.01)))
}

pub fn add<E: Crowd>(suite: &mut Suite, label: &'static str) {
    for density in DENSITIES {
        suite.add(format!("crowd/10k at {density}"), label, move || {
            let mut engine = E::new((COUNT as f32 / density).sqrt());
            move |clock| {
                engine.tick();
                clock.time("", 8, || black_box(&mut engine).tick());
                let mut digest = Digest::default();
                engine.pushes().iter().for_each(|push| digest.add(0, &push.to_array()));
                digest.0
            }
        });
    }
}
