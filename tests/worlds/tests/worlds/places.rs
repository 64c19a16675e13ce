//! Awkward places for the tests of indexes and neighbours, and the plain answer to "is it near?".

use ecsgen_runtime::Rng;
use glam::Vec2;

/// How many ways there are to scatter points.
pub const SCATTERS: usize = 7;

pub fn place(rng: &mut Rng, scatter: usize) -> Vec2 {
    const ODD: [f32; 8] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e30, -1e12, -0.0];
    let mut coordinate = || match scatter {
        0 => rng.range(-12.0..12.0),
        1 => rng.below(9) as f32 - 4.0,
        2 => 7.25,
        3 if rng.chance(0.1) => *rng.pick(&ODD).unwrap(),
        3 => rng.range(-6.0..6.0),
        4 => 1e9 + rng.below(4) as f32 * 64.0,
        5 => rng.below(5) as f32 * 4096.0 + rng.range(0.0..2.0),
        _ => rng.range(-300.0..300.0),
    };
    Vec2::new(coordinate(), coordinate())
}

pub fn radius(rng: &mut Rng) -> f32 {
    *rng.pick(&[0.0, 0.5, 1.0, 2.0, 2.0, 3.0, 5.0, 64.0, 1e4, 1e31, f32::INFINITY, -1.0, f32::NAN]).unwrap()
}

pub fn distance_squared(a: Vec2, b: Vec2) -> f64 {
    a.as_dvec2().distance_squared(b.as_dvec2())
}

/// As a game would write it, but in `f64` where that would overflow.
pub fn is_near(a: Vec2, b: Vec2, radius: f32) -> bool {
    let is_inside = match radius * radius {
        f32::INFINITY => distance_squared(a, b) <= f64::from(radius) * f64::from(radius),
        limit => a.distance_squared(b) <= limit,
    };
    a.is_finite() && b.is_finite() && radius >= 0.0 && is_inside
}
