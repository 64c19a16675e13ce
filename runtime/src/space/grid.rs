//! Sorted points with a tag each, and the vector loop that tests them a block at a time.

use alloc::vec::Vec;
use core::ops::{Deref, Range};

use super::pool::Pooled;
use super::sorting::{SPARE, Sorting};
use super::{Cells, Coordinate, Shape, Window};
use crate::structure::Structure;

const NARROW: usize = 8;
const WIDE: usize = SPARE;

pub struct Grid<T, const N: usize> {
    sorting: Pooled<Sorting<T, N>>,
    /// By slot, like the axes: a number of the caller's for each point.
    pub tags: Vec<u32>,
}

impl<T, const N: usize> Default for Grid<T, N> {
    fn default() -> Self {
        Self { sorting: Pooled::default(), tags: Vec::new() }
    }
}

impl<T, const N: usize> Deref for Grid<T, N> {
    type Target = Sorting<T, N>;

    #[inline(always)]
    fn deref(&self) -> &Sorting<T, N> {
        &self.sorting
    }
}

impl<T: Coordinate, const N: usize> Grid<T, N> {
    /// The point and the tag of each.
    #[inline(always)]
    pub fn in_slots(&self, slots: Range<usize>) -> impl Iterator<Item = ([T; N], u32)> {
        let (start, len) = (slots.start, slots.len());
        let (axes, tags) = (self.axes.each_ref().map(|axis| &axis[start..][..len]), &self.tags[start..][..len]);
        (0..len).map(move |offset| (core::array::from_fn(|axis| axes[axis][offset]), tags[offset]))
    }

    /// Takes finite points, and a tag for the position of each. It may leave other points in their list.
    ///
    /// They are not sorted again if any grid of the world still has the same. Comparing them takes a fraction of that
    /// time, and needs to know nothing of who has written them.
    #[inline]
    pub(crate) fn build(
        &mut self,
        structure: &Structure,
        cells: Cells,
        points: &mut Vec<[T; N]>,
        tag: impl Fn(u32) -> u32,
    ) {
        if !self.sorting.find(structure, |sorting| sorting.is_of(cells, points)) {
            self.sorting.remake(structure, |sorting| sorting.sort(cells, points));
        }
        self.tags.clear();
        self.tags.extend(self.sorting.order.iter().map(|&position| tag(position)));
        self.tags.extend([0; SPARE]);
    }

    /// Finds the points in a shape whose tags pass `keeps`, among the buckets of a window or else among all. `found`
    /// gets the first slot of a block, a bit for each such point, and the block's length.
    ///
    /// A small window gives each point once, in the order of its cells. A larger one may give it again.
    #[inline(always)]
    pub(crate) fn search(
        &self,
        window: Option<Window<N>>,
        shape: impl Shape<T, N>,
        keeps: impl Fn(u32) -> bool + Copy,
        found: impl FnMut(usize, u32, usize),
    ) {
        match window {
            Some(window) if !self.is_crowded() => self.search_by::<NARROW>(window, shape, keeps, found),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grids_of_the_same_points_share_one_sorting_until_those_move() {
        let structure = Structure::new([].into(), 0, [].into_iter());
        let build = |grid: &mut Grid<f32, 2>, side, x| {
            grid.build(&structure, Cells::new(side), &mut alloc::vec![[x, 0.0], [3.0, 0.0]], |position| position + 7);
        };
        let [mut a, mut b, mut c] = Default::default();
        for x in [1.0, 5.0, 2.0, 9.0] {
            build(&mut a, 1.0, x);
            assert!(!core::ptr::eq(&*a, &*b));
            build(&mut b, 1.0, x);
            build(&mut c, 2.0, x);
            assert!(core::ptr::eq(&*a, &*b) && !core::ptr::eq(&*a, &*c));
            assert_eq!(b.tags[..2], if x < 3.0 { [7, 8] } else { [8, 7] });
        }
        assert_eq!(structure.sortings.read(Vec::len), 3);
    }
}
