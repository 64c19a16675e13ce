//! Functions of `f32` that vectorise inside a system and give the same bits on every target.
//!
//! std's call the platform's C library, which keeps a loop scalar and rounds in its own way. These are inlined, and use
//! only selects and operations whose results IEEE 754 defines exactly. They do not fuse multiplications with additions,
//! as not every target can.
//!
//! ```
//! use ecsgen_runtime::math;
//!
//! let (sin, cos) = math::sin_cos(0.5);
//! assert!((math::atan2(sin, cos) - 0.5).abs() < 1e-6);
//! ```
//!
//! Each function states its error, most in *ulp*: steps between adjacent floats at the true result, each at most 1.2e-7
//! of it unless it is subnormal. NaN, infinities, signed zeros and subnormals are treated as std treats them. As with
//! any arithmetic, the sign and payload of a NaN vary by target. 32-bit x86 without SSE2 rounds differently.

// Each polynomial is a minimax fit, by Lawson's reweighted least squares on 2,000 Chebyshev nodes. Coefficients were
// rounded one at a time from the lowest, and the rest fitted again. Comments give the interval and the fit's error.
//
// Any change to a result changes games' checksums and breaks their recordings. `tests/math.rs` pins the bits.

mod arc;
mod exp;
mod log;
mod pow;
mod root;
mod round;
mod trig;

use core::ops::{Add, Mul};

pub use arc::{acos, asin, atan, atan2};
pub use exp::{exp, exp2, tanh};
pub use log::{ln, log2, log10};
pub use pow::{cbrt, powf};
pub use root::{hypot, sqrt};
pub use round::{ceil, floor, round, trunc};
pub use trig::{cos, sin, sin_cos, tan};

/// Adding this rounds a number below 2²² to an integer, and leaves that in the sum's low bits. An `as` cast would have
/// to saturate, which does not vectorise.
const ROUNDER: f32 = (3 << 22) as f32;
const WIDE_ROUNDER: f64 = (3u64 << 51) as f64;

/// The first part is so short that its product with any exponent is exact. Both are positive, so that an infinite
/// exponent stays infinite.
const LN_2_PARTS: [f32; 2] = [22_713.0 / 32_768.0, 1.428_606_8e-6];

/// Both values are computed first, so that there is nothing to branch around.
#[inline(always)]
fn select<T>(condition: bool, yes: T, no: T) -> T {
    if condition { yes } else { no }
}

/// Limits `x` and keeps a NaN, in one instruction for each end.
#[inline(always)]
fn clamp<T: Copy + PartialOrd>(x: T, low: T, high: T) -> T {
    let x = select(x < low, low, x);
    select(x > high, high, x)
}

/// 2ⁿ, for n from -126 to 127.
#[inline(always)]
const fn two_to(n: i32) -> f32 {
    f32::from_bits((n.wrapping_add(127) as u32) << 23)
}

/// Takes the constant term first. The loop unrolls, and `while` is quicker than an iterator in a debug build.
#[inline(always)]
fn polynomial<T: Copy + Add<Output = T> + Mul<Output = T>, const N: usize>(x: T, coefficients: [T; N]) -> T {
    let (mut sum, mut left) = (coefficients[N - 1], N - 1);
    while left > 0 {
        left -= 1;
        sum = sum * x + coefficients[left];
    }
    sum
}
