//! Rounding to an integer. std's is exact too, but is a call at x86-64's baseline, and is not in `core`.

use super::{select, two_to};

/// The greatest integer that is at most `x`. Exactly `f32::floor`.
#[inline(always)]
pub fn floor(x: f32) -> f32 {
    let near = nearest_size(x).copysign(x);
    near - select(near > x, 1.0, 0.0)
}

/// The least integer that is at least `x`. Exactly `f32::ceil`.
#[inline(always)]
pub fn ceil(x: f32) -> f32 {
    -floor(-x)
}

/// The integer part of `x`. Exactly `f32::trunc`.
#[inline(always)]
pub fn trunc(x: f32) -> f32 {
    floor(x.abs()).copysign(x)
}

/// The nearest integer, with halves going away from zero. Exactly `f32::round`.
#[inline(always)]
pub fn round(x: f32) -> f32 {
    let near = nearest_size(x);
    (near + select(x.abs() - near == 0.5, 1.0, 0.0)).copysign(x)
}

/// Infinities count as whole.
#[inline(always)]
pub(super) fn is_whole(x: f32) -> bool {
    nearest_size(x) == x.abs()
}

/// The integer nearest to |x|, with halves going to the even one.
#[inline(always)]
fn nearest_size(x: f32) -> f32 {
    // From 2²³ up, floats have no fraction.
    let shift = select(x.abs() < two_to(23), two_to(23), 0.0);
    x.abs() + shift - shift
}
