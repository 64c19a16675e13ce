//! One op: each of 10,000 round bodies moves by `mirror`, and then adds up the `push` of all that it touches. There is one
//! to each unit square, and one in a thousand is huge.

pub use super::crowd::mirror;
use super::field::snap;
use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::Vec2;
use std::hint::black_box;

const COUNT: u32 = 10_000;
pub const SIDE: f32 = 100.0;
/// The greatest radius of a body that is not huge.
pub const USUAL: f32 = 0.75;

components! { Position(Vec2), Radius(f32), Push(Vec2) }

pub trait Bodies: 'static {
    /// Spawns `bodies()`.
    fn new() -> Self;
    fn tick(&mut self);
    fn pushes(&mut self) -> Vec<Vec2>;
}

pub fn bodies() -> impl Iterator<Item = (Position, Radius, Push)> {
    (0..COUNT).map(|serial| {
        let random = |k| snap(Vec2::from([k, k + 1].map(|k| rng::unit(serial.into(), k))) * SIDE);
        let radius = if serial % 1000 == 500 { 6.0 } else { snap(random(2) / SIDE * 0.5).x + 0.25 };
        (Position(random(0)), Radius(radius), Push(Vec2::ZERO))
    })
}

/// `reach` is the sum of the two radii. That of a body on itself is zero.
#[inline(always)]
pub fn push(on: Vec2, from: Vec2, reach: f32) -> Vec2 {
    let distance = (on - from).length();
    snap((on - from) * ((reach - distance) / (distance + 0.01)))
}

pub fn add<E: Bodies>(suite: &mut Suite, label: &'static str) {
    suite.add("collisions/10k".into(), label, || {
        let mut engine = E::new();
        move |clock| {
            engine.tick();
            clock.time("", 8, || black_box(&mut engine).tick());
            let mut digest = Digest::default();
            engine.pushes().iter().for_each(|push| digest.add(0, &push.to_array()));
            digest.0
        }
    });
}
