//! The square field of `boids` and `bullets`, from 0 to `side` on both axes.

use crate::rng;
use glam::Vec2;

/// Rounds to multiples of 2^-8. Sums of such numbers are exact, and so are short squared distances, so every index
/// agrees on who is `within` a radius.
#[inline(always)]
pub fn snap(value: Vec2) -> Vec2 {
    // The last bit of this number is worth 2^-8. Without SSE4.1, `round` would be a call.
    const SHIFT: f32 = 49_152.0;
    (value + SHIFT) - SHIFT
}

#[inline(always)]
pub fn within(a: Vec2, b: Vec2, radius: f32) -> bool {
    let Vec2 { x: dx, y: dy } = b - a;
    dx * dx + dy * dy <= radius * radius
}

/// A random position, and a velocity in a random direction.
pub fn launch(seed: u64, side: f32, speed: f32) -> (Vec2, Vec2) {
    let random = |k| Vec2::from([k, k + 1].map(|k| rng::unit(seed, k)));
    (snap(random(0) * side), snap((random(2) - 0.5).normalize_or(Vec2::X) * speed))
}

/// Turns back what has left the field.
#[inline(always)]
pub fn bounce(position: &mut Vec2, velocity: &mut Vec2, side: f32) {
    let inside = position.clamp(Vec2::ZERO, Vec2::splat(side));
    *velocity = Vec2::select(inside.cmpeq(*position), *velocity, -*velocity);
    *position = inside;
}
