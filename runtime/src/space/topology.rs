//! Whether the world goes on for ever or wraps round.

use core::array::from_fn;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::Coordinate;
use crate::access::Flat;

/// How the places of a world join up.
pub trait Topology<T: Coordinate, const N: usize>:
    Copy + Default + PartialEq + Send + Sync + UnwindSafe + RefUnwindSafe + 'static
{
    /// Whether any axis can wrap.
    const WRAPS: bool;
    /// What a pair is told of the way between its ends.
    type Offset: Copy;
    /// Which edges lie between some points and some others.
    type Shift: Copy + PartialEq + Send + Sync + UnwindSafe + RefUnwindSafe;

    /// Where each axis wraps, or zero if it does not.
    fn sizes(self) -> [T; N];
    /// For two wrapped points, two that are as far apart as the shortest way between those.
    fn short_way(self, from: [T; N], to: [T; N]) -> [[T; N]; 2];
    /// The shortest way between two wrapped points.
    fn offset(self, from: [T; N], to: impl FnOnce() -> [T; N]) -> Self::Offset;
    /// For a way that goes over the far edge of each axis (1), over its near edge (-1) or over neither (0).
    fn shift(self, turns: impl Fn(usize) -> i8) -> Self::Shift;
    /// Whether two wrapped points are within a radius by the way that has this shift, and that way.
    fn meet(self, from: [T; N], to: [T; N], shift: Self::Shift, radius: T::Radius) -> (bool, Self::Offset);

    #[doc(hidden)]
    #[inline(always)]
    fn size(self, axis: usize) -> f64 {
        self.sizes()[axis].to_f64()
    }

    /// The same place, within the size.
    #[inline(always)]
    fn wrapped(self, mut point: [T; N]) -> [T; N] {
        if Self::WRAPS {
            (0..N).for_each(|axis| point[axis] = point[axis].wrapped(self.sizes()[axis]));
        }
        point
    }

    /// Wraps each. Most games keep their points inside, which a vector loop can tell.
    #[inline]
    fn wrap_all(self, points: &mut [[T; N]]) {
        let (sizes, zero) = (self.sizes(), T::default());
        let is_inside = |at: T, size: T| (size == zero) | ((at >= zero) & (at < size));
        let is_wrapped = |point: &[T; N]| (0..N).fold(true, |all, axis| all & is_inside(point[axis], sizes[axis]));
        if Self::WRAPS && !super::shapes::all_of(points, is_wrapped) {
            points.iter_mut().for_each(|point| *point = self.wrapped(*point));
        }
    }

    /// Whether two wrapped points are at most that far apart.
    #[inline(always)]
    fn is_within(self, a: [T; N], b: [T; N], radius: T::Radius) -> bool {
        let [a, b] = self.short_way(a, b);
        T::is_within(a, b, radius)
    }
}

impl<T: Coordinate, const N: usize> Topology<T, N> for Flat {
    const WRAPS: bool = false;
    type Offset = ();
    type Shift = ();

    #[inline(always)]
    fn sizes(self) -> [T; N] {
        [T::default(); N]
    }

    #[inline(always)]
    fn short_way(self, from: [T; N], to: [T; N]) -> [[T; N]; 2] {
        [from, to]
    }

    #[inline(always)]
    fn offset(self, _: [T; N], _: impl FnOnce() -> [T; N]) {}

    #[inline(always)]
    fn shift(self, _: impl Fn(usize) -> i8) {}

    #[inline(always)]
    fn meet(self, from: [T; N], to: [T; N], (): (), radius: T::Radius) -> (bool, ()) {
        (T::is_within(from, to, radius), ())
    }
}

/// A world whose opposite edges meet.
#[derive(Clone, Copy, PartialEq)]
pub struct Torus<T, const N: usize>([T; N]);

impl<T: Coordinate, const N: usize> Default for Torus<T, N> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

impl<T: Coordinate, const N: usize> Torus<T, N> {
    /// An axis wraps only if its size is finite and above zero.
    #[inline]
    pub fn new(size: [T; N]) -> Self {
        Self(size.map(|size| if size > T::default() && size.to_f64().is_finite() { size } else { T::default() }))
    }
}

impl<T: Coordinate, const N: usize> Topology<T, N> for Torus<T, N> {
    const WRAPS: bool = true;
    type Offset = [T::Offset; N];
    type Shift = [T; N];

    #[inline(always)]
    fn sizes(self) -> [T; N] {
        self.0
    }

    #[inline(always)]
    fn short_way(self, mut from: [T; N], mut to: [T; N]) -> [[T; N]; 2] {
        let mut axis = 0;
        while axis < N {
            [from[axis], to[axis]] = T::short_way(from[axis], to[axis], self.0[axis]);
            axis += 1;
        }
        [from, to]
    }

    #[inline(always)]
    fn offset(self, from: [T; N], to: impl FnOnce() -> [T; N]) -> Self::Offset {
        let [from, to] = self.short_way(from, to());
        let (mut offset, mut axis) = ([T::offset(from[0], to[0]); N], 1);
        while axis < N {
            offset[axis] = T::offset(from[axis], to[axis]);
            axis += 1;
        }
        offset
    }

    #[inline(always)]
    fn shift(self, turns: impl Fn(usize) -> i8) -> [T; N] {
        from_fn(|axis| T::shift(self.0[axis], turns(axis)))
    }

    #[inline(always)]
    fn meet(self, mut from: [T; N], mut to: [T; N], shift: [T; N], radius: T::Radius) -> (bool, Self::Offset) {
        let (mut offset, mut axis) = ([T::offset(from[0], from[0]); N], 0);
        while axis < N {
            ([from[axis], to[axis]], offset[axis]) = T::way_by(from[axis], to[axis], self.0[axis], shift[axis]);
            axis += 1;
        }
        (T::is_within(to, from, radius), offset)
    }
}
