//! Where neighbours are many, sources are cut into packs of adjacent ones, for the vector loop of `pack_loop.rs`.

use alloc::vec::Vec;
use core::ops::Range;

use super::hits::find;
use super::neighbours::ONLY_TARGET;
use super::sources::MIRRORED;
use super::topology::Reach;
use super::{Ball, Bounds, Coordinate, Grid, Neighbours, Topology, is_finite};
use crate::simd::{self, Level};
use crate::structure::{Location, Run};
use crate::system::Scratch;

/// The most sources in a pack. A longer one would pass too many targets that are near none of a vector's lanes.
pub(super) const PACK: usize = 8;
/// With fewer sources to a pack on average, they are quicker one by one.
const FEWEST: usize = 3;
/// A pack of sources that lie further apart would pass more targets than they do one by one. Where many
/// cells have no target, it may be that much wider.
const CELLS_PER_SOURCE: usize = 3;
/// More than this to a source, and they are lists of hits, whose memory would follow the number of pairs.
const MOST_STRETCHES: usize = 32;
pub(super) const NO_LANE: u32 = u32::MAX;

/// Some sources, each in a lane.
pub(super) struct Pack<T: Coordinate, const N: usize> {
    /// In their run. A lane without a source has the row of the first.
    pub rows: [u32; PACK],
    pub len: usize,
    pub tests: Tests<T, N>,
    /// Which of the run's stretches hold every target of its sources.
    pub stretches: Range<u32>,
}

/// What a target must pass to pair with the source in each lane.
#[derive(Clone, Copy)]
pub(super) struct Tests<T: Coordinate, const N: usize> {
    axes: [[T; PACK]; N],
    /// The least tag that each leaves out, and how many more. A lane without a source leaves out all.
    left_out: [[u32; PACK]; 2],
    radius: T::Radius,
}

impl<T: Coordinate, const N: usize> Tests<T, N> {
    /// Whether a lane's source pairs with a target, and the way to that.
    #[inline(always)]
    pub fn meet<S: Topology<T, N>>(&self, topology: S, lane: usize, (point, tag): ([T; N], u32)) -> (bool, S::Offset) {
        let (mut own, mut axis) = (point, 0);
        while axis < N {
            own[axis] = self.axes[axis][lane];
            axis += 1;
        }
        let is_kept = tag.wrapping_sub(self.left_out[0][lane]) > self.left_out[1][lane];
        (topology.is_within(own, point, self.radius) & is_kept, topology.offset(own, || point))
    }
}

/// The packs of a run.
pub(super) struct Packs<T: Coordinate, const N: usize> {
    /// A grid of the sources, unless the grid of the targets has them. A tag is a row.
    grid: Grid<T, N>,
    points: Vec<([T; N], u32)>,
    pub packs: Vec<Pack<T, N>>,
    /// The first slot and the end of each.
    pub stretches: Vec<[u32; 2]>,
    /// By row: its pack times `PACK` plus its lane, or `NO_LANE`. Empty if there are no packs.
    pub lane_of_row: Vec<u32>,
    /// The values of the sources in each.
    pub values: Scratch,
    #[cfg(feature = "parallel")]
    pub dispatcher: crate::system::Dispatcher,
}

impl<T: Coordinate, const N: usize> Default for Packs<T, N> {
    fn default() -> Self {
        Self {
            grid: Grid::default(),
            points: Vec::new(),
            packs: Vec::new(),
            stretches: Vec::new(),
            lane_of_row: Vec::new(),
            values: Scratch::default(),
            #[cfg(feature = "parallel")]
            dispatcher: Default::default(),
        }
    }
}

impl<T: Coordinate, const N: usize> Packs<T, N> {
    fn clear(&mut self) {
        self.packs.clear();
        self.stretches.clear();
        self.lane_of_row.clear();
    }

    /// Packs all the pending sources of a run, or none.
    #[inline(never)]
    pub fn form<V: Copy, S: Topology<T, N>>(&mut self, targets: &Neighbours<T, N, V, S>, run: Run<'_>) {
        let (points, pending, len) = (&targets.sources.points, &targets.sources.pending, run.indices.len());
        self.clear();
        // With four lanes to a vector, a list of hits is quicker.
        let pays =
            (targets.grid.is_crowded || targets.grid.is_dense()) && len >= 2 * PACK && simd::level() > Level::Baseline;
        let Some(ball) = targets.ball.filter(|_| pays) else { return };
        let shared = targets.rank_of(run).filter(|_| len * 2 >= targets.grid.len());
        if shared.is_none() {
            let sources = (0..len).filter(|&row| pending[row] != 0 && is_finite(points[row]));
            self.points.clear();
            self.points.extend(sources.map(|row| (points[row], row as u32)));
            self.grid.build(targets.grid.cells, &self.points);
        }
        let (grid, first) = shared.map_or((&self.grid, 0), |first| (&targets.grid, first));
        self.lane_of_row.resize(len, NO_LANE);
        let (packs, stretches, lane_of_row) = (&mut self.packs, &mut self.stretches, &mut self.lane_of_row);
        let cells_per_source = CELLS_PER_SOURCE * targets.grid.buckets_per_point().max(1);
        let mut cutter =
            Cutter { packs, stretches, lane_of_row, targets, ball, cells_per_source, hits: Vec::new(), count: 0 };
        let (mut waiting, mut count) = ([Source::default(); PACK], 0);
        for (point, tag) in grid.in_slots(0..grid.len()) {
            let row = (tag & !ONLY_TARGET).wrapping_sub(first) as usize;
            let Some(&flag) = pending.get(row).filter(|&&flag| flag != 0) else { continue };
            waiting[count] = Source { row: row as u32, point, left_out: targets.left_out(run, row, flag == MIRRORED) };
            count += 1;
            if count == PACK {
                let taken = cutter.take(&waiting);
                waiting.copy_within(taken.., 0);
                count -= taken;
                if cutter.stretches.len() > MOST_STRETCHES * len {
                    break;
                }
            }
        }
        let mut rest = &waiting[..count];
        while !rest.is_empty() {
            rest = &rest[cutter.take(rest)..];
        }
        if cutter.count < FEWEST * cutter.packs.len() || cutter.stretches.len() > MOST_STRETCHES * len {
            self.clear();
        }
    }
}

