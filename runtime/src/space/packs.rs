//! Where neighbours are many, a vector loop takes a pack of sources from adjacent cells past every target near any.
//!
//! Each source still meets its own targets in the order of their cells. The loop works on copies, and a source that
//! gives a command, sends an event or makes a request keeps none of that: it stays pending, and is visited afterwards
//! in table order with those that fit no pack. So nothing in the world shows in which order the packs went.

use alloc::vec::Vec;
use core::ops::Range;

use super::neighbours::ONLY_TARGET;
use super::{Ball, Coordinate, Grid, Neighbours, Window, is_finite};
use crate::simd::{self, Level};
use crate::structure::{Location, Run};

/// The most sources in a pack. A longer one would pass too many targets that are near none of a vector's lanes.
pub const PACK: usize = 8;
/// Fewer sources are quicker one by one.
const FEWEST: usize = 3;

/// Some sources, each in a lane.
pub struct Pack<T: Coordinate, const N: usize> {
    /// In their run.
    rows: [u32; PACK],
    len: usize,
    axes: [[T; PACK]; N],
    /// The least tag that each leaves out, and how many more. A lane without a source leaves out all.
    left_out: [[u32; PACK]; 2],
    radius: T::Radius,
    window: Window<N>,
}

impl<T: Coordinate, const N: usize> Pack<T, N> {
    /// The sources' values in a column of their run.
    #[inline(always)]
    pub fn gather<C: Copy>(&self, column: &[C]) -> [C; PACK] {
        let mut lanes = [column[self.rows[0] as usize]; PACK];
        lanes.iter_mut().zip(&self.rows).for_each(|(lane, &row)| *lane = column[row as usize]);
        lanes
    }

    /// Puts them back, but for the sources that are still pending.
    #[inline(always)]
    pub fn scatter<C: Copy>(&self, lanes: &[C; PACK], pending: &[u8; PACK], column: &mut [C]) {
        if self.len == PACK && *pending == [0; PACK] {
            return (0..PACK).for_each(|lane| column[self.rows[lane] as usize] = lanes[lane]);
        }
        for lane in (0..self.len).filter(|&lane| pending[lane] == 0) {
            column[self.rows[lane] as usize] = lanes[lane];
        }
    }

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

/// The packs of a run. `R` is what the loop leaves of one.
pub struct Packs<T: Coordinate, const N: usize, R> {
    /// Of the sources, unless that of the targets has them. A tag is a row.
    grid: Grid<T, N>,
    points: Vec<([T; N], u32)>,
    packs: Vec<Pack<T, N>>,
    results: Vec<Option<R>>,
}

impl<T: Coordinate, const N: usize, R> Default for Packs<T, N, R> {
    fn default() -> Self {
        Self { grid: Grid::default(), points: Vec::new(), packs: Vec::new(), results: Vec::new() }
    }
}

impl<T: Coordinate, const N: usize, R> Packs<T, N, R> {
    /// Packs the rows for which `source` gives a point, and whether that is mirrored. Each pack has a place for its
    /// result.
    #[inline]
    pub fn form<V: Copy>(
        &mut self,
        targets: &Neighbours<T, N, V>,
        run: Run<'_>,
        source: impl Fn(usize) -> Option<([T; N], bool)>,
    ) -> (&[Pack<T, N>], &mut [Option<R>]) {
        let len = run.indices.len();
        self.packs.clear();
        // With four lanes to a vector, a list of hits is quicker.
        let pays = targets.grid.is_crowded && len >= 2 * PACK && simd::level() > Level::Baseline;
        if let Some(ball) = targets.ball.filter(|_| pays) {
            let shared = targets.rank_of(run).filter(|_| len * 2 >= targets.grid.len());
            if shared.is_none() {
                let points = (0..len).filter_map(|row| Some((source(row)?.0, row as u32)));
                self.points.clear();
                self.points.extend(points.filter(|(point, _)| is_finite(*point)));
                self.grid.build(targets.grid.cells, &self.points);
            }
            let (grid, first) = shared.map_or((&self.grid, 0), |first| (&targets.grid, first));
            let sources = (0..grid.len()).filter_map(|slot| {
                let row =
                    Some((grid.tags[slot] & !ONLY_TARGET).wrapping_sub(first) as usize).filter(|&row| row < len)?;
                Some((row as u32, grid.point(slot), targets.left_out(run.at(row), source(row)?.1)))
            });
            cut(&mut self.packs, &targets.grid, ball, sources);
        }
        self.results.resize_with(self.packs.len(), || None);
        (&self.packs, &mut self.results)
    }
}

/// Cuts the sources, which are in the order of their buckets, wherever the next is not beside the last.
#[inline(always)]
fn cut<T: Coordinate, const N: usize>(
    packs: &mut Vec<Pack<T, N>>,
    targets: &Grid<T, N>,
    mut ball: Ball<T, N>,
    sources: impl Iterator<Item = (u32, [T; N], [u32; 2])>,
) {
    let drop_if_thin = |packs: &mut Vec<Pack<T, N>>| _ = packs.pop_if(|pack| pack.len < FEWEST);
    for (row, point, [least, greatest]) in sources {
        ball.centre = point;
        let window = targets.cells.around(ball);
        if !window.is_small() {
            continue;
        }
        if !packs.last_mut().is_some_and(|pack| pack.len < PACK && pack.window.extend(window, targets.widest_window()))
        {
            drop_if_thin(packs);
            let (axes, left_out) = ([[T::default(); PACK]; N], [[0; PACK], [u32::MAX; PACK]]);
            packs.push(Pack { rows: [row; PACK], len: 0, axes, left_out, radius: ball.radius, window });
        }
        let Some(pack) = packs.last_mut() else { continue };
        let lane = pack.len % PACK;
        (pack.rows[lane], pack.left_out[0][lane], pack.left_out[1][lane]) = (row, least, greatest - least);
        (0..N).for_each(|axis| pack.axes[axis][lane] = point[axis]);
        pack.len += 1;
    }
    drop_if_thin(packs);
}

impl<T: Coordinate, const N: usize, V> Neighbours<T, N, V> {
    /// The stretches of slots that hold every target of a pack.
    #[inline(always)]
    pub fn stretches(&self, pack: &Pack<T, N>) -> impl Iterator<Item = Range<usize>> + use<T, N, V> {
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
    pub fn in_slots(&self, slots: Range<usize>) -> impl Iterator<Item = (([T; N], u32), &(Location, V))> {
        self.grid.in_slots(slots.clone()).zip(&self.by_slot[slots])
    }
}
