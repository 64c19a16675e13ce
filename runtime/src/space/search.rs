//! The sorted targets of a `near` system, apart from their values, and how far its pairs reach.

use alloc::vec::Vec;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::coordinate::ORDINARY;
use super::packs::PACK;
use super::sieve::Sieve;
use super::{Ball, Bounds, Coordinate, Grid, Reach, Shape, Topology, hits};
use crate::structure::{Run, TableId};

/// In a tag: the target is no source, so it has no pair the other way round.
pub(super) const ONLY_TARGET: u32 = 1 << 31;

pub(super) struct Search<T, const N: usize, S, R> {
    pub topology: S,
    pub within: R,
    /// A tag is the target's rank among the rows of the targets' tables.
    pub grid: Grid<T, N>,
    /// How many rows those tables have, listed or not.
    pub rows: usize,
    /// By table: the rank of its first row.
    pub ranks: Vec<Option<u32>>,
}

impl<T, const N: usize, S: Default, R: Default> Default for Search<T, N, S, R> {
    fn default() -> Self {
        Self { topology: S::default(), within: R::default(), grid: Grid::default(), rows: 0, ranks: Vec::new() }
    }
}

impl<T: Coordinate, const N: usize, S, R> Search<T, N, S, R> {
    #[inline(always)]
    fn first_rank(&self, table: TableId) -> Option<u32> {
        self.ranks.get(table.index()).copied().flatten()
    }

    /// The rank of a run's first row, if its table is one of the targets'.
    #[inline(always)]
    pub fn rank_of(&self, run: Run<'_>) -> Option<u32> {
        self.first_rank(run.table).map(|first| first + run.start as u32)
    }

    /// Whether every row of a run is sure to be a target.
    #[inline(always)]
    pub fn lists(&self, run: Run<'_>) -> bool {
        self.grid.len() == self.rows && self.rank_of(run).is_some()
    }
}

/// The least and the greatest tag that the source in a row does not pair with. `first` is the rank of its run. With
/// `is_mirrored` it has met the targets before it.
#[inline(always)]
pub(super) fn left_out(first: Option<u32>, row: u32, is_mirrored: bool) -> [u32; 2] {
    let own = first.map_or(u32::MAX, |first| first + row);
    [if is_mirrored { 0 } else { own }, own]
}

/// A source that is visited alone.
#[derive(Clone, Copy)]
pub struct Source<T, const N: usize> {
    pub index: u32,
    pub point: [T; N],
    pub left_out: [u32; 2],
}

/// How far apart the ends of a pair may be.
pub trait Within<T: Coordinate, const N: usize>: Default + Send + Sync + UnwindSafe + RefUnwindSafe + 'static {
    /// Whether some targets reach so far that the lanes of one pack may meet them over different edges of the world.
    const HAS_LARGE: bool;
    /// What it knows of the sources in a pack.
    type Lanes: Copy;

    /// Clears the flags of sources that surely have no more than `own` targets near them.
    fn sift(&self, topology: impl Topology<T, N>, flags: &mut [u8], own: u32, points: &[[T; N]]);
    /// Puts the slots that pair with a source at the start of `hits`, in order, and returns their number.
    fn find(
        &self,
        grid: &Grid<T, N>,
        topology: impl Topology<T, N>,
        source: Source<T, N>,
        hits: &mut Vec<u32>,
    ) -> usize;

    /// Whether [`radius`](Self::radius) would be right.
    fn allows_packs(&self, topology: impl Topology<T, N>, is_mirrored: bool) -> bool;
    fn lanes(&self, indices: &[u32; PACK]) -> Self::Lanes;
    /// How far from a pack its targets can be, but for large ones.
    fn ball(&self, lanes: &Self::Lanes) -> Option<Ball<T, N>>;
    /// Puts in `hits` the slots of the large targets that may pair with a pack, in order.
    fn find_large(&self, topology: impl Topology<T, N>, bounds: Bounds<T, N>, lanes: &Self::Lanes, hits: &mut Vec<u32>);
    fn is_large(&self, slot: usize) -> bool;
    /// What a target adds to the radius, in a stretch of large targets or of the rest.
    fn of_target(&self, slot: usize, is_large: bool) -> f64;
    /// The radius for a lane and a target, and whether they can pair at all.
    fn radius(lanes: &Self::Lanes, lane: usize, of_target: f64) -> (T::Radius, bool);
}

/// The same radius for every pair.
pub struct OneRadius<T: Coordinate, const N: usize> {
    /// `None` if nothing is within it.
    pub(super) ball: Option<Ball<T, N>>,
    /// Only if targets are sparse.
    pub(super) sieve: Sieve,
}

impl<T: Coordinate, const N: usize> Default for OneRadius<T, N> {
    fn default() -> Self {
        Self { ball: None, sieve: Sieve::default() }
    }
}

impl<T: Coordinate, const N: usize> Within<T, N> for OneRadius<T, N> {
    const HAS_LARGE: bool = false;
    type Lanes = T::Radius;

    /// The sieve knows nothing of what lies over an edge.
    #[inline]
    fn sift(&self, topology: impl Topology<T, N>, flags: &mut [u8], own: u32, points: &[[T; N]]) {
        let Some(ball) = self.ball else { return flags.fill(0) };
        self.sieve.sift(flags, own, points, |centre| Reach::of(Ball { centre, ..ball }, topology).crosses_an_edge());
    }

    #[inline(always)]
    fn find(
        &self,
        grid: &Grid<T, N>,
        topology: impl Topology<T, N>,
        source: Source<T, N>,
        hits: &mut Vec<u32>,
    ) -> usize {
        self.ball.as_ref().map_or(0, |ball| hits::find(grid, (ball, topology), source.point, source.left_out, hits))
    }

    fn allows_packs(&self, topology: impl Topology<T, N>, _: bool) -> bool {
        let has_one_way =
            |length: f64| (0..N).map(|axis| topology.size(axis)).all(|it| it == 0.0 || length * 2.01 < it);
        self.ball.is_some_and(|ball| ORDINARY.contains(&ball.length) && has_one_way(ball.length))
    }

    #[inline(always)]
    fn lanes(&self, _: &[u32; PACK]) -> T::Radius {
        T::ordinary(self.ball.map_or_else(|| T::radius(1.0).0, |ball| ball.radius))
    }

    #[inline(always)]
    fn ball(&self, _: &T::Radius) -> Option<Ball<T, N>> {
        self.ball
    }

    #[inline(always)]
    fn find_large(&self, _: impl Topology<T, N>, _: Bounds<T, N>, _: &T::Radius, _: &mut Vec<u32>) {}

    #[inline(always)]
    fn is_large(&self, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn of_target(&self, _: usize, _: bool) -> f64 {
        0.0
    }

    #[inline(always)]
    fn radius(radius: &T::Radius, _: usize, _: f64) -> (T::Radius, bool) {
        (*radius, true)
    }
}
