//! The numbers that points are made of, and distances between points that neither overflow nor underflow.

use core::panic::{RefUnwindSafe, UnwindSafe};

/// Grows with the distance between two points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance(u8, u128);

/// A float, or an integer of up to 64 bits.
pub trait Coordinate: Copy + Default + PartialOrd + Send + Sync + UnwindSafe + RefUnwindSafe + 'static {
    /// A radius, prepared for many tests.
    type Radius: Copy + Send + Sync + UnwindSafe + RefUnwindSafe;
    /// The difference of two: a float's own type, or `i64`.
    type Offset: Copy;

    /// The most that rounding changes a difference, as a share of it.
    const EPSILON: f64;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;
    /// Prepares a radius that is not negative, and gives the length that it has been rounded to.
    fn radius(length: f64) -> (Self::Radius, f64);
    /// Whether two points are at most that far apart.
    fn is_within<const N: usize>(a: [Self; N], b: [Self; N], radius: Self::Radius) -> bool;
    /// How far apart they are.
    fn distance<const N: usize>(a: [Self; N], b: [Self; N]) -> Distance;
    /// What must be added to `from` to give `to`.
    fn offset(from: Self, to: Self) -> Self::Offset;
    /// The same place in `0..size`. With a size of zero it is unchanged.
    fn wrapped(self, size: Self) -> Self;
    /// Whether a range that is not empty has every place of an axis that wraps.
    fn goes_round(min: Self, max: Self, size: Self) -> bool;
    /// For two wrapped coordinates, two whose offset is the shorter of the two ways round.
    fn short_way(from: Self, to: Self, size: Self) -> [Self; 2];
    /// What [`way_by`](Self::way_by) needs to go round the world once forwards, once backwards or not at all.
    fn shift(size: Self, turns: i8) -> Self;
    /// The short way and its offset, more quickly, where it is known to be the one with this shift.
    fn way_by(from: Self, to: Self, size: Self, shift: Self) -> ([Self; 2], Self::Offset);
    /// A radius that gives the same answers more quickly. Its length must be in `ORDINARY`.
    fn ordinary(radius: Self::Radius) -> Self::Radius;
}

/// The radii whose squares are so far from the limits of a float that no test needs to scale its offsets.
pub(super) const ORDINARY: core::ops::Range<f64> = 1e-9..1e9;

macro_rules! float {
    ($float:ty, $bits:ty) => {
        impl Coordinate for $float {
            /// A power of two that brings the radius near 1, and the square of that. The test then has the result of
            /// `dx * dx + dy * dy <= r * r` wherever that does not overflow or underflow.
            type Radius = (Self, Self);
            type Offset = Self;
            const EPSILON: f64 = <$float>::EPSILON as f64;

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn radius(length: f64) -> (Self::Radius, f64) {
                const MANTISSA: u32 = <$float>::MANTISSA_DIGITS - 1;
                const LARGEST: $bits = <$float>::MAX.to_bits() >> MANTISSA;
                let length = (length as Self).abs();
                let scale = Self::from_bits(LARGEST.saturating_sub(length.to_bits() >> MANTISSA).max(1) << MANTISSA);
                ((scale, (length * scale) * (length * scale)), length.into())
            }

            #[inline(always)]
            fn is_within<const N: usize>(a: [Self; N], b: [Self; N], (scale, limit): Self::Radius) -> bool {
                let (mut sum, mut axis) = (-0.0, 0);
                while axis < N {
                    let offset = (a[axis] - b[axis]) * scale;
                    sum += offset * offset;
                    axis += 1;
                }
                sum <= limit
            }

            #[inline]
            fn distance<const N: usize>(a: [Self; N], b: [Self; N]) -> Distance {
                float_distance(a.map(f64::from), b.map(f64::from))
            }

            #[inline(always)]
            fn offset(from: Self, to: Self) -> Self {
                // It is never -0, since a shared grid may have either zero for a point.
                to - from + 0.0
            }

            #[inline(always)]
            fn wrapped(self, size: Self) -> Self {
                if (self >= 0.0 && self < size) || size == 0.0 {
                    return self;
                }
                let rest = self % size;
                let rest = if rest < 0.0 { rest + size } else { rest };
                if rest == size { 0.0 } else { rest }
            }

            #[inline]
            fn goes_round(min: Self, max: Self, size: Self) -> bool {
                let width = max.to_f64() - min.to_f64();
                let (kept, size) = (max.wrapped(size).to_f64() - min.wrapped(size).to_f64(), size.to_f64());
                // Rounding may bring the ends together, of a range that all but goes round.
                width >= size || (kept >= 0.0 && kept + size / 2.0 < width)
            }

            #[inline(always)]
            fn short_way(from: Self, to: Self, size: Self) -> [Self; 2] {
                let direct = to - from;
                if size > 0.0 && direct.abs() > size * 0.5 { [0.0, direct - size.copysign(direct)] } else { [from, to] }
            }

            #[inline(always)]
            fn shift(size: Self, turns: i8) -> Self {
                size * Self::from(turns) + 0.0
            }

            #[inline(always)]
            fn way_by(from: Self, to: Self, _: Self, shift: Self) -> ([Self; 2], Self) {
                let offset = to - from + shift;
                ([0.0, offset], offset)
            }

            #[inline(always)]
            fn ordinary((scale, limit): Self::Radius) -> Self::Radius {
                (1.0, limit / scale / scale)
            }
        }
    };
}

float!(f32, u32);
float!(f64, u64);

