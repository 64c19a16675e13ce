//! Dividing space into square cells, and spreading any number of those over a few buckets.

use super::{Coordinate, Shape};
use crate::rng::mix;

/// A cell's number on each axis.
type Cell<const N: usize> = [i64; N];

/// Adding this rounds a smaller number to an integer, and leaves that in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
const FARTHEST: f64 = (1_u64 << 50) as f64;

/// How many items are looked at, to find a usual one.
pub(super) const SAMPLE: usize = 31;

/// A number for each of some items, from least to greatest. One that is not above zero counts as zero.
pub(super) fn sample<X>(items: &[X], number: impl Fn(&X) -> f64) -> [f64; SAMPLE] {
    let len = items.len().max(1) as u64;
    // Even steps could meet only the exceptions, such as every hundredth entity that a game spawns.
    let position = |step: u64| ((step * len + mix(step) % len) / SAMPLE as u64) as usize;
    let mut sample = core::array::from_fn(|it| items.get(position(it as u64)).map_or(0.0, |it| number(it).max(0.0)));
    <[f64]>::sort_unstable_by(&mut sample, f64::total_cmp);
    sample
}

/// Cells of one size. By default there is only one.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Cells {
    per_unit: f64,
}

impl Cells {
    pub fn new(side: f64) -> Self {
        Self { per_unit: if side > 0.0 { (1.0 / side).clamp(f64::MIN_POSITIVE, f64::MAX) } else { 1.0 } }
    }

    /// Cells for a search of this length. A length of zero gives no scale, so they then follow the spacing of the points.
    pub fn for_search<T: Coordinate, const N: usize>(length: f64, points: &[[T; N]]) -> Self {
        let Some(middle) = points.get(points.len() / 2).filter(|_| length == 0.0) else { return Self::new(length) };
        let gap = |point: &[T; N], axis: usize| (point[axis].to_f64() - middle[axis].to_f64()).abs();
        let spread = sample(points, |point| (0..N).map(|axis| gap(point, axis)).fold(0.0, f64::max))[SAMPLE / 2];
        Self::new((spread / f64::from(1 << (points.len().ilog2() / N as u32))).min(1.0))
    }

    pub fn side(self) -> f64 {
        1.0 / self.per_unit
    }

    /// It never falls as the coordinate rises, which is all that a search relies on.
    #[inline(always)]
    pub(super) fn along(self, coordinate: f64) -> i64 {
        let cell = (coordinate * self.per_unit).clamp(-FARTHEST, FARTHEST);
        (cell + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64
    }

    #[inline(always)]
    pub fn of<T: Coordinate, const N: usize>(self, point: [T; N]) -> Cell<N> {
        let mut cell = [0; N];
        (0..N).for_each(|axis| cell[axis] = self.along(point[axis].to_f64()));
        cell
    }

    /// A point's cell with its last axis first, as cells are compared.
    #[inline(always)]
    pub fn rank_of<T: Coordinate, const N: usize>(self, point: [T; N]) -> Cell<N> {
        let mut cell = self.of(point);
        cell.reverse();
        cell
    }

    #[inline(always)]
    pub fn around<T, const N: usize>(self, shape: impl Shape<T, N>) -> Window<N> {
        let mut window = Window { first: [0; N], last: [0; N] };
        for axis in 0..N {
            let [least, greatest] = shape.extent(axis);
            (window.first[axis], window.last[axis]) = (self.along(least), self.along(greatest));
            // The last cell has all that is beyond it, and so hides how many a shape has past the edge of the world.
            if shape.size(axis) > 0.0 && window.last[axis] == FARTHEST as i64 {
                window.first[axis] = window.first[axis].min(0);
            }
        }
        window
    }

    /// One of `1 << bits` buckets. Cells that are adjacent on the first axis have adjacent buckets, and the rows of
    /// any compact region start far apart, as the multiples of an irrational number do.
    #[inline(always)]
    pub fn bucket<const N: usize>(cell: Cell<N>, bits: u32) -> usize {
        let steps: [u64; 2] =
            if N == 2 { [0x9E37_79B9_7F4A_7C15, 0] } else { [0xC13F_A9A9_02A6_328F, 0x91E1_0DA5_C79E_7B1C] };
        let row = (1..N).fold(0_u64, |row, axis| row.wrapping_add((cell[axis] as u64).wrapping_mul(steps[axis - 1])));
        ((row >> (64 - bits)).wrapping_add(cell[0] as u64) & ((1 << bits) - 1)) as usize
    }
}

/// A box of cells.
#[derive(Clone, Copy)]
pub(crate) struct Window<const N: usize> {
    pub(super) first: Cell<N>,
    pub(super) last: Cell<N>,
}

impl<const N: usize> Window<N> {
    /// With at least this many bits, the cells of a small window have different buckets.
    pub const LEAST_BITS: u32 = 8;

