//! Points sorted by the bucket of their cell, with a column for each axis.
//!
//! Where the points fill their bounding box, each cell of it has a bucket. Otherwise there are about as many buckets as
//! points, wherever those lie. Cells that share a bucket are far apart, so sharing only adds candidates.

use alloc::vec::Vec;

use super::cells::Sides;
use super::{Bounds, Cells, Coordinate, Window};
use crate::simd::vectorized;

/// How many slots a column has to spare at its end, so that a loop can read whole blocks.
pub(super) const SPARE: usize = 32;
/// In a box with more cells to a point, the empty buckets would cost more than sharing does.
const CELLS_PER_POINT: usize = 12;

/// Which bucket a cell has.
#[derive(Clone, Copy)]
enum Buckets<const N: usize> {
    /// One of `1 << bits`, by its hash.
    Shared { bits: u32 },
    /// Its own, by its position in a box that has every point.
    Own(Window<N>),
}

pub struct Sorting<T, const N: usize> {
    pub(crate) cells: Cells,
    /// As they were given.
    pub(super) points: Vec<[T; N]>,
    buckets: Buckets<N>,
    /// The bucket of each point.
    bucket_of: Vec<u32>,
    /// The first slot of each bucket, and then the number of slots.
    starts: Vec<u32>,
    /// By slot: the position of its point.
    pub(super) order: Vec<u32>,
    /// By slot.
    pub(super) axes: [Vec<T>; N],
    /// How many pairs of points share a bucket.
    company: u64,
}

impl<T, const N: usize> Default for Sorting<T, N> {
    fn default() -> Self {
        let (cells, points, [bucket_of, starts, order], company) = Default::default();
        let (buckets, axes) = (Buckets::Shared { bits: 0 }, core::array::from_fn(|_| Vec::new()));
        Self { cells, points, buckets, bucket_of, starts, order, axes, company }
    }
}

