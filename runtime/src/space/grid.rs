//! Points sorted by the bucket of their cell, with a column for each axis.
//!
//! Where the points fill their bounding box, each cell of it has a bucket. Otherwise there are about as many buckets as
//! points, wherever those lie. Cells that share a bucket are far apart, so sharing only adds candidates, which a vector
//! loop tests a block at a time.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Bounds, Cells, Coordinate, Shape, Window};

const NARROW: usize = 8;
const WIDE: usize = 32;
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

pub(crate) struct Grid<T, const N: usize> {
    pub cells: Cells,
    buckets: Buckets<N>,
    /// The first slot of each bucket, and then the number of slots.
    starts: Vec<u32>,
    /// By slot, with a block to spare at the end.
    axes: [Vec<T>; N],
    /// By slot, like the axes: a number of the caller's for each point.
    pub tags: Vec<u32>,
    /// Whether most points are in a row of three cells that fills more than a narrow block.
    pub is_crowded: bool,
    /// By point, as they were given.
    pub slots: Vec<u32>,
}

impl<T, const N: usize> Default for Grid<T, N> {
    fn default() -> Self {
        let (axes, [starts, tags, slots]) = (core::array::from_fn(|_| Vec::new()), Default::default());
        let buckets = Buckets::Shared { bits: 0 };
        Self { cells: Cells::default(), buckets, starts, axes, tags, is_crowded: false, slots }
    }
}

