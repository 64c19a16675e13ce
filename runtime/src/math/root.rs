//! Square roots.

use super::{select, two_to};

/// The square root, correctly rounded. Exactly `f32::sqrt`, which is not in `core`.
///
/// Without the `std` feature it gives the same bits more slowly.
#[inline(always)]
pub fn sqrt(x: f32) -> f32 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    newton_sqrt(x)
}

/// √(x² + y²), within 1.5 ulp, even where the squares would overflow or underflow.
#[inline(always)]
pub fn hypot(x: f32, y: f32) -> f32 {
    let size = x.abs() + y.abs();
    let (is_huge, is_tiny) = (size > two_to(50), size < two_to(-50));
    let scale = select(is_huge, two_to(-100), select(is_tiny, two_to(100), 1.0));
    let undo = select(is_huge, two_to(100), select(is_tiny, two_to(-100), 1.0));
    let (a, b) = (x * scale, y * scale);
    select(x.is_infinite() | y.is_infinite(), f32::INFINITY, sqrt(a * a + b * b) * undo)
}

/// This `f64` is nearer to the root than the root ever is to halfway between two `f32`s, so it rounds correctly.
#[cfg(any(not(feature = "std"), test))]
#[inline(always)]
fn newton_sqrt(x: f32) -> f32 {
    let wide = f64::from(x.abs());
    // Halving the bits halves the exponent, which is within 7%. Each step doubles the bits that are right.
    let guess = f64::from_bits((wide.to_bits() >> 1) + (1023 << 51));
    let step = |root: f64| 0.5 * (root + wide / root);
    let root = step(step(step(step(guess)))) as f32;
    select((x == 0.0) | (x == f32::INFINITY), x, select(x < 0.0, f32::NAN, root))
}

#[cfg(test)]
mod tests {
    use super::newton_sqrt;

    /// Every other normal float is one from 1 to 4 times a power of 4, which changes only the exponents.
    #[test]
    fn the_root_without_std_is_stds() {
        let bits = (1f32.to_bits()..4f32.to_bits()).chain((0..u32::MAX).step_by(65_521));
        for x in bits.map(f32::from_bits).chain([-0.0, f32::INFINITY, f32::NEG_INFINITY, f32::MAX]) {
            let (ours, stds) = (newton_sqrt(x), x.sqrt());
            assert!(ours.to_bits() == stds.to_bits() || ours.is_nan() && stds.is_nan(), "{x:e}");
        }
    }
}
