//! Exponentials.

use core::f32::consts::{LN_2, LOG2_E};

use super::{LN_2_PARTS, ROUNDER, WIDE_ROUNDER, clamp, polynomial, two_to};

/// eˣ, within 1 ulp.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let (exponent, rest) = reduce(clamp(x, -105.0, 89.0));
    scale(1.0 + exp_m1(rest), exponent)
}

/// 2ˣ, within 1 ulp, and exact for an integer.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    let x = clamp(x, -151.0, 128.0);
    let (whole, exponent) = nearest(x);
    scale(1.0 + exp_m1((x - whole) * LN_2), exponent)
}

/// The hyperbolic tangent, from -1 to 1, within 3 ulp.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let (exponent, rest) = reduce(clamp(2.0 * x.abs(), 0.0, 20.0));
    let power = two_to(exponent);
    let less_one = power * exp_m1(rest) + (power - 1.0);
    (less_one / (less_one + 2.0)).copysign(x)
}

/// 2ˣ, computed with bits to spare and rounded once.
#[inline(always)]
pub(super) fn wide_exp2(x: f64) -> f32 {
    // 2ˣ from -1/2 to 1/2, to a relative 5e-11.
    const EXP2: [f64; 8] = [
        1.0,
        0.693_147_180_704_531_9,
        0.240_226_510_665_616_46,
        5.550_410_365_991_884e-2,
        9.618_038_131_997_022e-3,
        1.333_393_505_527_055_3e-3,
        1.546_675_633_446_615_4e-4,
        1.519_615_660_951_427_2e-5,
    ];
    let x = clamp(x, -200.0, 200.0);
    let rounded = x + WIDE_ROUNDER;
    let power = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    (polynomial(x - (rounded - WIDE_ROUNDER), EXP2) * power) as f32
}

#[inline(always)]
fn nearest(x: f32) -> (f32, i32) {
    let rounded = x + ROUNDER;
    (rounded - ROUNDER, rounded.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32)
}

/// Splits `x` into a multiple of ln 2 and the rest.
#[inline(always)]
fn reduce(x: f32) -> (i32, f32) {
    let (whole, exponent) = nearest(x * LOG2_E);
    (exponent, x - whole * LN_2_PARTS[0] - whole * LN_2_PARTS[1])
}

/// eˣ - 1, for |x| ≤ ln(2) / 2.
#[inline(always)]
fn exp_m1(x: f32) -> f32 {
    // (eˣ - 1 - x) / x². eˣ is good to a relative 4e-9.
    const EXP: [f32; 5] = [0.499_999_94, 0.166_665_21, 4.166_826_2e-2, 8.368_672e-3, 1.382_096_7e-3];
    x + x * x * polynomial(x, EXP)
}

/// In two steps, so that it can overflow, or round to a subnormal.
#[inline(always)]
fn scale(x: f32, exponent: i32) -> f32 {
    let half = exponent >> 1;
    x * two_to(half) * two_to(exponent.wrapping_sub(half))
}
