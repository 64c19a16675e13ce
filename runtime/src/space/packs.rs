//! Where neighbours are many, sources go in packs of adjacent ones through the vector loop of `pack_loop.rs`.

use alloc::vec::Vec;
use core::ops::Range;

use super::cutter::Cutter;
use super::search::{ONLY_TARGET, Search, Within, left_out};
use super::sources::{MIRRORED, Sources};
use super::{Coordinate, Grid, Topology, is_finite};
use crate::simd::{self, Level};
use crate::structure::Run;
use crate::system::Scratch;

/// The most sources in a pack. A longer one would pass too many targets that are near none of a vector's lanes.
pub(super) const PACK: usize = 8;
pub(super) const NO_LANE: u32 = u32::MAX;

/// A value for each lane. Unlike `array::from_fn`, it is sure to be inlined into the copy for each vector level.
#[inline(always)]
pub(super) fn lanes<X: Copy>(value: impl Fn(usize) -> X) -> [X; PACK] {
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
}

/// Some slots of a grid's column, with the first again in the lanes that are left.
#[inline(always)]
pub(super) fn in_lanes<X: Copy>(column: &[X], first: usize, len: usize) -> [X; PACK] {
    let column = &column[first..][..PACK];
    // All are read ahead of the choice, which would otherwise become a gather.
    let all = lanes(
        #[inline(always)]
        |lane| column[lane],
    );
    lanes(
        #[inline(always)]
        |lane| core::hint::select_unpredictable(lane < len, all[lane], all[0]),
    )
}

/// Some sources, each in a lane.
pub(super) struct Pack {
    /// In the grid of sources.
    pub slots: Range<u32>,
    /// Which of the run's stretches hold every target of its sources.
    pub stretches: Range<u32>,
}

/// Some slots of targets, which a pack reaches over the same edges of the world.
#[derive(Clone, Copy)]
pub(super) struct Stretch<Shift> {
    pub from: u32,
    pub to: u32,
    pub shift: Shift,
    /// Whether it is for the large targets in those slots, or for the rest.
    pub is_large: bool,
}

/// The sources of a run by cell, and the targets.
pub(super) struct Scene<'a, T, const N: usize, S, R> {
    pub search: &'a Search<T, N, S, R>,
    /// A tag is a row.
    pub sources: &'a Grid<T, N>,
    pub run: Run<'a>,
    /// By row, unless no source is mirrored.
    pub pending: Option<&'a [u8]>,
}

impl<T: Coordinate, const N: usize, S: Topology<T, N>, R: Within<T, N>> Scene<'_, T, N, S, R> {
    /// The row in each lane. A lane without a source has the row of the first.
    #[inline(always)]
    pub fn rows(&self, first: usize, len: usize) -> [u32; PACK] {
        let tags = in_lanes(&self.sources.tags, first, len);
        lanes(
            #[inline(always)]
            |lane| tags[lane] & !ONLY_TARGET,
        )
    }

    /// The entities in those rows. It cannot panic, so that it is left out where they are not used.
    #[inline(always)]
    pub fn indices(&self, rows: [u32; PACK]) -> [u32; PACK] {
        lanes(
            #[inline(always)]
            |lane| self.run.indices.get(rows[lane] as usize).map_or(0, |&index| index),
        )
    }

    #[inline(always)]
    pub fn is_mirrored(&self, row: u32) -> bool {
        self.pending.is_some_and(|pending| pending[row as usize] == MIRRORED)
    }

    #[inline(always)]
    pub fn tests(&self, first: usize, len: usize, rows: [u32; PACK]) -> Tests<T, N, S, R> {
        let mut axes = [[T::default(); PACK]; N];
        for (lanes, axis) in axes.iter_mut().zip(&self.sources.axes) {
            lanes.copy_from_slice(&axis[first..][..PACK]);
        }
        let rank = self.search.rank_of(self.run);
        let own = lanes(
            #[inline(always)]
            |lane| left_out(rank, rows[lane], false)[1],
        );
        let mut left = [
            lanes(
                #[inline(always)]
                |lane| if lane < len { own[lane] } else { 0 },
            ),
            lanes(
                #[inline(always)]
                |lane| if lane < len { 0 } else { u32::MAX },
            ),
        ];
        if self.pending.is_some() {
            for lane in (0..len).filter(|&lane| self.is_mirrored(rows[lane])) {
                (left[0][lane], left[1][lane]) = (0, own[lane]);
            }
        }
        let radii = self.search.within.lanes(&self.indices(rows));
        Tests { axes, left_out: left, radii, topology: self.search.topology }
    }
}

/// What a target must pass to pair with the source in each lane.
pub(super) struct Tests<T: Coordinate, const N: usize, S, R: Within<T, N>> {
    axes: [[T; PACK]; N],
    /// The least tag that each leaves out, and how many more. A lane without a source leaves out all.
    left_out: [[u32; PACK]; 2],
    radii: R::Lanes,
    topology: S,
}

