//! The targets of `pair = { near, within }`, listed at the start of a run with copies of what it reads.

use alloc::vec::Vec;
use core::mem::take;

use super::sieve::Sieve;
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
    sieve: Sieve,
    /// Whether every row of those tables is listed.
    is_complete: bool,
    /// By table: the rank of its first row.
    ranks: Vec<Option<u32>>,
    points: Vec<([T; N], u32)>,
    in_table_order: Vec<(Location, V)>,
    pub(super) by_slot: Vec<(Location, V)>,
    /// By entity, if the system may move a source ahead of its turn.
    starts: Vec<[T; N]>,
}

impl<T: Coordinate, const N: usize, V> Default for Neighbours<T, N, V> {
    fn default() -> Self {
        let (sieve, ranks, points, in_table_order, by_slot, starts) = Default::default();
        Self {
            ball: None,
            grid: Grid::default(),
            sieve,
            is_complete: false,
            ranks,
            points,
            in_table_order,
            by_slot,
            starts,
        }
    }
}

/// Room for the slots that are near one source.
#[derive(Default)]
pub struct Hits(Vec<u32>);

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
    /// Lists the entities for which `copy` gives a point and values.
    #[inline]
    pub fn list(
        &mut self,
        structure: &Structure,
        tables: &TableSet,
        within: f64,
        copy: impl Fn(Location) -> Option<([T; N], V)>,
    ) {
        self.ball = Ball::new([T::default(); N], within);
        self.ranks.resize(tables.end(), None);
        // As locals, their lengths stay in registers.
        let (mut points, mut listed, mut rank) = (take(&mut self.points), take(&mut self.in_table_order), 0);
        points.clear();
        listed.clear();
        for table in tables.iter() {
            self.ranks[table.index()] = Some(rank);
            for at in structure.table(table).locations() {
                if let Some((point, values)) = copy(at).filter(|(point, _)| is_finite(*point)) {
                    points.push((point, rank));
                    listed.push((at, values));
                }
                rank += 1;
            }
        }
        (self.is_complete, self.points, self.in_table_order) = (points.len() == rank as usize, points, listed);
        let length = self.ball.map_or(1.0, |ball| ball.length);
        self.grid.build(Cells::new(length), &self.points);
        self.sieve.fill(length, if self.grid.is_crowded { None } else { Some(&self.points) });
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

    /// Notes where each source is, for [`start_of`](Self::start_of).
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

    /// Where a source was when the run began.
    #[inline(always)]
    pub fn start_of(&self, source: Location) -> [T; N] {
        self.starts[source.index as usize]
    }

    /// Sets the flag of each source that may have a pair. `point` takes a row of the run.
    #[inline(always)]
    pub fn sift(&self, run: Run<'_>, pending: &mut [u8], point: impl Fn(usize) -> Option<[T; N]>) {
        let is_own_target = self.rank_of(run).is_some();
        self.sieve.sift(pending, u32::from(is_own_target), point);
    }

    /// That of a run's first row, if all its rows are sure to be listed.
    #[inline(always)]
    pub(super) fn rank_of(&self, run: Run<'_>) -> Option<u32> {
        self.first_rank(run.table).filter(|_| self.is_complete).map(|first| first + run.start as u32)
    }

    #[inline(always)]
    fn first_rank(&self, table: TableId) -> Option<u32> {
        self.ranks.get(table.index()).copied().flatten()
    }

    /// The least and the greatest tag that a source does not pair with. With `is_mirrored` it has met those before it.
    #[inline(always)]
    pub(super) fn left_out(&self, source: Location, is_mirrored: bool) -> [u32; 2] {
        let own = self.first_rank(source.table).map_or(u32::MAX, |first| first + source.row);
        [if is_mirrored { 0 } else { own }, own]
    }

    /// The targets near a source, in the order of their cells. If the source of an unordered pair `is_mirrored`, as a
    /// target too, those that have had it as their target are left out.
    #[inline(always)]
    pub fn near<'a>(
        &'a self,
        (source, point, is_mirrored): (Location, [T; N], bool),
        hits: &'a mut Hits,
    ) -> impl Iterator<Item = &'a (Location, V)> {
        let len = find(&self.grid, &self.ball, point, self.left_out(source, is_mirrored), &mut hits.0);
        let by_slot = self.by_slot.as_slice();
        hits.0[..len].iter().map(move |&slot| &by_slot[slot as usize])
    }
}

/// Puts the slots near a point at the start of `hits`, but for a range of tags, and returns their number.
#[inline(never)]
fn find<T: Coordinate, const N: usize>(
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
