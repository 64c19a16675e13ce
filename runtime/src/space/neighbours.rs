//! The targets of `pair = { near, within }`, listed at the start of a run with copies of what it reads.

use alloc::vec::Vec;
use core::mem::take;

use super::packs::Packs;
use super::sieve::Sieve;
use super::sources::Sources;
use super::{Ball, Cells, Coordinate, Grid, Shape, is_finite};
use crate::simd::{self, Level, vectorized};
use crate::structure::{Location, Run, Structure, TableId, TableSet, grown};

/// In a tag: the target is no source, so it has no pair the other way round.
pub(super) const ONLY_TARGET: u32 = 1 << 31;

/// The targets in the order of their cells, so that those near one point are near each other in memory.
pub struct Neighbours<T: Coordinate, const N: usize, V> {
    pub(super) ball: Option<Ball<T, N>>,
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
    /// Of the present run.
    pub(super) sources: Sources<T, N>,
    pub(super) packs: Packs<T, N>,
}

impl<T: Coordinate, const N: usize, V> Default for Neighbours<T, N, V> {
    fn default() -> Self {
        let (sieve, ranks, points, in_table_order, by_slot, starts) = Default::default();
        Self {
            ball: None,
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

/// For each byte, the positions of its set bits.
static POSITIONS: [[u8; 8]; 256] = {
    let (mut positions, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            positions[byte][count] = bits.trailing_zeros() as u8;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    positions
};

impl<T: Coordinate, const N: usize, V: Copy> Neighbours<T, N, V> {
    /// Starts a new list, of targets in these tables.
    #[inline]
    pub fn clear(&mut self, structure: &Structure, tables: &TableSet, within: f64) {
        self.ball = Ball::new([T::default(); N], within);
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
        let entry = |row| copy(row).filter(|(point, _)| is_finite(*point));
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

    /// Sorts the list by cell.
    #[inline(never)]
    pub fn finish(&mut self) -> &mut Self {
        self.points.truncate(self.listed);
        self.in_table_order.truncate(self.listed);
        let length = self.ball.map_or(1.0, |ball| ball.length);
        self.grid.build(Cells::new(length), &self.points);
        self.sieve.fill(length, if self.grid.is_crowded { None } else { Some(&self.points) });
        self.by_slot.truncate(self.points.len());
        self.by_slot.extend_from_slice(&self.in_table_order[self.by_slot.len()..]);
        self.grid.slots.iter().zip(&self.in_table_order).for_each(|(&slot, it)| self.by_slot[slot as usize] = *it);
        self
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

/// Puts the slots near a point at the start of `hits`, but for a range of tags, and returns their number.
#[inline(never)]
pub(super) fn find<T: Coordinate, const N: usize>(
    grid: &Grid<T, N>,
    ball: &Option<Ball<T, N>>,
    centre: [T; N],
    [least, greatest]: [u32; 2],
    hits: &mut Vec<u32>,
) -> usize {
    vectorized(
        #[inline(always)]
        move |_| {
            let Some(mut ball) = ball.filter(|_| is_finite(centre)) else { return 0 };
            ball.centre = centre;
            let (window, mut len) = (Some(grid.cells.around(ball)).filter(|window| window.is_small()), 0);
            let keeps = move |tag: u32| tag.wrapping_sub(least) > greatest - least;
            // Narrow vectors turn their tests into bits too slowly.
            if let Some(window) = window.filter(|_| simd::level() == Level::Baseline) {
                grid.each_stretch(window, |from, to| {
                    grown(hits, (len + to - from) as u32, || 0);
                    // As locals, these stay in registers.
                    let (room, ball, keeps, mut found) = (hits.as_mut_slice(), ball, keeps, len);
                    for (slot, (point, tag)) in (from as u32..).zip(grid.in_slots(from..to)) {
                        room[found] = slot;
                        found += usize::from(ball.contains(point) & keeps(tag));
                    }
                    len = found;
                });
                return len;
            }
            grid.search(
                window,
                ball,
                keeps,
                #[inline(always)]
                |first, bits, block| {
                    // Eight at a time, with no branch on which they are.
                    grown(hits, (len + block) as u32, || 0);
                    for eighth in 0..block / 8 {
                        let (byte, base) = ((bits >> (eighth * 8)) as u8, (first + eighth * 8) as u32);
                        let positions = POSITIONS[usize::from(byte)];
                        hits[len..][..8].iter_mut().zip(positions).for_each(|(hit, it)| *hit = base + u32::from(it));
                        len += byte.count_ones() as usize;
                    }
                },
            );
            if window.is_none() {
                sort_by_cell(grid, &mut hits[..len]);
            }
            len
        },
    )
}

#[cold]
#[inline(never)]
fn sort_by_cell<T: Coordinate, const N: usize>(grid: &Grid<T, N>, slots: &mut [u32]) {
    slots.sort_by_key(|&slot| {
        let mut cell = grid.cells.of(grid.point(slot as usize));
        cell.reverse();
        cell
    });
}
