//! What is searched for.

use core::array::from_fn;

use super::cells::Sides;
use super::{Cells, Coordinate, Topology, Window};
use crate::simd::vectorized;

pub(crate) trait Shape<T, const N: usize>: Copy {
    /// The least and the greatest value that a point in it can have on an axis, were that not to wrap.
    fn extent(self, axis: usize) -> [f64; 2];
    fn contains(self, point: [T; N]) -> bool;

    /// Where an axis wraps, or zero if it does not.
    #[inline(always)]
    fn size(self, _axis: usize) -> f64 {
        0.0
    }

    #[inline(always)]
    fn crosses_on(self, axis: usize) -> bool {
        let ([least, greatest], size) = (self.extent(axis), self.size(axis));
        (size > 0.0) & ((least < 0.0) | (greatest >= size))
    }

    #[inline(always)]
    fn crosses_an_edge(self) -> bool {
        (0..N).fold(false, |any, axis| any | self.crosses_on(axis))
    }

    /// Its cells on each axis.
    #[inline(always)]
    fn sides(self, cells: Cells) -> [Sides; N] {
        let mut all = [Sides::of([0, 0]); N];
        for (axis, sides) in all.iter_mut().enumerate() {
            let ([least, greatest], size) = (self.extent(axis), self.size(axis));
            *sides = if self.crosses_on(axis) {
                let (end, start) = if least < 0.0 { (greatest, least + size) } else { (greatest - size, least) };
                let [end, start] = [cells.along(end + size * 1e-15), cells.along(start - size * 1e-15)];
                Sides::across(end, [start, cells.along(size)], least < 0.0)
            } else {
                Sides::of([cells.along(least), cells.along(greatest)])
            };
        }
        all
    }

    /// Passes on windows that hold it and share no cell, in the order of their cells.
    #[inline(always)]
    fn each_window(self, cells: Cells, mut visit: impl FnMut(Window<N>)) {
        if !self.crosses_an_edge() {
            return visit(cells.around(self));
        }
        Sides::each_row(self.sides(cells), |_, row| visit(row));
    }
}

/// Whether all pass a test that has no branch.
#[inline]
pub(super) fn all_of<X>(items: &[X], passes: impl Fn(&X) -> bool) -> bool {
    vectorized(
        #[inline(always)]
        move |_| {
            let mut failures = 0_u32;
            for item in items {
                failures |= u32::from(!passes(item));
            }
            failures == 0
        },
    )
}

#[inline(always)]
pub(crate) fn is_finite<T: Coordinate, const N: usize>(point: [T; N]) -> bool {
    point.iter().fold(true, |all, coordinate| all & coordinate.to_f64().is_finite())
}

#[derive(Clone, Copy)]
pub struct Ball<T: Coordinate, const N: usize> {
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
pub struct Bounds<T, const N: usize>(pub [T; N], pub [T; N]);

impl<T: Coordinate, const N: usize> Bounds<T, N> {
    /// `None` if it holds nothing.
    pub fn new(min: [T; N], max: [T; N]) -> Option<Self> {
        (0..N).all(|axis| min[axis] <= max[axis]).then_some(Self(min, max))
    }

    /// The least that holds some finite points.
    pub fn of(points: &[[T; N]]) -> Option<Self> {
        const LANES: usize = 8;
        let (first, (blocks, rest)) = (*points.first()?, points.as_chunks::<LANES>());
        let [least, greatest] = vectorized(
            #[inline(always)]
            move |_| {
                let [mut least, mut greatest] = [[first; LANES]; 2];
                for block in blocks {
                    let bounds = least.as_flattened_mut().iter_mut().zip(greatest.as_flattened_mut());
                    for ((least, greatest), &at) in bounds.zip(block.as_flattened()) {
                        (*least, *greatest) = (lesser(at, *least), greater(at, *greatest));
                    }
                }
                [least, greatest]
            },
        );
        Some(least.iter().chain(&greatest).chain(rest).fold(Self(first, first), |Self(least, greatest), point| {
            Self(from_fn(|axis| lesser(point[axis], least[axis])), from_fn(|axis| greater(point[axis], greatest[axis])))
        }))
    }
}

#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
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

/// All that is within a radius of any point of a box, which may reach over the edges of the world.
#[derive(Clone, Copy)]
pub(crate) struct Reach<T: Coordinate, const N: usize, S> {
    /// Around the box's least corner.
    pub ball: Ball<T, N>,
    pub greatest: [T; N],
    pub topology: S,
}

impl<T: Coordinate, const N: usize, S: Topology<T, N>> Reach<T, N, S> {
    /// The centre must be wrapped.
    #[inline(always)]
    pub fn of(ball: Ball<T, N>, topology: S) -> Self {
        Self { ball, greatest: ball.centre, topology }
    }