#[derive(Clone, Copy)]
struct Source<T, const N: usize> {
    row: u32,
    point: [T; N],
    /// The least and the greatest tag that it does not pair with.
    left_out: [u32; 2],
}

impl<T: Coordinate, const N: usize> Default for Source<T, N> {
    fn default() -> Self {
        Self { row: 0, point: [T::default(); N], left_out: [0, u32::MAX] }
    }
}

/// Makes packs of sources, which come in the order of their buckets.
struct Cutter<'a, T: Coordinate, const N: usize, V, S> {
    packs: &'a mut Vec<Pack<T, N>>,
    stretches: &'a mut Vec<[u32; 2]>,
    lane_of_row: &'a mut [u32],
    targets: &'a Neighbours<T, N, V, S>,
    ball: Ball<T, N>,
    cells_per_source: usize,
    hits: Vec<u32>,
    /// How many sources the packs have.
    count: usize,
}

impl<T: Coordinate, const N: usize, V, S: Topology<T, N>> Cutter<'_, T, N, V, S> {
    /// How many of the first sources lie side by side, in one row of cells.
    #[inline(always)]
    fn adjacent(&self, sources: &[Source<T, N>]) -> usize {
        let cells = self.targets.grid.cells;
        let first = cells.of(sources[0].point);
        let is_beside = |position: usize| {
            let cell = cells.of(sources[position].point);
            let is_close = cell[0].abs_diff(first[0]) <= (self.cells_per_source * (position + 1)) as u64;
            (1..N).fold(is_close, |all, axis| all & (cell[axis] == first[axis]))
        };
        match self.targets.grid.is_dense() && is_beside(sources.len() - 1) {
            true => sources.len(),
            false => (1..sources.len()).find(|&position| !is_beside(position)).unwrap_or(sources.len()),
        }
    }

    /// Lists stretches that give each target of these sources once and in order, if the grid has such.
    #[inline(always)]
    fn list_stretches(&mut self, sources: &[Source<T, N>]) -> Option<()> {
        let Bounds(centre, greatest) = Bounds::of(sources.iter().map(|source| source.point))?;
        let reach = Reach { ball: Ball { centre, ..self.ball }, greatest, topology: self.targets.topology };
        let (grid, start) = (&self.targets.grid, self.stretches.len());
        if !grid.is_exact_in(grid.cells.around(reach)) {
            return None;
        }
        reach.each_window(
            grid.cells,
            #[inline(always)]
            |window| {
                grid.each_stretch(window, |from, to| self.stretches.push([from as u32, to as u32]));
            },
        );
        // Cells at opposite edges may share a bucket.
        let listed = &self.stretches[start..];
        let overlaps = |(position, a): (_, &[u32; 2])| listed[..position].iter().any(|b| a[0] < b[1] && b[0] < a[1]);
        if !grid.is_dense() && reach.crosses_an_edge() && listed.iter().enumerate().any(overlaps) {
            self.stretches.truncate(start);
            return None;
        }
        Some(())
    }

    /// Lists each target of one source as a stretch.
    #[cold]
    fn list_hits(&mut self, source: Source<T, N>) {
        let Neighbours { grid, ball, topology, .. } = self.targets;
        let len = find(grid, (ball, *topology), source.point, source.left_out, &mut self.hits);
        self.stretches.extend(self.hits[..len].iter().map(|&slot| [slot, slot + 1]));
    }

    /// Packs as many of the first sources as lie side by side, and returns their number.
    #[inline(never)]
    fn take(&mut self, sources: &[Source<T, N>]) -> usize {
        let (mut sources, start) = (&sources[..self.adjacent(sources)], self.stretches.len() as u32);
        while self.list_stretches(sources).is_none() {
            if let [source] = *sources {
                self.list_hits(source);
                break;
            }
            sources = &sources[..sources.len() / 2];
        }
        let stretches = start..self.stretches.len() as u32;
        let tests = Tests {
            axes: [[T::default(); PACK]; N],
            left_out: [[0; PACK], [u32::MAX; PACK]],
            radius: self.ball.radius,
        };
        let mut pack = Pack { rows: [sources[0].row; PACK], len: sources.len(), tests, stretches };
        for (lane, &Source { row, point, left_out: [least, greatest] }) in sources.iter().enumerate() {
            (pack.rows[lane], pack.tests.left_out[0][lane], pack.tests.left_out[1][lane]) =
                (row, least, greatest - least);
            (0..N).for_each(|axis| pack.tests.axes[axis][lane] = point[axis]);
            self.lane_of_row[row as usize] = (self.packs.len() * PACK + lane) as u32;
        }
        self.packs.push(pack);
        self.count += sources.len();
        sources.len()
    }
}

impl<T: Coordinate, const N: usize, V, S> Neighbours<T, N, V, S> {
    /// For each slot of a stretch, what [`Tests::meet`] needs, and its target.
    #[inline(always)]
    pub(super) fn in_slots(&self, slots: Range<usize>) -> impl Iterator<Item = (([T; N], u32), &(Location, V))> {
        self.grid.in_slots(slots.clone()).zip(&self.by_slot[slots])
    }
}
