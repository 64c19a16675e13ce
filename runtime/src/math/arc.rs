//! The inverses of sine, cosine and tangent.

use core::f32::consts::{FRAC_PI_2, PI};

use super::{polynomial, select, sqrt};

/// The angle of the point (`x`, `y`), from -π to π, within 3 ulp.
#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    // (atan(t) / t - 1) / t² in t², up to 1. The angle is good to a relative 2e-8.
    const ATAN: [f32; 8] = [
        -0.333_331_53,
        0.199_937_69,
        -0.142_110_24,
        0.106_658_93,
        -7.551_993_4e-2,
        4.320_942_6e-2,
        -1.636_652e-2,
        2.920_359_8e-3,
    ];
    let (rise, run) = (y.abs(), x.abs());
    let is_steep = rise > run;
    let slope = select(is_steep, run, rise) / select(is_steep, rise, run);
    // Two zeros or two infinities have no quotient.
    let slope = select(rise == run, select(rise == 0.0, 0.0, 1.0), slope);
    let square = slope * slope;
    let angle = slope + slope * square * polynomial(square, ATAN);
    let angle = select(is_steep, FRAC_PI_2 - angle, angle);
    select(x.is_sign_negative(), PI - angle, angle).copysign(y)
}

/// The arctangent, from -π/2 to π/2, within 3 ulp.
#[inline(always)]
pub fn atan(x: f32) -> f32 {
    atan2(x, 1.0)
}

/// The arcsine, from -π/2 to π/2, within 3 ulp. It is NaN for |x| > 1.
#[inline(always)]
pub fn asin(x: f32) -> f32 {
    atan2(x, other_leg(x))
}

/// The arccosine, from 0 to π, within 3 ulp. It is NaN for |x| > 1.
#[inline(always)]
pub fn acos(x: f32) -> f32 {
    atan2(other_leg(x), x)
}

/// √(1 - x²), factored so that nothing cancels near ±1.
#[inline(always)]
fn other_leg(x: f32) -> f32 {
    sqrt((1.0 - x) * (1.0 + x))
}