    #[inline(always)]
    pub fn is_small(self) -> bool {
        (0..N).fold(true, |all, axis| all & (self.last[axis] - self.first[axis] < 4))
    }

    /// Whether going through its cells costs less than testing this many points.
    #[inline(always)]
    pub fn is_worth_more_than(self, points: usize) -> bool {
        self.is_small() || self.cells() * 2.0 <= points as f64
    }

    #[inline(always)]
    pub fn cells(self) -> f64 {
        (0..N).map(|axis| (self.last[axis] - self.first[axis] + 1) as f64).product()
    }

    /// The cells that are in both.
    #[inline(always)]
    pub fn clipped(mut self, bounds: Self) -> Option<Self> {
        let mut is_empty = false;
        for axis in 0..N {
            self.first[axis] = self.first[axis].max(bounds.first[axis]);
            self.last[axis] = self.last[axis].min(bounds.last[axis]);
            is_empty |= self.first[axis] > self.last[axis];
        }
        (!is_empty).then_some(self)
    }

    /// The position of one of its cells, row by row. It has no more than fit a `u32`.
    #[inline(always)]
    pub fn position(self, cell: Cell<N>) -> u32 {
        (0..N).rev().fold(0, |position, axis| {
            position * (self.last[axis] - self.first[axis] + 1) as u32 + (cell[axis] - self.first[axis]) as u32
        })
    }

    /// Whether it has no more than so many cells on the first axis, and on each of the others.
    #[inline(always)]
    pub fn is_at_most(self, width: usize, depth: i64) -> bool {
        let is_narrow = ((self.last[0] - self.first[0]) as u64) < width as u64;
        (1..N).fold(is_narrow, |all, axis| all & (self.last[axis] - self.first[axis] < depth))
    }

    /// How wide the rows of a small window can be made before two could share a bucket.
    pub fn widest(bits: u32) -> usize {
        (1 << bits) / if N == 2 { 8 } else { 48 }
    }

    /// The number of cells in a row.
    #[inline(always)]
    pub fn width(self) -> usize {
        (self.last[0] - self.first[0] + 1) as usize
    }

    /// Passes on the first cell of each row, in order of the last axis and then of the second.
    #[inline(always)]
    pub fn each_row(self, mut visit: impl FnMut(Cell<N>)) {
        let mut cell = self.first;
        loop {
            visit(cell);
            if cell[1] < self.last[1] {
                cell[1] += 1;
            } else if N > 2 && cell[N - 1] < self.last[N - 1] {
                cell[1] = self.first[1];
                cell[N - 1] += 1;
            } else {
                return;
            }
        }
    }
}

/// The cells that a shape has on one axis. If it crosses an edge, they lie at both sides of the world.
#[derive(Clone, Copy)]
pub(crate) struct Sides {
    /// The first cell and the last, at the near side and at the far one. A range may be empty.
    ranges: [[i64; 2]; 2],
    /// The turns of the way from the shape's middle to the near side.
    turns: i8,
    /// Whether the two would share a cell, and so are one range of every cell.
    pub meet: bool,
}

impl Sides {
    #[inline(always)]
    pub fn of(range: [i64; 2]) -> Self {
        Self { ranges: [range, [1, 0]], turns: 0, meet: false }
    }

