//! Powers. They work in `f64`, since the exponent multiplies the logarithm's error.

use super::exp::wide_exp2;
use super::log::wide_log2;
use super::round::is_whole;
use super::select;

/// `x` to the power `y`, within 0.51 ulp, and so exact where the true result is an `f32`.
///
/// A finite negative `x` gives NaN unless `y` is an integer. Below AVX2 this is slower than std's.
#[inline(always)]
pub fn powf(x: f32, y: f32) -> f32 {
    let size = wide_exp2(f64::from(y) * wide_log2(x.abs()));
    // These are 1 even where the product above is NaN.
    let size = select((y == 0.0) | (x == 1.0) | ((x == -1.0) & y.is_infinite()), 1.0, size);
    let is_odd = is_whole(y) & !is_whole(y * 0.5);
    let is_complex = (x < 0.0) & (x > f32::NEG_INFINITY) & !is_whole(y);
    select(is_complex, f32::NAN, size.copysign(select(is_odd, x, 1.0)))
}

/// The cube root, within 0.51 ulp, and so exact for a cube.
#[inline(always)]
pub fn cbrt(x: f32) -> f32 {
    wide_exp2(wide_log2(x.abs()) * (1.0 / 3.0)).copysign(x)
}