    #[inline(always)]
    pub fn around(Bounds(centre, greatest): Bounds<T, N>, ball: Ball<T, N>, topology: S) -> Self {
        Self { ball: Ball { centre, ..ball }, greatest, topology }
    }
}

/// It contains what is near its least corner, which is all of it if the box is a point.
impl<T: Coordinate, const N: usize, S: Topology<T, N>> Shape<T, N> for Reach<T, N, S> {
    #[inline(always)]
    fn extent(self, axis: usize) -> [f64; 2] {
        let [least, greatest] =
            [self.ball.extent(axis)[0], Ball { centre: self.greatest, ..self.ball }.extent(axis)[1]];
        // A way over an edge is rounded as a coordinate at the far one is, but never to less than the way to the edge.
        let size = self.size(axis);
        let margin = |is_over: bool| if is_over { size * T::EPSILON } else { 0.0 };
        if S::WRAPS { [least - margin(least < 0.0), greatest + margin(greatest >= size)] } else { [least, greatest] }
    }

    #[inline(always)]
    fn contains(self, point: [T; N]) -> bool {
        self.topology.is_within(point, self.ball.centre, self.ball.radius)
    }

    #[inline(always)]
    fn size(self, axis: usize) -> f64 {
        self.topology.size(axis)
    }
}

/// A box with wrapped corners. Where the first is above the second, it goes over the edge between them.
#[derive(Clone, Copy)]
pub(crate) struct WrappedBox<T, const N: usize, S>(Bounds<T, N>, S);

impl<T: Coordinate, const N: usize, S: Topology<T, N>> WrappedBox<T, N, S> {
    pub fn new(bounds: Bounds<T, N>, topology: S) -> Self {
        let mut inside = Bounds(topology.wrapped(bounds.0), topology.wrapped(bounds.1));
        for axis in (0..N).filter(|&axis| topology.size(axis) > 0.0) {
            if T::goes_round(bounds.0[axis], bounds.1[axis], topology.sizes()[axis]) {
                (inside.0[axis], inside.1[axis]) = (T::default(), topology.sizes()[axis]);
            }
        }
        Self(inside, topology)
    }
}

impl<T: Coordinate, const N: usize, S: Topology<T, N>> Shape<T, N> for WrappedBox<T, N, S> {
    #[inline(always)]
    fn extent(self, axis: usize) -> [f64; 2] {
        let [min, max] = self.0.extent(axis);
        [min, if S::WRAPS && self.0.0[axis] > self.0.1[axis] { max + self.size(axis) } else { max }]
    }

    #[inline(always)]
    fn contains(self, point: [T; N]) -> bool {
        (0..N).fold(true, |all, axis| {
            let (min, max) = (self.0.0[axis], self.0.1[axis]);
            let (is_above, is_below) = (min <= point[axis], point[axis] <= max);
            all & if S::WRAPS && min > max { is_above | is_below } else { is_above & is_below }
        })
    }

    #[inline(always)]
    fn size(self, axis: usize) -> f64 {
        self.1.size(axis)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::space::Torus;

    fn reach(x: f32, radius: f32, size: f32) -> Reach<f32, 2, Torus<f32, 2>> {
        Reach::of(Ball::new([x, 0.0], radius.into()).unwrap(), Torus::new([size, 0.0]))
    }

    #[test]
    fn a_huge_world_does_not_widen_a_search_that_is_inside_it() {
        let [least, greatest] = reach(5.0, 1.0, f32::MAX).extent(0);
        assert!(least > 3.99 && greatest < 6.01);
    }

    #[test]
    fn an_extent_holds_all_that_rounding_brings_within_reach_over_an_edge() {
        let (mut rng, mut found) = (Rng::new(1), 0);
        for _ in 0..100_000 {
            let size = *rng.pick(&[100.3_f32, 1024.0, 3e6, 1e9]).unwrap();
            let step = size - size.next_down();
            let mut ends = [rng.f32() * step * 4.0, size - step * (1 + rng.below(4)) as f32];
            ends.rotate_left(rng.below(2));
            let reach = reach(ends[0], rng.f32() * step * 6.0, size);
            if reach.contains([ends[1], 0.0]) {
                let image = f64::from(ends[1]) + f64::from(size.copysign(ends[0] - ends[1]));
                let [least, greatest] = reach.extent(0);
                assert!(reach.crosses_on(0) && (least..=greatest).contains(&image), "{ends:?} in {size}");
                found += 1;
            }
        }
        assert!(found > 10_000);
    }
}