impl<T: Coordinate, const N: usize> Grid<T, N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.slots.len()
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

    /// The point and the tag of each.
    #[inline(always)]
    pub fn in_slots(&self, slots: Range<usize>) -> impl Iterator<Item = ([T; N], u32)> {
        let (start, len) = (slots.start, slots.len());
        let (axes, tags) = (self.axes.each_ref().map(|axis| &axis[start..][..len]), &self.tags[start..][..len]);
        (0..len).map(move |offset| (core::array::from_fn(|axis| axes[axis][offset]), tags[offset]))
    }

    /// Takes finite points, with their tags. Those of one bucket keep their order.
    pub fn build(&mut self, cells: Cells, points: &[([T; N], u32)]) {
        let most_cells = points.len().saturating_mul(CELLS_PER_POINT).min(1 << 30) as f64;
        let window_of = |count| {
            let bounds = Bounds::of(points.iter().take(count).map(|&(point, _)| point))?;
            Some(cells.around(bounds)).filter(|window| window.cells() <= most_cells)
        };
        // A few points of a sparse world mostly show that it is one.
        let (buckets, count) = match window_of(16).and_then(|_| window_of(points.len())) {
            Some(window) => (Buckets::Own(window), window.cells() as usize),
            None => {
                let bits = points.len().next_power_of_two().trailing_zeros().max(Window::<N>::LEAST_BITS);
                (Buckets::Shared { bits }, 1 << bits)
            }
        };
        (self.cells, self.buckets) = (cells, buckets);
        self.slots.resize(points.len(), 0);
        crate::simd::vectorized(
            #[inline(always)]
            |_| {
                let entries = self.slots.iter_mut().zip(points);
                match buckets {
                    Buckets::Own(window) => {
                        for (bucket, &(point, _)) in entries {
                            *bucket = window.position(cells.of(point));
                        }
                    }
                    Buckets::Shared { bits } => {
                        for (bucket, &(point, _)) in entries {
                            *bucket = Cells::bucket(cells.of(point), bits) as u32;
                        }
                    }
                }
            },
        );

        // Each bucket is counted two places on, so that filling them moves each start to its own place.
        self.starts.clear();
        self.starts.resize(count + 2, 0);
        let (starts, mut company) = (self.starts.as_mut_slice(), 0_u64);
        for &bucket in &self.slots {
            company += u64::from(starts[bucket as usize + 2]);
            starts[bucket as usize + 2] += 1;
        }
        self.is_crowded = company > points.len() as u64;
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }

        self.tags.resize(points.len() + WIDE, 0);
        let mut axes = self.axes.each_mut().map(|axis| {
            axis.resize(points.len() + WIDE, T::default());
            axis.as_mut_slice()
        });
        for (slot, &(point, tag)) in self.slots.iter_mut().zip(points) {
            let next = &mut starts[*slot as usize + 1];
            (*slot, *next) = (*next, *next + 1);
            self.tags[*slot as usize] = tag;
            axes.iter_mut().zip(point).for_each(|(axis, coordinate)| axis[*slot as usize] = coordinate);
        }
    }

    /// Finds the points in a shape whose tags pass `keeps`, among the buckets of a window or else among all. `found`
    /// gets the first slot of a block, a bit for each such point, and the block's length.
    ///
    /// A small window gives each point once, in the order of its cells. A larger one may give it again.
    #[inline(always)]
    pub fn search(
        &self,
        window: Option<Window<N>>,
        shape: impl Shape<T, N>,
        keeps: impl Fn(u32) -> bool + Copy,
        found: impl FnMut(usize, u32, usize),
    ) {
        match window {
            Some(window) if !self.is_crowded => self.search_by::<NARROW>(window, shape, keeps, found),
            Some(window) => self.search_by::<WIDE>(window, shape, keeps, found),
            None => self.scan::<WIDE>(0, self.len(), shape, keeps, &mut { found }),
        }
    }

    #[inline(always)]
    fn search_by<const BLOCK: usize>(
        &self,
        window: Window<N>,
        shape: impl Shape<T, N>,
        keeps: impl Fn(u32) -> bool + Copy,
        mut found: impl FnMut(usize, u32, usize),
    ) {
        self.each_stretch(
            window,
            #[inline(always)]
            |from, to| self.scan::<BLOCK>(from, to, shape, keeps, &mut found),
        );
    }

    /// Whether a window has few rows, and gives each point once, in the order of its cells.
    #[inline(always)]
    pub fn is_exact_in(&self, window: Window<N>) -> bool {
        match self.buckets {
            Buckets::Own(_) => window.is_at_most(usize::MAX, 5),
            Buckets::Shared { bits } => window.is_at_most(Window::<N>::widest(bits), 4),
        }
    }

    /// Passes on the first slot of each row of a window, and the end of it.
    #[inline(always)]
    pub fn each_stretch(&self, window: Window<N>, mut visit: impl FnMut(usize, usize)) {
        let starts = self.starts.as_slice();
        let (window, count) = match self.buckets {
            Buckets::Own(bounds) => (window.clipped(bounds), starts.len()),
            Buckets::Shared { bits } => (Some(window), 1 << bits),
        };
        let Some(window) = window else { return };
        window.each_row(
            #[inline(always)]
            |cell| {
                let mut first = match self.buckets {
                    Buckets::Own(bounds) => bounds.position(cell) as usize,
                    Buckets::Shared { bits } => Cells::bucket(cell, bits),
                };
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
        );
    }

    /// It tests one block even if there are no slots, since a branch on that could not be predicted.
    #[inline(always)]
    fn scan<const BLOCK: usize>(
        &self,
        mut from: usize,
        to: usize,
        shape: impl Shape<T, N>,
        keeps: impl Fn(u32) -> bool,
        found: &mut impl FnMut(usize, u32, usize),
    ) {
        loop {
            let (tags, mut axes) = (&self.tags[from..][..BLOCK], [&[][..]; N]);
            (0..N).for_each(|axis| axes[axis] = &self.axes[axis][from..][..BLOCK]);
            // A debug build has no vectors, and so gains nothing by testing slots past the end.
            let (mut hits, mut offset, len) = (0, 0, (to - from).min(BLOCK));
            while offset < if cfg!(debug_assertions) { len } else { BLOCK } {
                let (mut point, mut axis) = ([T::default(); N], 0);
                while axis < N {
                    point[axis] = axes[axis][offset];
                    axis += 1;
                }
                hits |= u32::from(shape.contains(point) & keeps(tags[offset])) << offset;
                offset += 1;
            }
            hits &= ((1_u64 << len) - 1) as u32;
            if hits != 0 {
                found(from, hits, BLOCK);
            }
            from += BLOCK;
            if from >= to {
                return;
            }
        }
    }
}