#[inline]
fn float_distance<const N: usize>(a: [f64; N], b: [f64; N]) -> Distance {
    const HUGE: f64 = f64::from_bits((1023 + 600) << 52);
    let squares = |offset: &dyn Fn(f64, f64) -> f64| (0..N).map(|i| offset(a[i], b[i])).map(|it| it * it).sum::<f64>();
    let (tier, sum) = match squares(&|a, b| a - b) {
        sum if sum < 1.0 / HUGE => (0, squares(&|a, b| (a - b) * HUGE)),
        f64::INFINITY => (2, squares(&|a, b| a / HUGE - b / HUGE)),
        sum => (1, sum),
    };
    Distance(tier, sum.to_bits().into())
}

/// Below this, the squares of an integer point's offsets add up within a `u32`.
const SHORT: u32 = 1 << 15;

/// The square, exact and rounded down.
fn square(length: f64) -> Distance {
    let mantissa = u128::from(length.to_bits() & ((1 << 52) - 1) | 1 << 52);
    match (mantissa * mantissa, 2 * ((length.abs().to_bits() >> 52) as i32 - 1075)) {
        (_, ..-104) => Distance(0, 0),
        (square, shift @ ..=0) => Distance(0, square >> -shift),
        (square, shift @ ..=26) => Distance((square >> (128 - shift)) as u8, square << shift),
        _ => Distance(u8::MAX, 0),
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Coordinate for $integer {
            type Radius = Distance;
            type Offset = i64;
            const EPSILON: f64 = 0.0;

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline]
            fn radius(length: f64) -> (Distance, f64) {
                (square(length), length)
            }

            #[inline(always)]
            fn is_within<const N: usize>(a: [Self; N], b: [Self; N], limit: Distance) -> bool {
                if limit >= Distance(0, (SHORT * SHORT).into()) {
                    return Self::distance(a, b) <= limit;
                }
                let (mut sum, mut axis) = (0, 0);
                while axis < N {
                    let offset = (a[axis].abs_diff(b[axis]) as u64).min(SHORT.into()) as u32;
                    sum += offset * offset;
                    axis += 1;
                }
                sum <= limit.1 as u32
            }

            #[inline]
            fn distance<const N: usize>(a: [Self; N], b: [Self; N]) -> Distance {
                (0..N).map(|axis| a[axis].abs_diff(b[axis]) as u128).fold(Distance(0, 0), |sum, offset| {
                    let (low, carry) = sum.1.overflowing_add(offset * offset);
                    Distance(sum.0 + u8::from(carry), low)
                })
            }

            #[inline(always)]
            fn offset(from: Self, to: Self) -> i64 {
                (to as i128 - from as i128).clamp(i64::MIN.into(), i64::MAX.into()) as i64
            }

            #[inline(always)]
            fn wrapped(self, size: Self) -> Self {
                if (0..size).contains(&self) || size == 0 { self } else { self.rem_euclid(size) }
            }

            #[inline]
            fn goes_round(min: Self, max: Self, size: Self) -> bool {
                min.abs_diff(max) >= size.abs_diff(0)
            }

            #[inline(always)]
            fn short_way(from: Self, to: Self, size: Self) -> [Self; 2] {
                let gap = from.abs_diff(to) as Self;
                let rest = size.wrapping_sub(gap);
                match (size != 0 && rest < gap, from < to) {
                    (false, _) => [from, to],
                    (true, true) => [rest, 0],
                    (true, false) => [0, rest],
                }
            }

            #[inline(always)]
            fn shift(_: Self, _: i8) -> Self {
                0
            }

            #[inline(always)]
            fn way_by(from: Self, to: Self, size: Self, _: Self) -> ([Self; 2], i64) {
                let [from, to] = Self::short_way(from, to, size);
                ([from, to], Self::offset(from, to))
            }

            #[inline(always)]
            fn ordinary(radius: Distance) -> Distance {
                radius
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

#[cfg(test)]
mod tests {
    use super::*;

    fn within<T: Coordinate>(a: [T; 2], b: [T; 2], length: f64) -> bool {
        T::is_within(a, b, T::radius(length).0)
    }

    #[test]
    fn a_three_four_five_triangle_holds_at_every_scale() {
        for exponent in -140..125 {
            let unit = 2_f32.powi(exponent / 2) * 2_f32.powi(exponent - exponent / 2);
            let corner = [3.0 * unit, 4.0 * unit];
            assert!(within([0.0; 2], corner, (5.0 * unit).into()), "{exponent}");
            assert!(!within([0.0; 2], corner, (4.5 * unit).into()), "{exponent}");
        }
        for unit in (0..62).map(|exponent| 1_u64 << exponent) {
            assert!(within([0; 2], [3 * unit, 4 * unit], 5.0 * unit as f64));
            assert!(!within([0; 2], [3 * unit, 4 * unit + 1], 5.0 * unit as f64));
        }
    }

    #[test]
    fn the_extremes_have_right_answers() {
        assert!(!within([0.0; 2], [f32::from_bits(1), 0.0], 0.0) && within([7.0; 2], [7.0; 2], 0.0));
        assert!(within([f32::MIN; 2], [f32::MAX; 2], f64::INFINITY) && !within([f64::MIN; 2], [f64::MAX; 2], f64::MAX));
        assert!(within([i64::MIN; 2], [i64::MAX; 2], 2.7e19) && !within([i64::MIN; 2], [i64::MAX; 2], 2.6e19));
        assert!(within([0_i8; 2], [1, 1], 1.5) && !within([0_i8; 2], [1, 1], 1.4) && within([3_u8; 2], [3; 2], 0.0));
        let lengths = [0.0, 1e-320, 1e-200, 1e-100, 1e-80, 1.0, 1e150, 1e160, f64::MAX];
        assert!(lengths.map(|x| f64::distance([-x, 0.0], [x, x])).is_sorted_by(|a, b| a < b));
    }
}
