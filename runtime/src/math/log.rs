//! Logarithms.

use core::f32::consts::{FRAC_1_SQRT_2, LOG2_E};
use core::f64::consts::LOG10_2;

use super::{LN_2_PARTS, polynomial, select, two_to};

/// The natural logarithm, within 1 ulp.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    let (exponent, excess) = split(x);
    ln_1p(excess) + exponent * LN_2_PARTS[1] + exponent * LN_2_PARTS[0]
}

/// The logarithm to base 2, within 2 ulp, and exact for a power of 2.
#[inline(always)]
pub fn log2(x: f32) -> f32 {
    let (exponent, excess) = split(x);
    ln_1p(excess) * LOG2_E + exponent
}

/// The logarithm to base 10, within 0.51 ulp, and so exact for a power of 10.
#[inline(always)]
pub fn log10(x: f32) -> f32 {
    (wide_log2(x) * LOG10_2) as f32
}

/// log₂ x, with bits to spare.
#[inline(always)]
pub(super) fn wide_log2(x: f32) -> f64 {
    // log₂((1 + s) / (1 - s)) / s in s², up to 0.02944, to a relative 5e-12.
    const LOG2: [f64; 5] = [
        2.885_390_081_790_144,
        0.961_796_673_277_273_6,
        0.577_083_595_955_054_2,
        0.411_672_121_628_392_2,
        0.340_740_244_821_863_05,
    ];
    let (exponent, excess) = split(x);
    let s = f64::from(excess) / (2.0 + f64::from(excess));
    s * polynomial(s * s, LOG2) + f64::from(exponent)
}

/// Splits `x` into 2^exponent · (1 + excess), with the second factor from √½ to √2.
///
/// Where the logarithm is not finite, the exponent is that logarithm, and the excess is finite.
#[inline(always)]
fn split(x: f32) -> (f32, f32) {
    let is_subnormal = x < f32::MIN_POSITIVE;
    let bits = (x * select(is_subnormal, two_to(23), 1.0)).to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits());
    let excess = f32::from_bits((bits & 0x7f_ffff) + FRAC_1_SQRT_2.to_bits()) - 1.0;
    let exponent = (bits as i32 >> 23) as f32 - select(is_subnormal, 23.0, 0.0);
    let exponent = select(x < f32::INFINITY, exponent, x);
    let exponent = select(x < 0.0, f32::NAN, exponent);
    (select(x == 0.0, f32::NEG_INFINITY, exponent), excess)
}

/// ln(1 + x), for an excess from `split`.
#[inline(always)]
fn ln_1p(x: f32) -> f32 {
    // (ln((1 + s) / (1 - s)) - 2s) / s³ in s², up to 0.02944. The logarithm is good to a relative 9e-10.
    const LN: [f32; 3] = [0.666_667_76, 0.399_775_83, 0.298_708_08];
    let s = x / (2.0 + x);
    // 2s is x - sx, and this way the largest term has no rounding error.
    x - s * (x - s * s * polynomial(s * s, LN))
}
