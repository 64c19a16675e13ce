//! Cutting the sources of a run into packs, and listing the stretches of targets that each must pass.

use core::hint::black_box;

use super::packs::{Candidate, Cut, NO_LANE, PACK, Pack, Scene, Stretch, in_lanes};
use super::search::{ONLY_TARGET, Source, Within, left_out};
use super::shapes::{greater, lesser};
use super::{Bounds, Coordinate, Reach, Shape, Topology};
use crate::simd::vectorized;
use crate::structure::grown;

/// With fewer sources to a pack on average, they are quicker one by one.
const FEWEST: usize = 3;
/// A pack of sources that lie further apart would pass more targets than they do one by one. Where many
/// cells have no target, it may be that much wider.
const CELLS_PER_SOURCE: usize = 3;
/// More than this to a source, and they are lists of hits, whose memory would follow the number of pairs.
const MOST_STRETCHES: usize = 32;

pub(super) struct Cutter<'a, T: Coordinate, const N: usize, S: Topology<T, N>, R> {
    scene: &'a Scene<'a, T, N, S, R>,
    cut: &'a mut Cut<S::Shift>,
    cells_per_source: usize,
}

impl<'a, T: Coordinate, const N: usize, S: Topology<T, N>, R: Within<T, N>> Cutter<'a, T, N, S, R> {
    pub fn new(scene: &'a Scene<'a, T, N, S, R>, cut: &'a mut Cut<S::Shift>) -> Self {
        let cells_per_source = CELLS_PER_SOURCE * scene.search.grid.buckets_per_point().max(1);
        Self { scene, cut, cells_per_source }
    }

    /// Returns false, and leaves no packs, if they would not pay.
    pub fn cut(mut self) -> bool {
        let count = self.scene.sources.len();
        self.cut.lane_of_row.resize(self.scene.run.indices.len(), NO_LANE);
        let pays = |cut: &Cut<_>| cut.packs.len() * FEWEST <= count && cut.stretches.len() <= MOST_STRETCHES * count;
        vectorized(
            #[inline(always)]
            |_| {
                let mut first = 0;
                while first < count && pays(self.cut) {
                    first += self.take(first, PACK.min(count - first));
                }
            },
        );
        if !pays(self.cut) {
            self.cut.clear();
        }
        !self.cut.packs.is_empty()
    }

    /// Packs as many of the sources in these slots as lie side by side, and returns their number.
    #[inline(always)]
    fn take(&mut self, first: usize, most: usize) -> usize {
        let (mut len, start) = (self.adjacent(first, most), self.cut.stretches.len());
        while self.list(first, len).is_none() {
            self.cut.stretches.truncate(start);
            if len == 1 {
                self.list_hits(first);
                break;
            }
            len /= 2;
        }
        if self.scene.search.grid.is_lonely() {
            self.thin(first, len, start);
        }
        let Cut { packs, stretches, lane_of_row, .. } = &mut *self.cut;
        let (first_lane, lane_of_row) = ((packs.len() * PACK) as u32, lane_of_row.as_mut_slice());
        for (lane, &tag) in (first_lane..).zip(&self.scene.sources.tags[first..][..len]) {
            lane_of_row[(tag & !ONLY_TARGET) as usize] = lane;
        }
        packs.push(Pack { slots: first as u32..(first + len) as u32, stretches: start as u32..stretches.len() as u32 });
        len
    }

    /// Leaves of a pack's stretches just the targets that pair with some lane, so that the function is spared the rest.
    #[inline(always)]
    fn thin(&mut self, first: usize, len: usize, start: usize) {
        let (scene, Cut { stretches, thinned, .. }) = (self.scene, &mut *self.cut);
        let tests = scene.tests(first, len, scene.rows(first, len));
        let (width, mut count) = (black_box(PACK) & PACK, 0);
        for &stretch @ Stretch { from, to, shift, is_large } in &stretches[start..] {
            grown(thinned, count as u32 + to - from, || stretch);
            let thinned = thinned.as_mut_slice();
            for (slot, (point, tag)) in (from..to).zip(scene.search.grid.in_slots(from as usize..to as usize)) {
                let radius = scene.search.within.of_target(slot as usize, is_large);
                let (mut lane, mut pairs) = (0, false);
                while lane < width {
                    pairs |= tests.meet(lane, Candidate { point, tag, radius, shift }).0;
                    lane += 1;
                }
                thinned[count] = Stretch { from: slot, to: slot + 1, ..stretch };
                count += usize::from(pairs);
            }
        }
        stretches.truncate(start);
        stretches.extend_from_slice(&thinned[..count]);
    }

    /// How many of the sources lie side by side, in one row of cells.
    #[inline(always)]
    fn adjacent(&self, first: usize, most: usize) -> usize {
        let sources = self.scene.sources;
        let start = sources.cells.of(sources.point(first));
        let is_beside = |lane: usize| {
            let cell = sources.cells.of(sources.point(first + lane));
            let is_close = cell[0].abs_diff(start[0]) <= (self.cells_per_source * (lane + 1)) as u64;
            (1..N).fold(is_close, |all, axis| all & (cell[axis] == start[axis]))
        };
        match sources.is_dense() && is_beside(most - 1) {
            true => most,
            false => (1..most).find(|&lane| !is_beside(lane)).unwrap_or(most),
        }
    }

