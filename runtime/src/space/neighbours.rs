//! The targets of `pair = { near, within }`, listed at the start of a run with copies of what it reads.

use alloc::vec::Vec;
use core::mem::take;

use super::packs::Packs;
use super::search::{ONLY_TARGET, OneRadius, Search, Within};
use super::shapes::all_of;
use super::sources::Sources;
use super::{Ball, Cells, Coordinate, OwnRadii, Topology, is_finite};
use crate::structure::{Location, Run, Structure, TableSet, grown};

/// The index of a target, and the copies of its values.
pub(super) type Target<V> = (u32, V);

/// The targets in the order of their cells, so that those near one point are near each other in memory.
pub struct Neighbours<T: Coordinate, const N: usize, V, S: Topology<T, N>, R = OneRadius<T, N>> {
    pub(super) search: Search<T, N, S, R>,
    list: List<T, N, V>,
    pub(super) by_slot: Vec<Target<V>>,
    /// By entity, if the system may move a source ahead of its turn.
    starts: Vec<[T; N]>,
    /// The sources of the present run.
    pub(super) sources: Sources<T, N>,
    pub(super) packs: Packs<T, N, S>,
}

/// The targets in table order. The columns keep their length from run to run, so that an entry is a store and not a push.
struct List<T, const N: usize, V> {
    len: usize,
    points: Vec<[T; N]>,
    ranks: Vec<u32>,
    targets: Vec<Target<V>>,
}

impl<T: Coordinate, const N: usize, V: Copy> List<T, N, V> {
    /// Drops the targets that are near nothing, and wraps the rest.
    fn close(&mut self, topology: impl Topology<T, N>) {
        if !all_of(&self.points[..self.len], |&point| is_finite(point)) {
            for position in 0..take(&mut self.len) {
                let (point, rank, target) = (self.points[position], self.ranks[position], self.targets[position]);
                (self.points[self.len], self.ranks[self.len], self.targets[self.len]) = (point, rank, target);
                self.len += usize::from(is_finite(point));
            }
        }
        self.points.truncate(self.len);
        topology.wrap_all(&mut self.points);
    }
}

impl<T: Coordinate, const N: usize, V, S: Topology<T, N>, R: Default> Default for Neighbours<T, N, V, S, R> {
    fn default() -> Self {
        let (search, by_slot, starts, sources, packs) = Default::default();
        let list = List { len: 0, points: Vec::new(), ranks: Vec::new(), targets: Vec::new() };
        Self { search, list, by_slot, starts, sources, packs }
    }
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>> Neighbours<T, N, V, S> {
    /// Sorts the list by cell, for pairs that are at most this far apart.
    #[inline(never)]
    pub fn finish(&mut self, structure: &Structure, within: f64) -> &mut Self {
        let ball = Ball::new([T::default(); N], within);
        let length = ball.map_or(1.0, |ball| ball.length);
        self.list.close(self.search.topology);
        self.sort(structure, Cells::for_search(length, &self.list.points));
        let Search { within, grid, .. } = &mut self.search;
        within.ball = ball;
        within.sieve.fill(length, (!grid.is_crowded() && !grid.is_dense()).then_some(&grid.points));
        self
    }
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>> Neighbours<T, N, V, S, OwnRadii<T, N>> {
    /// Sorts the list, for pairs that are within the sum of a radius of the source and one of the target.
    #[inline]
    pub fn finish(
        &mut self,
        structure: &Structure,
        sources: &TableSet,
        of_source: impl Fn(Location) -> Option<f64>,
        of_target: impl Fn(Location) -> Option<f64>,
    ) -> &mut Self {
        self.list.close(self.search.topology);
        let (radii, targets) = (&mut self.search.within, self.list.targets[..self.list.len].iter());
        radii.note(0, structure.scan(sources).map(|at| (at.index, of_source(at).unwrap_or(f64::NAN))));
        radii.note(1, targets.map(|&(index, _)| (index, of_target(structure.at(index)).unwrap_or(f64::NAN))));
        let cells = Cells::for_search(radii.usual_length(), &self.list.points);
        self.sort(structure, cells);
        self.search.within.sort(structure, &self.search.grid, self.by_slot.iter().map(|&(index, _)| index));
        self
    }
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>, R: Within<T, N>> Neighbours<T, N, V, S, R> {
    /// Starts a new list, of targets in these tables.
    #[inline]
    pub fn clear(&mut self, structure: &Structure, tables: &TableSet, topology: S) {
        let search = &mut self.search;
        (search.topology, search.rows, self.list.len) = (topology, 0, 0);
        search.ranks.resize(tables.end(), None);
        for table in tables.iter() {
            search.ranks[table.index()] = Some(search.rows as u32);
            search.rows += structure.rows(table).len();
        }
    }

    /// Lists the rows of a run for which `copy` gives a point and values.
    #[inline(always)]
    pub fn extend(&mut self, run: Run<'_>, copy: impl Fn(usize) -> Option<([T; N], V)>) {
        let (first, len, list) = (self.search.rank_of(run).unwrap_or(0), run.indices.len(), &mut self.list);
        let Some((point, values)) = (0..len).find_map(&copy) else { return };
        let end = list.len + len;
        if list.points.len().min(list.ranks.len()) < end {
            list.points.resize(end, point);
            list.ranks.resize(end, 0);
            list.targets.resize(end, (0, values));
        }
        let (points, ranks) = (&mut list.points[list.len..][..len], &mut list.ranks[list.len..][..len]);
        let (targets, mut count) = (&mut list.targets[list.len..][..len], 0);
        for (row, &index) in run.indices.iter().enumerate() {
            if let Some((point, values)) = copy(row) {
                (points[count], ranks[count], targets[count]) = (point, first + row as u32, (index, values));
                count += 1;
            }
        }
        list.len += count;
    }

    fn sort(&mut self, structure: &Structure, cells: Cells) {
        let (List { len, points, ranks, targets }, Search { grid, rows, .. }) = (&mut self.list, &mut self.search);
        let (ranks, targets) = (ranks.as_slice(), targets.as_slice());
        match len == rows {
            true => grid.build(structure, cells, points, |position| position),
            false => grid.build(structure, cells, points, |position| ranks[position as usize]),
        }
        self.by_slot.clear();
        self.by_slot.extend(grid.order.iter().map(|&position| targets[position as usize]));
    }

    /// For a system with `unordered`, notes which targets are sources too.
    #[inline]
    pub fn note_sources(&mut self, structure: &Structure, is_source: impl Fn(Location) -> bool) {
        for (tag, &(index, _)) in self.search.grid.tags.iter_mut().zip(&self.by_slot) {
            *tag |= if is_source(structure.at(index)) { 0 } else { ONLY_TARGET };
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
}