    /// The cells up to `end`, and a range that ends at the far edge.
    #[inline(always)]
    pub fn across(end: i64, far @ [start, last]: [i64; 2], is_at_near_side: bool) -> Self {
        match end < start {
            true => Self { ranges: [[0, end], far], turns: i8::from(!is_at_near_side), meet: false },
            false => Self { meet: true, ..Self::of([0, last]) },
        }
    }

    /// Whether the way to one side goes over the far edge (1), the near one (-1) or neither.
    #[inline(always)]
    pub fn turns(self, side: usize) -> i8 {
        self.turns - side as i8
    }

    /// Leaves out the cells that are not in a window.
    #[inline(always)]
    pub fn clip<const N: usize>(all: &mut [Self; N], bounds: Window<N>) {
        for (axis, sides) in all.iter_mut().enumerate() {
            for [first, last] in &mut sides.ranges {
                (*first, *last) = (bounds.first[axis].max(*first), bounds.last[axis].min(*last));
            }
        }
    }

    /// Passes on each piece of a row of cells in order, with its side on each axis.
    #[inline(always)]
    pub fn each_row<const N: usize>(all: [Self; N], mut visit: impl FnMut([usize; N], Window<N>)) {
        let layers = if N > 2 { &all[N - 1].ranges[..] } else { &[[0, 0]] };
        for (of_layer, &[bottom, top]) in layers.iter().enumerate() {
            for layer in bottom..top + 1 {
                for (of_row, &[bottom, top]) in all[1].ranges.iter().enumerate() {
                    for row in bottom..top + 1 {
                        for (side, &[left, right]) in all[0].ranges.iter().enumerate() {
                            if left <= right {
                                let (first, last) = (first_of([left, row, layer]), first_of([right, row, layer]));
                                visit(first_of([side, of_row, of_layer]), Window { first, last });
                            }
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn first_of<X: Copy, const N: usize>(three: [X; 3]) -> [X; N] {
    let mut first = [three[0]; N];
    first.copy_from_slice(&three[..N]);
    first
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;
    use crate::Rng;

    fn buckets<const N: usize>(rng: &mut Rng, bits: u32) -> usize {
        let first: Cell<N> = core::array::from_fn(|_| rng.u64() as i64 >> (14 + rng.below(48)));
        let (mut buckets, width) = (BTreeSet::new(), Window::<N>::widest(bits));
        assert!(width >= 4);
        Window { first, last: first.map(|it| it + 3) }.each_row(|mut cell| {
            for _ in 0..width {
                buckets.insert(Cells::bucket(cell, bits));
                cell[0] += 1;
            }
        });
        buckets.len() / width
    }

    #[test]
    fn a_sample_does_not_fall_in_step_with_the_items() {
        for (period, count) in (5..200).flat_map(|period| (1..=3).map(move |times| (period, period * times * SAMPLE))) {
            let items = alloc::vec::Vec::from_iter(0..count);
            assert_eq!(sample(&items, |it| if it % period == 0 { 9.0 } else { 1.0 })[SAMPLE / 2], 1.0, "{period}");
        }
    }

    #[test]
    fn a_search_of_no_length_has_cells_that_part_the_points() {
        let mut rng = Rng::new(1);
        let mut points = [(); 1000].map(|()| [rng.f32() * 1e-3, rng.f32() * 1e-3]);
        points[7] = [1e30; 2];
        let cells = Cells::for_search(0.0, &points);
        assert!(BTreeSet::from(points.map(|point| cells.of(point))).len() > 500);
    }

    #[test]
    fn the_cells_of_a_small_window_have_different_buckets() {
        let mut rng = Rng::new(1);
        for bits in (Window::<2>::LEAST_BITS..=12).flat_map(|bits| [bits; 20]) {
            assert_eq!((buckets::<2>(&mut rng, bits), buckets::<3>(&mut rng, bits)), (4, 16));
        }
    }
}
