//! What is searched for.

use super::Coordinate;

pub(crate) trait Shape<T, const N: usize>: Copy {
    /// The least and the greatest value that a point in it can have on an axis.
    fn extent(self, axis: usize) -> [f64; 2];
    fn contains(self, point: [T; N]) -> bool;
}

#[inline(always)]
pub(crate) fn is_finite<T: Coordinate, const N: usize>(point: [T; N]) -> bool {
    point.iter().fold(true, |all, coordinate| all & coordinate.to_f64().is_finite())
}

#[derive(Clone, Copy)]
pub(crate) struct Ball<T: Coordinate, const N: usize> {
    /// It must be finite.
    pub centre: [T; N],
    pub radius: T::Radius,
    pub length: f64,
}

impl<T: Coordinate, const N: usize> Ball<T, N> {
    /// `None` if it holds nothing.
    #[inline]
    pub fn new(centre: [T; N], length: f64) -> Option<Self> {
        let (radius, rounded) = T::radius(length);
        (length >= 0.0 && is_finite(centre)).then_some(Self { centre, radius, length: rounded })
    }
}

impl<T: Coordinate, const N: usize> Shape<T, N> for Ball<T, N> {
    #[inline(always)]
    fn extent(self, axis: usize) -> [f64; 2] {
        // The margins cover the rounding in an `f32` test, and that of a large integer to `f64`.
        let middle = self.centre[axis].to_f64();
        let half = self.length * (1.0 + 1e-6) + middle.abs() * 1e-15;
        [middle - half, middle + half]
    }

    #[inline(always)]
    fn contains(self, point: [T; N]) -> bool {
        T::is_within(point, self.centre, self.radius)
    }
}

/// A box, with its borders.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<T, const N: usize>(pub [T; N], pub [T; N]);

impl<T: Coordinate, const N: usize> Bounds<T, N> {
    /// `None` if it holds nothing.
    pub fn new(min: [T; N], max: [T; N]) -> Option<Self> {
        (0..N).all(|axis| min[axis] <= max[axis]).then_some(Self(min, max))
    }

    /// The least that holds some finite points.
    #[inline(always)]
    pub fn of(mut points: impl Iterator<Item = [T; N]>) -> Option<Self> {
        let first = points.next()?;
        let (mut min, mut max) = (first, first);
        for point in points {
            for axis in 0..N {
                min[axis] = if point[axis] < min[axis] { point[axis] } else { min[axis] };
                max[axis] = if point[axis] > max[axis] { point[axis] } else { max[axis] };
            }
        }
        Some(Self(min, max))
    }
}

impl<T: Coordinate, const N: usize> Shape<T, N> for Bounds<T, N> {
    #[inline(always)]
    fn extent(self, axis: usize) -> [f64; 2] {
        [self.0[axis].to_f64(), self.1[axis].to_f64()]
    }

    #[inline(always)]
    fn contains(self, point: [T; N]) -> bool {
        (0..N).fold(true, |all, axis| all & (self.0[axis] <= point[axis]) & (point[axis] <= self.1[axis]))
    }
}