/// A target, as a pack sees it.
#[derive(Clone, Copy)]
pub(super) struct Candidate<T, const N: usize, Shift> {
    pub point: [T; N],
    pub tag: u32,
    pub radius: f64,
    pub shift: Shift,
}

impl<T: Coordinate, const N: usize, S: Topology<T, N>, R: Within<T, N>> Tests<T, N, S, R> {
    /// Whether a lane's source pairs with a target, and the way to that.
    #[inline(always)]
    pub fn meet(&self, lane: usize, target: Candidate<T, N, S::Shift>) -> (bool, S::Offset) {
        let (mut own, mut axis) = (target.point, 0);
        while axis < N {
            own[axis] = self.axes[axis][lane];
            axis += 1;
        }
        let is_kept = target.tag.wrapping_sub(self.left_out[0][lane]) > self.left_out[1][lane];
        let (radius, can_pair) = R::radius(&self.radii, lane, target.radius);
        let (is_within, offset) = match R::HAS_LARGE {
            true => (self.topology.is_within(own, target.point, radius), self.topology.offset(own, || target.point)),
            false => self.topology.meet(own, target.point, target.shift, radius),
        };
        (is_within & is_kept & can_pair, offset)
    }
}

/// The packs of a run, and the targets that they pass.
pub(super) struct Cut<Shift> {
    pub packs: Vec<Pack>,
    pub stretches: Vec<Stretch<Shift>>,
    /// By row: its pack times `PACK` plus its lane, or `NO_LANE`. Empty if there are no packs.
    pub lane_of_row: Vec<u32>,
    /// The cutter's lists for one pack, kept for their room.
    pub hits: Vec<u32>,
    pub thinned: Vec<Stretch<Shift>>,
}

impl<Shift> Cut<Shift> {
    pub fn clear(&mut self) {
        self.packs.clear();
        self.stretches.clear();
        self.lane_of_row.clear();
    }
}

/// What a system keeps for its packs.
pub(super) struct Packs<T: Coordinate, const N: usize, S: Topology<T, N>> {
    pub sorter: Sorter<T, N>,
    pub cut: Cut<S::Shift>,
    /// The values of the sources in each pack.
    pub values: Scratch,
    #[cfg(feature = "parallel")]
    pub dispatcher: crate::system::Dispatcher,
}

impl<T: Coordinate, const N: usize, S: Topology<T, N>> Default for Packs<T, N, S> {
    fn default() -> Self {
        Self {
            sorter: Sorter { grid: Grid::default(), points: Vec::new(), rows: Vec::new() },
            cut: Cut {
                packs: Vec::new(),
                stretches: Vec::new(),
                lane_of_row: Vec::new(),
                hits: Vec::new(),
                thinned: Vec::new(),
            },
            values: Scratch::default(),
            #[cfg(feature = "parallel")]
            dispatcher: Default::default(),
        }
    }
}

/// A grid for sources that are not just the targets.
pub(super) struct Sorter<T, const N: usize> {
    grid: Grid<T, N>,
    points: Vec<[T; N]>,
    rows: Vec<u32>,
}

impl<T: Coordinate, const N: usize> Sorter<T, N> {
    /// Packs all the pending sources of a run, or none.
    #[inline(never)]
    pub fn pack<'a, S: Topology<T, N>, R: Within<T, N>>(
        &'a mut self,
        search: &'a Search<T, N, S, R>,
        Sources { points, pending, .. }: &'a Sources<T, N>,
        run: Run<'a>,
        cut: &mut Cut<S::Shift>,
    ) -> Option<Scene<'a, T, N, S, R>> {
        let (targets, len) = (&search.grid, run.indices.len());
        cut.clear();
        // With four lanes to a vector, a list of hits is quicker.
        if !(targets.is_crowded() || targets.is_dense()) || len < 2 * PACK || simd::level() == Level::Baseline {
            return None;
        }
        let (least, greatest) = pending.iter().fold((u8::MAX, 0), |(a, b), &flag| (a.min(flag), b.max(flag)));
        if !search.within.allows_packs(search.topology, greatest == MIRRORED) {
            return None;
        }
        let are_targets = least != 0 && len == targets.len() && search.lists(run);
        if !are_targets {
            self.rows.clear();
            self.rows
                .extend((0..len as u32).filter(|&row| pending[row as usize] != 0 && is_finite(points[row as usize])));
            self.points.clear();
            self.points.extend(self.rows.iter().map(|&row| points[row as usize]));
            self.grid.build(run.structure, targets.cells, &mut self.points, |position| self.rows[position as usize]);
        }
        let sources = if are_targets { targets } else { &self.grid };
        let scene = Scene { search, sources, run, pending: (greatest == MIRRORED).then_some(pending.as_slice()) };
        Cutter::new(&scene, cut).cut().then_some(scene)
    }
}
