//! The targets of a pair system that has no relation, listed at the start of its run with copies of what it reads.

use alloc::vec::Vec;

use super::{Ball, Cells, Coordinate, Grid, is_finite};
use crate::simd::vectorized;
use crate::structure::{Location, Structure, TableSet, grown};

/// With `pair = "*"`, this many sources meet one target before any meets the next.
pub const SOURCE_BLOCK: usize = 256;

/// Whether one entity comes before another in table order.
#[inline(always)]
pub fn is_before(a: Location, b: Location) -> bool {
    a.order() < b.order()
}

/// Every target, in table order. `V` is a tuple of copies.
pub struct Targets<V>(Vec<(Location, V)>);

impl<V> Default for Targets<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> Targets<V> {
    /// Lists the entities for which `copy` gives values.
    #[inline]
    pub fn list(
        &mut self,
        structure: &Structure,
        tables: &TableSet,
        copy: impl Fn(Location) -> Option<V>,
    ) -> &[(Location, V)] {
        self.0.clear();
        for table in tables.iter() {
            self.0.extend(structure.table(table).locations().filter_map(|at| Some((at, copy(at)?))));
        }
        &self.0
    }
}

/// In a tag: the target is no source, so it has no pair the other way round.
const ONLY_TARGET: u32 = 1 << 31;

/// The targets in the order of their cells, so that those near one point are near each other in memory.
pub struct Neighbours<T: Coordinate, const N: usize, V> {
    ball: Option<Ball<T, N>>,
    /// A tag is the target's rank among the rows of the targets' tables.
    grid: Grid<T, N>,
    /// By table: the rank of its first row.
    ranks: Vec<Option<u32>>,
    points: Vec<([T; N], u32)>,
    in_table_order: Vec<(Location, V)>,
    by_slot: Vec<(Location, V)>,
    /// By entity, if the system may move a source ahead of its turn.
    starts: Vec<[T; N]>,
}

impl<T: Coordinate, const N: usize, V> Default for Neighbours<T, N, V> {
    fn default() -> Self {
        let (ranks, points, in_table_order, by_slot, starts) = Default::default();
        Self { ball: None, grid: Grid::default(), ranks, points, in_table_order, by_slot, starts }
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
        self.points.clear();
        self.in_table_order.clear();
        let mut rank = 0;
        for table in tables.iter() {
            self.ranks[table.index()] = Some(rank);
            for at in structure.table(table).locations() {
                if let Some((point, values)) = copy(at).filter(|(point, _)| is_finite(*point)) {
                    self.points.push((point, rank));
                    self.in_table_order.push((at, values));
                }
                rank += 1;
            }
        }
        self.grid.build(Cells::new(self.ball.map_or(1.0, |ball| ball.length)), &self.points);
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

    /// The targets near a source, in the order of their cells.
    #[inline(always)]
    pub fn near<'a>(
        &'a self,
        source: Location,
        point: [T; N],
        hits: &'a mut Hits,
    ) -> impl Iterator<Item = &'a (Location, V)> {
        self.near_once(source, point, hits, false)
    }

    /// The same. If the source `is_target` too, those that have had it as their target are left out.
    #[inline(always)]
    pub fn near_once<'a>(
        &'a self,
        source: Location,
        point: [T; N],
        hits: &'a mut Hits,
        is_target: bool,
    ) -> impl Iterator<Item = &'a (Location, V)> {
        let own = self.ranks.get(source.table.index()).copied().flatten().map_or(u32::MAX, |first| first + source.row);
        let left_out = if is_target { [0, own] } else { [own, own] };
        let (len, by_slot) = (find(&self.grid, &self.ball, point, left_out, &mut hits.0), self.by_slot.as_slice());
        hits.0[..len].iter().map(move |&slot| &by_slot[slot as usize])
    }
}

/// Puts the slots near a point at the start of `hits`, but for a range of tags, and returns their number.
#[inline]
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
            grid.search(
                window,
                ball,
                #[inline(always)]
                move |tag| tag.wrapping_sub(least) > greatest - least,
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