impl<T: Coordinate, const N: usize> Sorting<T, N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.order.len()
    }

    #[inline(always)]
    pub fn point(&self, slot: usize) -> [T; N] {
        core::array::from_fn(|axis| self.axes[axis][slot])
    }

    /// Whether each cell has its own bucket, so that slots are in the order of their cells.
    #[inline(always)]
    pub fn is_dense(&self) -> bool {
        matches!(self.buckets, Buckets::Own(_))
    }

    #[inline]
    pub fn buckets_per_point(&self) -> usize {
        self.starts.len() / self.len().max(1)
    }

    /// Whether most points are in a row of three cells that fills more than a narrow block.
    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.company > self.len() as u64
    }

    /// Whether most points have no other within the side of a cell.
    #[inline(always)]
    pub fn is_lonely(&self) -> bool {
        self.company * 8 < self.len() as u64
    }

    pub(crate) fn is_of(&self, cells: Cells, points: &[[T; N]]) -> bool {
        let is_same = |(a, b): (&[T], &[T])| a.iter().zip(b).fold(true, |all, (a, b)| all & (a == b));
        let mut blocks = self.points.as_flattened().chunks(256).zip(points.as_flattened().chunks(256));
        !self.starts.is_empty() && self.cells == cells && self.points.len() == points.len() && blocks.all(is_same)
    }

    /// Takes finite points, and leaves its former ones in their place. Those of one bucket keep their order.
    #[inline(never)]
    pub(crate) fn sort(&mut self, cells: Cells, points: &mut Vec<[T; N]>) {
        core::mem::swap(&mut self.points, points);
        self.cells = cells;
        let (count, len) = (self.find_buckets(), self.points.len());

        // Each bucket is counted two places on, so that filling them moves each start to its own place.
        self.starts.clear();
        self.starts.resize(count + 2, 0);
        let (counts, mut company) = (&mut self.starts[2..], 0);
        for &bucket in &self.bucket_of {
            company += u64::from(counts[bucket as usize]);
            counts[bucket as usize] += 1;
        }
        self.company = company;
        let mut total = 0;
        for start in counts {
            total += *start;
            *start = total;
        }

        self.order.resize(len, 0);
        let (nexts, order) = (&mut self.starts[1..], self.order.as_mut_slice());
        for (position, &bucket) in self.bucket_of.iter().enumerate() {
            order[nexts[bucket as usize] as usize] = position as u32;
            nexts[bucket as usize] += 1;
        }
        self.axes.iter_mut().for_each(|axis| axis.resize(len + SPARE, T::default()));
        let (mut axes, points) = (self.axes.each_mut().map(|axis| &mut axis[..len]), self.points.as_slice());
        for (slot, &position) in order[..len].iter().enumerate() {
            axes.iter_mut().zip(points[position as usize]).for_each(|(axis, coordinate)| axis[slot] = coordinate);
        }
    }

    /// Chooses the kind of buckets, gives each point its own, and returns how many there are.
    fn find_buckets(&mut self) -> usize {
        let (cells, points) = (self.cells, self.points.as_slice());
        let most_cells = points.len().saturating_mul(CELLS_PER_POINT).min(1 << 30) as f64;
        let window_of = |points| Some(cells.around(Bounds::of(points)?)).filter(|window| window.cells() <= most_cells);
        self.bucket_of.resize(points.len(), 0);
        let entries = self.bucket_of.iter_mut().zip(points);
        // A few points of a sparse world mostly show that it is one.
        if let Some(window) = window_of(&points[..points.len().min(16)]).and_then(|_| window_of(points)) {
            self.buckets = Buckets::Own(window);
            vectorized(
                #[inline(always)]
                move |_| {
                    for (bucket, &point) in entries {
                        *bucket = window.position(cells.of(point));
                    }
                },
            );
            return window.cells() as usize;
        }
        let bits = points.len().next_power_of_two().trailing_zeros().max(Window::<N>::LEAST_BITS);
        self.buckets = Buckets::Shared { bits };
        vectorized(
            #[inline(always)]
            move |_| {
                for (bucket, &point) in entries {
                    *bucket = Cells::bucket(cells.of(point), bits) as u32;
                }
            },
        );
        1 << bits
    }

    /// Whether a window has few rows, and gives each point once, in the order of its cells.
    #[inline(always)]
    pub(crate) fn is_exact_in(&self, window: Window<N>) -> bool {
        match self.buckets {
            Buckets::Own(_) => window.is_at_most(usize::MAX, 5),
            Buckets::Shared { bits } => window.is_at_most(Window::<N>::widest(bits), 4),
        }
    }

    /// Passes on the first slot of each row of a window, and the end of it.
    #[inline(always)]
    pub(crate) fn each_stretch(&self, window: Window<N>, mut visit: impl FnMut(usize, usize)) {
        let starts = self.starts.as_slice();
        match self.buckets {
            Buckets::Own(bounds) => {
                let Some(window) = window.clipped(bounds) else { return };
                window.each_row(
                    #[inline(always)]
                    |cell| {
                        let first = bounds.position(cell) as usize;
                        visit(starts[first] as usize, starts[first + window.width()] as usize);
                    },
                );
            }
            Buckets::Shared { bits } => window.each_row(
                #[inline(always)]
                |cell| {
                    let (mut first, count) = (Cells::bucket(cell, bits), 1 << bits);
                    let mut end = first + window.width();
                    // A row that passes the last bucket goes on with the first.
                    loop {
                        visit(starts[first] as usize, starts[end.min(count)] as usize);
                        if end <= count {
                            break;
                        }
                        (first, end) = (0, end - count);
                    }
                },
            ),
        }
    }

    /// Passes on the stretches of a shape that crosses an edge, each with its side on each axis.
    #[inline(always)]
    pub(crate) fn each_stretch_at(&self, mut sides: [Sides; N], mut visit: impl FnMut([usize; N], usize, usize)) {
        let Buckets::Own(bounds) = self.buckets else {
            return Sides::each_row(sides, |side, row| self.each_stretch(row, |from, to| visit(side, from, to)));
        };
        let starts = self.starts.as_slice();
        Sides::clip(&mut sides, bounds);
        Sides::each_row(
            sides,
            #[inline(always)]
            |side, row| {
                let first = bounds.position(row.first) as usize;
                visit(side, starts[first] as usize, starts[first + row.width()] as usize);
            },
        );
    }
}
