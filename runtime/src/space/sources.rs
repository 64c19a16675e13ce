//! The sources of a `near` system in one run, and visiting them one by one.

use alloc::vec::Vec;

use super::hits::find;
use super::topology::Reach;
use super::{Ball, Coordinate, Neighbours, Topology};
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

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>> Neighbours<T, N, V, S> {
    /// Takes as sources the rows of a run for which `source` gives a point. It also tells whether the row is a target in
    /// an unordered system, and so has met the sources before it.
    #[inline(always)]
    pub fn locate(&mut self, run: Run<'_>, source: impl Fn(usize) -> Option<([T; N], bool)>) {
        let (is_own_target, topology) = (self.rank_of(run).is_some(), self.topology);
        let Sources { start, points, pending } = &mut self.sources;
        *start = run.start;
        points.resize(run.indices.len(), [T::default(); N]);
        pending.resize(run.indices.len(), 0);
        for (row, (point, pending)) in points.iter_mut().zip(pending.iter_mut()).enumerate() {
            (*point, *pending) = match source(row) {
                Some((point, is_mirrored)) => (topology.wrapped(point), if is_mirrored { MIRRORED } else { PENDING }),
                None => ([T::default(); N], 0),
            };
        }
        self.sift(is_own_target);
    }

    /// Drops the sources that the sieve shows to have no pair. It knows nothing of what lies over an edge.
    #[inline]
    fn sift(&mut self, is_own_target: bool) {
        let (Some(ball), topology) = (self.ball, self.topology) else { return };
        let is_at_an_edge = |centre| Reach::of(Ball { centre, ..ball }, topology).crosses_an_edge();
        self.sieve.sift(&mut self.sources.pending, u32::from(is_own_target), &self.sources.points, is_at_an_edge);
    }

    /// The sources that are still to visit, in the run that was located or in a piece of it.
    #[inline(always)]
    pub fn pending<'a>(&'a self, run: Run<'a>) -> Pending<'a, T, N, V, S> {
        let (offset, len) = (run.start - self.sources.start, run.indices.len());
        let (points, flags) = (&self.sources.points[offset..][..len], &self.sources.pending[offset..][..len]);
        Pending { targets: self, run, points, flags, next: 0, hits: Vec::new() }
    }
}

/// A target, the copies of its values, and the way to it.
type Neighbour<V, Offset> = (Location, V, Offset);

/// Gives sources in table order.
pub struct Pending<'a, T: Coordinate, const N: usize, V, S> {
    targets: &'a Neighbours<T, N, V, S>,
    run: Run<'a>,
    points: &'a [[T; N]],
    flags: &'a [u8],
    next: usize,
    /// The slots that are near the last source.
    hits: Vec<u32>,
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>> Pending<'_, T, N, V, S> {
    /// The row of the next source, and its targets in the order of their cells.
    #[inline(always)]
    pub fn next_source(&mut self) -> Option<(usize, impl Iterator<Item = Neighbour<V, S::Offset>>)> {
        let ((row, left_out), targets) = (self.advance()?, self.targets);
        let len = find(&targets.grid, (&targets.ball, targets.topology), self.points[row], left_out, &mut self.hits);
        Some((row, self.targets_of(row, len)))
    }

    /// After `finish_with_radii`: the row of the next source, and its targets in table order.
    #[inline(always)]
    pub fn next_source_by_radii(&mut self) -> Option<(usize, impl Iterator<Item = Neighbour<V, S::Offset>>)> {
        let (row, left_out) = self.advance()?;
        self.targets.find_by_radii(self.run.indices[row], self.points[row], left_out, &mut self.hits);
        Some((row, self.targets_of(row, self.hits.len())))
    }

    /// The next row, and the tags that it leaves out.
    #[inline(always)]
    fn advance(&mut self) -> Option<(usize, [u32; 2])> {
        let row = first_flagged(self.flags, self.next)?;
        self.next = row + 1;
        Some((row, self.targets.left_out(self.run, row, self.flags[row] == MIRRORED)))
    }

    #[inline(always)]
    fn targets_of(&self, row: usize, hits: usize) -> impl Iterator<Item = Neighbour<V, S::Offset>> {
        let (Neighbours { grid, topology, by_slot, .. }, source) = (self.targets, self.points[row]);
        let (topology, by_slot) = (*topology, by_slot.as_slice());
        self.hits[..hits].iter().map(move |&slot| {
            let (at, values) = by_slot[slot as usize];
            (at, values, topology.offset(source, || grid.point(slot as usize)))
        })
    }
}
