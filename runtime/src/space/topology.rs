//! Whether the world goes on for ever or wraps round, and which cells lie around a point near an edge.

use core::array::from_fn;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::{Ball, Cells, Coordinate, Shape, Window};

/// How the places of a world join up.
pub trait Topology<T: Coordinate, const N: usize>: Copy + Default + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// What a pair is told of the way between its ends.
    type Offset: Copy;

    /// Where an axis wraps, or zero if it does not.
    fn size(self, axis: usize) -> f64;
    /// The same place, within the size.
    fn wrapped(self, point: [T; N]) -> [T; N];
    /// Whether two wrapped points are at most that far apart.
    fn is_within(self, a: [T; N], b: [T; N], radius: T::Radius) -> bool;
    /// The shortest way between two wrapped points.
    fn offset(self, from: [T; N], to: impl FnOnce() -> [T; N]) -> Self::Offset;
}

/// A world without edges.
#[derive(Clone, Copy, Default)]
pub struct Flat;

impl<T: Coordinate, const N: usize> Topology<T, N> for Flat {
    type Offset = ();

    #[inline(always)]
    fn size(self, _: usize) -> f64 {
        0.0
    }

    #[inline(always)]
    fn wrapped(self, point: [T; N]) -> [T; N] {
        point
    }

    #[inline(always)]
    fn is_within(self, a: [T; N], b: [T; N], radius: T::Radius) -> bool {
        T::is_within(a, b, radius)
    }

    #[inline(always)]
    fn offset(self, _: [T; N], _: impl FnOnce() -> [T; N]) {}
}

/// A world whose opposite edges meet.
#[derive(Clone, Copy)]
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

    #[inline(always)]
    fn short_way(self, mut from: [T; N], mut to: [T; N]) -> ([T; N], [T; N]) {
        let mut axis = 0;
        while axis < N {
            [from[axis], to[axis]] = T::short_way(from[axis], to[axis], self.0[axis]);
            axis += 1;
        }
        (from, to)
    }
}

impl<T: Coordinate, const N: usize> Topology<T, N> for Torus<T, N> {
    type Offset = [T::Offset; N];

    #[inline(always)]
    fn size(self, axis: usize) -> f64 {
        self.0[axis].to_f64()
    }

    #[inline(always)]
    fn wrapped(self, mut point: [T; N]) -> [T; N] {
        (0..N).for_each(|axis| point[axis] = point[axis].wrapped(self.0[axis]));
        point
    }

    #[inline(always)]
    fn is_within(self, a: [T; N], b: [T; N], radius: T::Radius) -> bool {
        let (a, b) = self.short_way(a, b);
        T::is_within(a, b, radius)
    }

    #[inline(always)]
    fn offset(self, from: [T; N], to: impl FnOnce() -> [T; N]) -> Self::Offset {
        let (from, to) = self.short_way(from, to());
        let (mut offset, mut axis) = ([T::offset(from[0], to[0]); N], 1);
        while axis < N {
            offset[axis] = T::offset(from[axis], to[axis]);
            axis += 1;
        }
        offset
    }
}

/// All that is within a radius of any point of a box, which may reach over the edges of the world.
#[derive(Clone, Copy)]
pub(super) struct Reach<T: Coordinate, const N: usize, S> {
    /// Around the box's least corner.
    pub ball: Ball<T, N>,
    pub greatest: [T; N],
    pub topology: S,
}

impl<T: Coordinate, const N: usize, S: Topology<T, N>> Reach<T, N, S> {
    #[inline(always)]
    pub fn of(ball: Ball<T, N>, topology: S) -> Self {
        Self { ball, greatest: ball.centre, topology }
    }

    #[inline(always)]
    fn crosses_on(self, axis: usize) -> bool {
        let ([least, greatest], size) = (self.extent(axis), self.topology.size(axis));
        (size > 0.0) & ((least < 0.0) | (greatest >= size))
    }

    #[inline(always)]
    pub fn crosses_an_edge(self) -> bool {
        (0..N).fold(false, |any, axis| any | self.crosses_on(axis))
    }

    /// Its first and last cell on an axis, at each side of the world. The second range may be empty.
    #[inline(always)]
    fn ranges(self, cells: Cells, axis: usize) -> [[i64; 2]; 2] {
        const NONE: [i64; 2] = [1, 0];
        let ([least, greatest], size) = (self.extent(axis), self.topology.size(axis));
        if !self.crosses_on(axis) {
            return [[cells.along(least), cells.along(greatest)], NONE];
        }
        let margin = size * 1e-15;
        let (end, start) = if least < 0.0 { (greatest, least + size) } else { (greatest - size, least) };
        let [end, start, last] = [end + margin, start - margin, size].map(|it| cells.along(it));
        if end + 1 >= start { [[0, last], NONE] } else { [[0, end], [start, last]] }
    }

    /// Passes on windows that hold it and share no cell, in the order of their cells.
    #[inline(always)]
    pub fn each_window(self, cells: Cells, mut visit: impl FnMut(Window<N>)) {
        if !self.crosses_an_edge() {
            return visit(cells.around(self));
        }
        let ranges: [_; N] = from_fn(|axis| self.ranges(cells, axis));
        let along = |[[a, b], [c, d]]: [[i64; 2]; 2]| (a..b + 1).chain(c..d + 1);
        for layer in along(if N > 2 { ranges[N - 1] } else { [[0, 0], [1, 0]] }) {
            for row in along(ranges[1]) {
                for ends in ranges[0].into_iter().filter(|[first, last]| first <= last) {
                    let [first, last] = ends.map(|cell| from_fn(|axis| [cell, row, layer][axis]));
                    visit(Window { first, last });
                }
            }
        }
    }
}

/// It contains what is near its least corner, which is all of it if the box is a point.
impl<T: Coordinate, const N: usize, S: Topology<T, N>> Shape<T, N> for Reach<T, N, S> {
    #[inline(always)]
    fn extent(self, axis: usize) -> [f64; 2] {
        [self.ball.extent(axis)[0], Ball { centre: self.greatest, ..self.ball }.extent(axis)[1]]
    }

    #[inline(always)]
    fn contains(self, point: [T; N]) -> bool {
        self.topology.is_within(point, self.ball.centre, self.ball.radius)
    }
}