    #[inline(always)]
    fn bounds(&self, first: usize, len: usize) -> Bounds<T, N> {
        let mut bounds = Bounds([T::default(); N], [T::default(); N]);
        for axis in 0..N {
            let lanes = in_lanes(&self.scene.sources.axes[axis], first, len);
            (bounds.0[axis], bounds.1[axis]) = (reduce(lanes, lesser), reduce(lanes, greater));
        }
        bounds
    }

    /// Lists stretches that give each target of these sources once and in order, if the grid has such.
    #[inline(always)]
    fn list(&mut self, first: usize, len: usize) -> Option<()> {
        let (scene, bounds) = (self.scene, self.bounds(first, len));
        let (within, topology) = (&scene.search.within, scene.search.topology);
        let radii = within.lanes(&scene.indices(scene.rows(first, len)));
        if let Some(ball) = within.ball(&radii) {
            self.list_usual(Reach::around(bounds, ball, topology))?;
        }
        if R::HAS_LARGE {
            self.cut.hits.clear();
            within.find_large(topology, bounds, &radii, &mut self.cut.hits);
            let shift = topology.shift(|_| 0);
            self.cut.stretches.extend(self.cut.hits.iter().map(|&from| Stretch {
                from,
                to: from + 1,
                shift,
                is_large: true,
            }));
        }
        Some(())
    }

    #[inline(always)]
    fn list_usual(&mut self, reach: Reach<T, N, S>) -> Option<()> {
        let (grid, stretches) = (&self.scene.search.grid, &mut self.cut.stretches);
        let (around, start) = (grid.cells.around(reach), stretches.len());
        if !grid.is_exact_in(around) {
            return None;
        }
        let mut list =
            |shift, from, to| stretches.push(Stretch { from: from as u32, to: to as u32, shift, is_large: false });
        if !reach.crosses_an_edge() {
            let shift = reach.topology.shift(|_| 0);
            grid.each_stretch(
                around,
                #[inline(always)]
                |from, to| list(shift, from, to),
            );
            return Some(());
        }
        let sides = reach.sides(grid.cells);
        grid.each_stretch_at(
            sides,
            #[inline(always)]
            |side, from, to| {
                let shift = reach.topology.shift(
                    #[inline(always)]
                    |axis| sides[axis].turns(side[axis]),
                );
                list(shift, from, to);
            },
        );
        let meets_itself = sides.iter().fold(false, |any, sides| any | sides.meet);
        if meets_itself || !grid.is_dense() { self.check_edges(reach, start, meets_itself) } else { Some(()) }
    }

    /// For stretches that cross an edge, in a world that is narrow or whose cells share buckets.
    #[inline(never)]
    fn check_edges(&mut self, reach: Reach<T, N, S>, start: usize, meets_itself: bool) -> Option<()> {
        let (grid, stretches) = (&self.scene.search.grid, &mut self.cut.stretches);
        let listed = &stretches[start..];
        let overlaps = |(it, a): (_, &Stretch<_>)| listed[..it].iter().any(|b| a.from < b.to && b.from < a.to);
        if !grid.is_dense() && listed.iter().enumerate().any(overlaps) {
            return None;
        } else if R::HAS_LARGE || !meets_itself {
            return Some(());
        }
        let goes_round = |axis| matches!(reach.extent(axis), [least, greatest] if greatest - least >= reach.size(axis));
        if (0..N).any(|axis| reach.crosses_on(axis) && goes_round(axis)) {
            return None;
        }
        self.cut.hits.clear();
        self.cut.hits.extend(stretches.drain(start..).flat_map(|stretch| stretch.from..stretch.to));
        self.list_slots(reach, self.cut.hits.len());
        Some(())
    }

    /// Lists just the targets of one source.
    #[cold]
    fn list_hits(&mut self, slot: usize) {
        let Scene { search, sources, run, .. } = self.scene;
        let (rows, point) = (self.scene.rows(slot, 1), sources.point(slot));
        let indices = self.scene.indices(rows);
        let left_out = left_out(search.rank_of(*run), rows[0], self.scene.is_mirrored(rows[0]));
        let source = Source { index: indices[0], point, left_out };
        let len = search.within.find(&search.grid, search.topology, source, &mut self.cut.hits);
        let ball = search.within.ball(&search.within.lanes(&indices)).or(super::Ball::new(point, 0.0));
        if let Some(ball) = ball {
            self.list_slots(Reach::around(Bounds(point, point), ball, search.topology), len);
        }
    }

    /// Lists the first hits, each with the shift that would bring it into a reach which does not go all the way round.
    fn list_slots(&mut self, reach: Reach<T, N, S>, len: usize) {
        let (search, stretches) = (self.scene.search, &mut self.cut.stretches);
        let start = stretches.len();
        for &slot in &self.cut.hits[..len] {
            let (point, is_large) = (search.grid.point(slot as usize), search.within.is_large(slot as usize));
            let shift = search.topology.shift(|axis| {
                let ([least, greatest], at) = (reach.extent(axis), point[axis].to_f64());
                i8::from(at < least) - i8::from(at > greatest)
            });
            match stretches[start..].last_mut() {
                Some(last) if (last.to, last.shift, last.is_large) == (slot, shift, is_large) => last.to += 1,
                _ => stretches.push(Stretch { from: slot, to: slot + 1, shift, is_large }),
            }
        }
    }
}

/// By halves, so that the steps need not wait for each other.
#[inline(always)]
fn reduce<T: Copy>([a, b, c, d, e, f, g, h]: [T; PACK], join: impl Fn(T, T) -> T) -> T {
    join(join(join(a, e), join(c, g)), join(join(b, f), join(d, h)))
}
