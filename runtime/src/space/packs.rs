//! Where neighbours are many, sources are cut into packs of adjacent ones, for the vector loop of `lanes.rs`.

use alloc::vec::Vec;
use core::ops::Range;

use super::neighbours::ONLY_TARGET;
use super::sources::MIRRORED;
use super::{Ball, Coordinate, Grid, Neighbours, Window, is_finite};
use crate::simd::{self, Level};
use crate::structure::{Location, Run};
use crate::system::Scratch;

/// The most sources in a pack. A longer one would pass too many targets that are near none of a vector's lanes.
pub(super) const PACK: usize = 8;
/// With fewer sources to a pack on average, they are quicker one by one.
const FEWEST: usize = 3;
/// A pack of sources that lie further apart would pass more targets than they do one by one.
const CELLS_PER_SOURCE: usize = 3;
pub(super) const NO_LANE: u32 = u32::MAX;

/// Some sources, each in a lane.
pub(super) struct Pack<T: Coordinate, const N: usize> {
    /// In their run. A lane without a source has the row of the first.
    pub rows: [u32; PACK],
    pub len: usize,
    pub tests: Tests<T, N>,
    window: Window<N>,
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
    /// Whether a lane's source pairs with a target.
    #[inline(always)]
    pub fn meets(&self, lane: usize, (point, tag): ([T; N], u32)) -> bool {
        let (mut own, mut axis) = (point, 0);
        while axis < N {
            own[axis] = self.axes[axis][lane];
            axis += 1;
        }
        T::is_within(point, own, self.radius) & (tag.wrapping_sub(self.left_out[0][lane]) > self.left_out[1][lane])
    }
}

/// The packs of a run.
pub(super) struct Packs<T: Coordinate, const N: usize> {
    /// Of the sources, unless that of the targets has them. A tag is a row.
    grid: Grid<T, N>,
    points: Vec<([T; N], u32)>,
    pub packs: Vec<Pack<T, N>>,
    /// By row: its pack times `PACK` plus its lane, or `NO_LANE`. Empty if there are no packs.
    pub lane_of_row: Vec<u32>,
    /// The values of the sources in each.
    pub lanes: Scratch,
    #[cfg(feature = "parallel")]
    pub dispatcher: crate::system::Dispatcher,
}

impl<T: Coordinate, const N: usize> Default for Packs<T, N> {
    fn default() -> Self {
        Self {
            grid: Grid::default(),
            points: Vec::new(),
            packs: Vec::new(),
            lane_of_row: Vec::new(),
            lanes: Scratch::default(),
            #[cfg(feature = "parallel")]
            dispatcher: Default::default(),
        }
    }
}

impl<T: Coordinate, const N: usize> Packs<T, N> {
    /// Packs all the pending sources of a run, or none.
    #[inline(never)]
    pub fn form<V: Copy>(&mut self, targets: &Neighbours<T, N, V>, run: Run<'_>) {
        let (points, pending, len) = (&targets.sources.points, &targets.sources.pending, run.indices.len());
        self.packs.clear();
        self.lane_of_row.clear();
        // With four lanes to a vector, a list of hits is quicker.
        let pays = targets.grid.is_crowded && len >= 2 * PACK && simd::level() > Level::Baseline;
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
        let mut cutter = Cutter { packs: &mut self.packs, lane_of_row: &mut self.lane_of_row, targets, ball, count: 0 };
        let (mut waiting, mut count) = ([Source::default(); PACK], 0);
        let mut is_cut = true;
        for (point, tag) in grid.in_slots(0..grid.len()) {
            let row = (tag & !ONLY_TARGET).wrapping_sub(first) as usize;
            let Some(&flag) = pending.get(row).filter(|&&flag| flag != 0) else { continue };
            waiting[count] = Source { row: row as u32, point, left_out: targets.left_out(run, row, flag == MIRRORED) };
            count += 1;
            if count == PACK {
                let taken = cutter.take(&waiting);
                is_cut &= taken > 0;
                waiting.copy_within(taken.max(1).., 0);
                count -= taken.max(1);
            }
        }
        let mut rest = &waiting[..count];
        while is_cut && !rest.is_empty() {
            let taken = cutter.take(rest);
            (is_cut, rest) = (taken > 0, &rest[taken..]);
        }
        if !is_cut || cutter.count < FEWEST * cutter.packs.len() {
            self.packs.clear();
            self.lane_of_row.clear();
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
struct Cutter<'a, T: Coordinate, const N: usize, V> {
    packs: &'a mut Vec<Pack<T, N>>,
    lane_of_row: &'a mut [u32],
    targets: &'a Neighbours<T, N, V>,
    ball: Ball<T, N>,
    /// How many sources the packs have.
    count: usize,
}

impl<T: Coordinate, const N: usize, V> Cutter<'_, T, N, V> {
    /// The cells that have every target of these sources, if those lie side by side.
    #[inline(always)]
    fn window(&self, sources: &[Source<T, N>]) -> Option<Window<N>> {
        let (mut least, mut greatest) = (sources[0].point, sources[0].point);
        for source in &sources[1..] {
            for axis in 0..N {
                let coordinate = source.point[axis];
                least[axis] = if coordinate < least[axis] { coordinate } else { least[axis] };
                greatest[axis] = if coordinate > greatest[axis] { coordinate } else { greatest[axis] };
            }
        }
        let grid = &self.targets.grid;
        let [least, greatest] = [least, greatest].map(|centre| grid.cells.around(Ball { centre, ..self.ball }));
        least.up_to(greatest, (CELLS_PER_SOURCE * sources.len() + 1).min(grid.widest_window()))
    }

    /// Packs as many of the first sources as lie side by side, and returns their number. That is zero if the first lies
    /// so far out that rounding gives it a large window.
    #[inline(always)]
    fn take(&mut self, mut sources: &[Source<T, N>]) -> usize {
        let window = match self.window(sources) {
            Some(window) => window,
            None => {
                let fitting = (1..sources.len()).map_while(|len| Some((len, self.window(&sources[..len])?)));
                let Some((len, window)) = fitting.last() else { return 0 };
                sources = &sources[..len];
                window
            }
        };
        let tests = Tests {
            axes: [[T::default(); PACK]; N],
            left_out: [[0; PACK], [u32::MAX; PACK]],
            radius: self.ball.radius,
        };
        let mut pack = Pack { rows: [sources[0].row; PACK], len: sources.len(), tests, window };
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

impl<T: Coordinate, const N: usize, V> Neighbours<T, N, V> {
    /// The stretches of slots that hold every target of a pack.
    #[inline(always)]
    pub(super) fn stretches(&self, pack: &Pack<T, N>) -> impl Iterator<Item = Range<usize>> + use<T, N, V> {
        // A row for each cell of a small window on the other axes, and one that wraps round.
        let (mut stretches, mut len) = ([[0; 2]; 17], 0);
        self.grid.each_stretch(pack.window, |from, to| {
            stretches[len] = [from as u32, to as u32];
            len += 1;
        });
        stretches.into_iter().take(len).map(|[from, to]| from as usize..to as usize)
    }

    /// For each slot of a stretch, what [`Tests::meets`] needs, and its target.
    #[inline(always)]
    pub(super) fn in_slots(&self, slots: Range<usize>) -> impl Iterator<Item = (([T; N], u32), &(Location, V))> {
        self.grid.in_slots(slots.clone()).zip(&self.by_slot[slots])
    }
}
