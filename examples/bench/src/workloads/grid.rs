//! One op: one tick of boids that keep apart, with a hand-written grid of handles.
//!
//! 1. The grid is emptied.
//! 2. Each boid's handle goes into its `cell`, in the order of spawning.
//! 3. Each boid looks up the position of every handle `around` it, about 18, sums their `push`, and `swerve`s.
//! 4. `glide`, on all.
//!
//! A boid's push on itself is zero, so an engine may leave it out or save the test.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::Vec2;
use std::hint::black_box;

pub const COUNT: u32 = 20_000;
const DELTA: f32 = 1.0 / 60.0;
const TOP_SPEED: f32 = 3.0;
/// In cells, which are 1 wide. The grid has a border of empty ones, so that every boid has nine around it.
const SIDE: usize = 102;

components! { Position(Vec2), Velocity(Vec2) }

pub trait Flock: 'static {
    /// Spawns `boid(0..COUNT)`.
    fn new() -> Self;
    fn tick(&mut self);
    fn positions(&mut self) -> Vec<Vec2>;
}

pub fn boid(serial: u32) -> (Position, Velocity) {
    let random = |k| Vec2::from([k, k + 1].map(|k| rng::unit(serial.into(), k)));
    (Position(random(61) * (SIDE - 3) as f32 + 1.0), Velocity((random(63) - 0.5) * TOP_SPEED))
}

pub fn empty_cells<H: Clone>() -> Vec<Vec<H>> {
    vec![Vec::new(); SIDE * SIDE]
}

#[inline(always)]
pub fn cell(position: Vec2) -> usize {
    position.y as u32 as usize * SIDE + position.x as u32 as usize
}

/// Visits the nine cells around a position.
#[inline(always)]
pub fn around<H>(cells: &[Vec<H>], position: Vec2, mut visit: impl FnMut(&[H])) {
    let corner = cell(position) - SIDE - 1;
    for row in 0..3 {
        for handles in &cells[corner + row * SIDE..][..3] {
            visit(handles);
        }
    }
}

#[inline(always)]
pub fn push(on: Vec2, from: Vec2) -> Vec2 {
    let offset = on - from;
    offset * (1.0 - offset.length_squared()).max(0.0)
}

#[inline(always)]
pub fn swerve(velocity: &mut Vec2, pushes: Vec2) {
    *velocity = (*velocity + pushes * (4.0 * DELTA)).clamp_length_max(TOP_SPEED);
}

/// Bounces off the border.
#[inline(always)]
pub fn glide(position: &mut Vec2, velocity: &mut Vec2) {
    let free = *position + *velocity * DELTA;
    *position = free.clamp(Vec2::ONE, Vec2::splat(SIDE as f32 - 1.01));
    *velocity = Vec2::select(free.cmpeq(*position), *velocity, -*velocity);
}

pub fn add<E: Flock>(suite: &mut Suite, label: &'static str) {
    suite.add("grid/20k".into(), label, || {
        let mut engine = E::new();
        move |clock| {
            engine.tick();
            clock.time("", 4, || black_box(&mut engine).tick());
            let mut digest = Digest::default();
            engine.positions().iter().for_each(|position| digest.add(0, &position.to_array()));
            digest.0
        }
    });
}
