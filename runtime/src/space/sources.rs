//! The sources of a `near` system in one run, and visiting them one by one.

use alloc::vec::Vec;

use super::search::{Source, Within, left_out};
use super::{Coordinate, Neighbours, Topology};
use crate::structure::{Location, Run};
use crate::system::first_flagged;

/// In `pending`: the source meets all its targets, or only those that have not had it as their own target.
const PENDING: u8 = 1;
pub(super) const MIRRORED: u8 = 2;

/// By row of a run.
pub(super) struct Sources<T, const N: usize> {
    /// Where the run starts in its table.
    start: usize,
    pub points: Vec<[T; N]>,
    /// Zero for a row that has no pair, or whose pairs have been visited.
    pub pending: Vec<u8>,
}

impl<T, const N: usize> Default for Sources<T, N> {
    fn default() -> Self {
        Self { start: 0, points: Vec::new(), pending: Vec::new() }
    }
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>, R: Within<T, N>> Neighbours<T, N, V, S, R> {
    /// Takes as sources the rows of a run for which `source` gives a point. It also tells whether the row is a target in
    /// an unordered system, and so has met the sources before it.
    #[inline(always)]
    pub fn locate(&mut self, run: Run<'_>, source: impl Fn(usize) -> Option<([T; N], bool)>) {
        let Sources { start, points, pending } = &mut self.sources;
        *start = run.start;
        points.resize(run.indices.len(), [T::default(); N]);
        pending.resize(run.indices.len(), 0);
        for (row, (point, pending)) in points.iter_mut().zip(pending.iter_mut()).enumerate() {
            (*point, *pending) = match source(row) {
                Some((point, is_mirrored)) => (point, if is_mirrored { MIRRORED } else { PENDING }),
                None => ([T::default(); N], 0),
            };
        }
        self.search.topology.wrap_all(points);
        self.search.within.sift(self.search.topology, pending, u32::from(self.search.lists(run)), points);
    }

    /// The sources that are still to visit, in the run that was located or in a piece of it.
    #[inline(always)]
    pub fn pending<'a>(&'a self, run: Run<'a>) -> Pending<'a, T, N, V, S, R> {
        let (offset, len) = (run.start - self.sources.start, run.indices.len());
        let (points, flags) = (&self.sources.points[offset..][..len], &self.sources.pending[offset..][..len]);
        Pending { targets: self, run, points, flags, next: 0, hits: Vec::new() }
    }
}

/// A target, the copies of its values, and the way to it.
type Neighbour<V, Offset> = (Location, V, Offset);

/// Gives sources in table order.
pub struct Pending<'a, T: Coordinate, const N: usize, V, S: Topology<T, N>, R> {
    targets: &'a Neighbours<T, N, V, S, R>,
    run: Run<'a>,
    points: &'a [[T; N]],
    flags: &'a [u8],
    next: usize,
    /// The slots that are near the last source.
    hits: Vec<u32>,
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>, R: Within<T, N>> Pending<'_, T, N, V, S, R> {
    /// The row of the next source, and its targets in order.
    #[inline(always)]
    pub fn next_source(&mut self) -> Option<(usize, impl Iterator<Item = Neighbour<V, S::Offset>>)> {
        let row = first_flagged(self.flags, self.next)?;
        self.next = row + 1;
        let (Neighbours { search, by_slot, .. }, point, structure) =
            (self.targets, self.points[row], self.run.structure);
        let left_out = left_out(search.rank_of(self.run), row as u32, self.flags[row] == MIRRORED);
        let (grid, topology, by_slot) = (&search.grid, search.topology, by_slot.as_slice());
        let source = Source { index: self.run.indices[row], point, left_out };
        let len = search.within.find(grid, topology, source, &mut self.hits);
        let targets = self.hits[..len].iter().map(move |&slot| {
            let (index, values) = by_slot[slot as usize];
            (structure.at(index), values, topology.offset(point, || grid.point(slot as usize)))
        });
        Some((row, targets))
    }
}
