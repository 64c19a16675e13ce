//! The targets of `pair = { near, within }`, listed at the start of a run with copies of what it reads.

use alloc::vec::Vec;
use core::mem::take;

use super::packs::Packs;
use super::radii::Radii;
use super::sieve::Sieve;
use super::sources::Sources;
use super::{Ball, Cells, Coordinate, Grid, Topology, is_finite};
use crate::structure::{Location, Run, Structure, TableId, TableSet, grown};

/// In a tag: the target is no source, so it has no pair the other way round.
pub(super) const ONLY_TARGET: u32 = 1 << 31;

/// The targets in the order of their cells, so that those near one point are near each other in memory.
pub struct Neighbours<T: Coordinate, const N: usize, V, S> {
    pub(super) topology: S,
    /// `None` if nothing is within the radius, or if each entity has its own.
    pub(super) ball: Option<Ball<T, N>>,
    pub(super) radii: Radii<T, N>,
    /// A tag is the target's rank among the rows of the targets' tables.
    pub(super) grid: Grid<T, N>,
    /// Only if targets are sparse.
    pub(super) sieve: Sieve,
    /// How many rows those tables have, listed or not.
    rows: usize,
    listed: usize,
    /// By table: the rank of its first row.
    ranks: Vec<Option<u32>>,
    points: Vec<([T; N], u32)>,
    in_table_order: Vec<(Location, V)>,
    pub(super) by_slot: Vec<(Location, V)>,
    /// By entity, if the system may move a source ahead of its turn.
    starts: Vec<[T; N]>,
    /// The sources of the present run.
    pub(super) sources: Sources<T, N>,
    pub(super) packs: Packs<T, N>,
}

