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

/// Some sources, each in a lane.
pub(super) struct Pack<T: Coordinate, const N: usize> {
    /// In their run. A lane without a source has the row of the first.
    pub rows: [u32; PACK],
    pub len: usize,
    axes: [[T; PACK]; N],
    /// The least tag that each leaves out, and how many more. A lane without a source leaves out all.
    left_out: [[u32; PACK]; 2],
    radius: T::Radius,
    window: Window<N>,
}

impl<T: Coordinate, const N: usize> Pack<T, N> {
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
    /// What the loop leaves of each.
    pub results: Scratch,
    #[cfg(feature = "parallel")]
    pub dispatcher: crate::system::Dispatcher,
}

impl<T: Coordinate, const N: usize> Default for Packs<T, N> {
    fn default() -> Self {
        Self {
            grid: Grid::default(),
            points: Vec::new(),
            packs: Vec::new(),
            results: Scratch::default(),
            #[cfg(feature = "parallel")]
            dispatcher: Default::default(),
        }
    }
}

impl<T: Coordinate, const N: usize> Packs<T, N> {
    /// Packs all the pending sources of a run, or none.
    #[inline]
    pub fn form<V: Copy>(&mut self, targets: &Neighbours<T, N, V>, run: Run<'_>) {
        let (points, pending, len) = (&targets.sources.points, &targets.sources.pending, run.indices.len());
        self.packs.clear();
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
        let sources = (0..grid.len()).filter_map(|slot| {
            let row = (grid.tags[slot] & !ONLY_TARGET).wrapping_sub(first) as usize;
            let flag = *pending.get(row).filter(|&&flag| flag != 0)?;
            Some((row as u32, grid.point(slot), targets.left_out(run.at(row), flag == MIRRORED)))
        });
        if cut(&mut self.packs, &targets.grid, ball, sources).is_none_or(|count| count < FEWEST * self.packs.len()) {
            self.packs.clear();
        }
    }
}

/// Cuts the sources, which are in the order of their buckets, wherever the next is not beside the last. Returns their
/// number, or `None` if one lies so far out that rounding gives it a large window.
#[inline(always)]
fn cut<T: Coordinate, const N: usize>(
    packs: &mut Vec<Pack<T, N>>,
    targets: &Grid<T, N>,
    mut ball: Ball<T, N>,
    sources: impl Iterator<Item = (u32, [T; N], [u32; 2])>,
) -> Option<usize> {
    let mut count = 0;
    for (row, point, [least, greatest]) in sources {
        ball.centre = point;
        let window = Some(targets.cells.around(ball)).filter(|window| window.is_small())?;
        if !packs.last_mut().is_some_and(|pack| pack.len < PACK && pack.window.extend(window, targets.widest_window()))
        {
            let (axes, left_out) = ([[T::default(); PACK]; N], [[0; PACK], [u32::MAX; PACK]]);
            packs.push(Pack { rows: [row; PACK], len: 0, axes, left_out, radius: ball.radius, window });
        }
        let pack = packs.last_mut()?;
        let lane = pack.len % PACK;
        (pack.rows[lane], pack.left_out[0][lane], pack.left_out[1][lane]) = (row, least, greatest - least);
        (0..N).for_each(|axis| pack.axes[axis][lane] = point[axis]);
        pack.len += 1;
        count += 1;
    }
    Some(count)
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

    /// For each slot of a stretch, what [`Pack::meets`] needs, and its target.
    #[inline(always)]
    pub(super) fn in_slots(&self, slots: Range<usize>) -> impl Iterator<Item = (([T; N], u32), &(Location, V))> {
        self.grid.in_slots(slots.clone()).zip(&self.by_slot[slots])
    }
}
