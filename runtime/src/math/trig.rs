//! Sine, cosine and tangent.

use core::f32::consts::FRAC_1_PI;
use core::f64::consts::FRAC_2_PI;

use super::{ROUNDER, WIDE_ROUNDER, clamp, polynomial, select};

/// The first two have 8 bits, so their products with up to 2¹⁶ half turns are exact.
const PI_PARTS: [f32; 3] = [201.0 / 64.0, 253.0 / 262_144.0, 2.535_181_6e-6];
/// The first has 24 bits. Both are positive, so that -0 keeps its sign.
const HALF_PI_PARTS: [f64; 2] = [13_176_794.0 / 8_388_608.0, 7.549_789_954_891_882e-8];

/// The sine of `x` radians, within 2e-7 for |x| ≤ 100,000.
///
/// Beyond that the error is up to twice the gap between `x` and the next float, so past 10⁷ the result means nothing.
/// Every finite `x` gives a result from -1 to 1.
#[inline(always)]
pub fn sin(x: f32) -> f32 {
    sin_cos(x).0
}

/// The cosine of `x` radians, within 2e-7 for |x| ≤ 100,000. Beyond that it is as [`sin`] says.
#[inline(always)]
pub fn cos(x: f32) -> f32 {
    sin_cos(x).1
}

/// Exactly [`sin`] and [`cos`].
#[inline(always)]
pub fn sin_cos(x: f32) -> (f32, f32) {
    let rounded = x * FRAC_1_PI + ROUNDER;
    let half_turns = rounded - ROUNDER;
    let rest = x - half_turns * PI_PARTS[0] - half_turns * PI_PARTS[1] - half_turns * PI_PARTS[2];
    let (sin, cos) = near_zero(rest);
    let sign = rounded.to_bits() << 31;
    // Rounding can pass 1, and a huge `x` leaves a rest far outside the fit.
    let (sin, cos) = (clamp(sin, -1.0, 1.0), clamp(cos, -1.0, 1.0));
    (f32::from_bits(sin.to_bits() ^ sign), f32::from_bits(cos.to_bits() ^ sign))
}

/// The tangent of `x` radians, within 5 ulp for |x| ≤ 100,000. Every finite `x` gives a finite result.
#[inline(always)]
pub fn tan(x: f32) -> f32 {
    // Near a pole nearly all of `x` cancels, so this needs more bits than `sin_cos` does.
    let rounded = f64::from(x) * FRAC_2_PI + WIDE_ROUNDER;
    let quarter_turns = rounded - WIDE_ROUNDER;
    let rest = f64::from(x) - quarter_turns * HALF_PI_PARTS[0] - quarter_turns * HALF_PI_PARTS[1];
    let (sin, cos) = near_zero(clamp(rest as f32, -1.0, 1.0));
    let is_odd = rounded.to_bits() as u32 & 1 == 1;
    select(is_odd, -cos, sin) / select(is_odd, sin, cos)
}

/// Sine and cosine up to a little over π/2, since the count of half turns is rounded twice.
#[inline(always)]
fn near_zero(x: f32) -> (f32, f32) {
    // sin(x) / x in x², for |x| up to 1.585, to a relative 8e-9.
    const SIN: [f32; 5] = [1.0, -0.166_666_6, 8.333_065e-3, -1.980_922_2e-4, 2.604_533_6e-6];
    // cos(x) likewise, then nudged in the last digits so that `FRAC_PI_2` gives 0.
    const COS: [f32; 6] = [1.0, -0.5, 4.166_665_7e-2, -1.388_857_5e-3, 2.476_976_3e-5, -2.619_858_6e-7];
    (x * polynomial(x * x, SIN), polynomial(x * x, COS))
}