impl<T: Coordinate, const N: usize, V, S: Default> Default for Neighbours<T, N, V, S> {
    fn default() -> Self {
        let (sieve, ranks, points, in_table_order, by_slot, starts) = Default::default();
        Self {
            topology: S::default(),
            ball: None,
            radii: Radii::default(),
            grid: Grid::default(),
            sieve,
            rows: 0,
            listed: 0,
            ranks,
            points,
            in_table_order,
            by_slot,
            starts,
            sources: Sources::default(),
            packs: Packs::default(),
        }
    }
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>> Neighbours<T, N, V, S> {
    /// Starts a new list, of targets in these tables.
    #[inline]
    pub fn clear(&mut self, structure: &Structure, tables: &TableSet, topology: S) {
        self.topology = topology;
        self.ranks.resize(tables.end(), None);
        self.rows = 0;
        for table in tables.iter() {
            self.ranks[table.index()] = Some(self.rows as u32);
            self.rows += structure.rows(table).len();
        }
        self.listed = 0;
    }

    /// Lists the rows of a run for which `copy` gives a point and values.
    #[inline(always)]
    pub fn extend(&mut self, run: Run<'_>, copy: impl Fn(usize) -> Option<([T; N], V)>) {
        let first = self.first_rank(run.table).unwrap_or(0) + run.start as u32;
        let topology = self.topology;
        let entry = |row| {
            copy(row).filter(|(point, _)| is_finite(*point)).map(|(point, values)| (topology.wrapped(point), values))
        };
        let len = run.indices.len();
        let Some((point, values)) = (0..len).find_map(entry) else { return };
        // The lists keep their length from run to run, so that an entry is a store and not a push.
        if self.points.len() < self.listed + len {
            self.points.resize(self.listed + len, (point, 0));
            self.in_table_order.resize(self.listed + len, (run.at(0), values));
        }
        let (points, listed) = (&mut self.points[self.listed..][..len], &mut self.in_table_order[self.listed..][..len]);
        let mut count = 0;
        for row in 0..len {
            if let Some((point, values)) = entry(row) {
                (points[count], listed[count]) = ((point, first + row as u32), (run.at(row), values));
                count += 1;
            }
        }
        self.listed += count;
    }

    /// Sorts the list by cell, for pairs that are at most this far apart.
    #[inline(never)]
    pub fn finish(&mut self, within: f64) -> &mut Self {
        self.ball = Ball::new([T::default(); N], within);
        let length = self.ball.map_or(1.0, |ball| ball.length);
        self.sort(Cells::new(length));
        let is_sparse = !self.grid.is_crowded && !self.grid.is_dense();
        self.sieve.fill(length, is_sparse.then_some(&self.points));
        self
    }

    /// Sorts the list, for pairs that are within the sum of a radius of the source and one of the target.
    #[inline]
    pub fn finish_with_radii(
        &mut self,
        structure: &Structure,
        sources: &TableSet,
        of_source: impl Fn(Location) -> Option<f64>,
        of_target: impl Fn(Location) -> Option<f64>,
    ) -> &mut Self {
        // In one cell, slots are in table order.
        self.sort(Cells::default());
        let sources = structure.scan(sources).map(|at| (at.index, of_source(at).unwrap_or(f64::NAN)));
        let targets = self.by_slot.iter().map(|&(at, _)| (at.index, of_target(at).unwrap_or(f64::NAN)));
        self.radii.note(sources, targets);
        self.radii.sort(&self.grid);
        self
    }

    fn sort(&mut self, cells: Cells) {
        self.points.truncate(self.listed);
        self.in_table_order.truncate(self.listed);
        self.grid.build(cells, &self.points);
        self.by_slot.truncate(self.points.len());
        self.by_slot.extend_from_slice(&self.in_table_order[self.by_slot.len()..]);
        self.grid.slots.iter().zip(&self.in_table_order).for_each(|(&slot, it)| self.by_slot[slot as usize] = *it);
    }

    /// For a system with `unordered`, notes which targets are sources too.
    #[inline]
    pub fn note_sources(&mut self, is_source: impl Fn(Location) -> bool) {
        for (tag, (at, _)) in self.grid.tags.iter_mut().zip(&self.by_slot) {
            *tag |= if is_source(*at) { 0 } else { ONLY_TARGET };
        }
    }

    /// Notes where each source is, for a system that may move one ahead of its turn.
    #[inline]
    pub fn note_starts(
        &mut self,
        structure: &Structure,
        tables: &TableSet,
        point: impl Fn(Location) -> Option<[T; N]>,
    ) {
        for (at, point) in structure.scan(tables).filter_map(|at| Some((at, point(at)?))) {
            *grown(&mut self.starts, at.index, || point) = point;
        }
    }

    /// Takes as sources the rows of a run that pass, at the points where they were noted.
    #[inline(always)]
    pub fn locate_starts(&mut self, run: Run<'_>, is_mirrored: impl Fn(usize) -> Option<bool>) {
        let starts = take(&mut self.starts);
        self.locate(run, |row| is_mirrored(row).map(|is_mirrored| (starts[run.indices[row] as usize], is_mirrored)));
        self.starts = starts;
    }

    /// The rank of a run's first row, if all its rows are sure to be listed.
    #[inline(always)]
    pub(super) fn rank_of(&self, run: Run<'_>) -> Option<u32> {
        self.first_rank(run.table).filter(|_| self.points.len() == self.rows).map(|first| first + run.start as u32)
    }

    #[inline(always)]
    fn first_rank(&self, table: TableId) -> Option<u32> {
        self.ranks.get(table.index()).copied().flatten()
    }

    /// The least and the greatest tag that a source does not pair with. With `is_mirrored` it has met those before it.
    #[inline(always)]
    pub(super) fn left_out(&self, run: Run<'_>, row: usize, is_mirrored: bool) -> [u32; 2] {
        let own = self.first_rank(run.table).map_or(u32::MAX, |first| first + (run.start + row) as u32);
        [if is_mirrored { 0 } else { own }, own]
    }
}
