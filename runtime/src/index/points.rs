//! What `near` keeps: the point of each entity, by cell.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use super::chains::Chains;
use super::kd_tree::{Fallback, ROWS_TO_A_POINT};
use super::key::hash;
use super::upkeep::{Index, Values};
use super::{Indexed, Near};
use crate::lock::Shared;
use crate::simd::vectorized;
use crate::space::{Cells, Coordinate, Grid, Shape, Topology, is_finite};
use crate::storage::ones;
use crate::structure::{Location, Structure, grown};

/// The tag of a slot whose entity has gone or moved.
const GONE: u32 = u32::MAX;

/// A grid as of the last rebuild, which is quick to search, and the points that have changed since. All are wrapped.
pub(super) struct Points<T, const N: usize, S> {
    pub topology: S,
    /// Its tags are entities.
    grid: Grid<T, N>,
    /// The version of the structure in which those of each cell are in table order.
    version: u64,
    /// By entity. An entry counts only if its slot's tag agrees.
    slots: Vec<u32>,
    gone: usize,
    /// How many the last rebuild passed over, since they were not finite.
    passed_over: usize,
    moved: Chains<[T; N]>,
    /// For `nearest`, where the grid is of little help.
    pub fallback: Shared<Fallback<T, N>>,
    /// Whether the last search that asked was served by the tree, so that the next should ask at once.
    pub had_tree: AtomicBool,
    /// The size of a crowd that `nearest` has met among the moved points, which [`Self::cost`] does not count.
    pub moved_crowd: AtomicUsize,
    /// By entity, in a world that wraps: its point as the game has it.
    unwrapped: Vec<[T; N]>,
    /// The same points in a world of another size. A change of size leaves no mark, so a search has to find it out.
    resized: Shared<Option<Box<Self>>>,
    /// What a rebuild sorts: points, and their entities.
    listed: (Vec<[T; N]>, Vec<u32>),
}

impl<T, const N: usize, S: Default> Default for Points<T, N, S> {
    fn default() -> Self {
        let (topology, grid, version, slots, gone, passed_over, moved) = Default::default();
        let (fallback, had_tree, moved_crowd, unwrapped, resized, listed) = Default::default();
        Self {
            topology,
            grid,
            version,
            slots,
            gone,
            passed_over,
            moved,
            fallback,
            had_tree,
            moved_crowd,
            unwrapped,
            resized,
            listed,
        }
    }
}

impl<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize, S: Topology<T, N>> Index<Q, Near>
    for Points<T, N, S>
{
    fn prefers_rebuild(&self, changes: usize) -> bool {
        (changes + self.gone.max(self.moved.len())) * 6 > self.grid.len() + self.passed_over / ROWS_TO_A_POINT
            || S::WRAPS && self.resized.read(Option::is_some)
    }

    fn rebuild(&mut self, values: &mut Values<'_, Q, Near>) {
        if let Some(resized) = self.resized.get_mut().take() {
            self.topology = resized.topology;
        }
        let (points, entities) = &mut self.listed;
        points.clear();
        entities.clear();
        let (mut later, mut is_in_order) = (u64::MAX, true);
        values.each_backwards(|value, at| {
            if is_finite(Q::key(value)) {
                is_in_order &= at.order() < core::mem::replace(&mut later, at.order());
                points.push(Q::key(value));
                entities.push(at.index);
            }
        });
        points.reverse();
        entities.reverse();
        self.passed_over = values.len() - entities.len();
        // Rounded as a pair system's `within` is, so that the two have the same cells and can share a sorting.
        self.build(values.structure, Cells::new(T::radius(Q::CELL).1), is_in_order);
    }

    fn put(&mut self, structure: &Structure, index: u32, entry: Option<(&Q::Value, Location)>) {
        let entry = entry.map(|(value, at)| (Q::key(value), at)).filter(|&(point, _)| is_finite(point));
        if let Some((point, _)) = entry.filter(|_| S::WRAPS) {
            *grown(&mut self.unwrapped, index, || point) = point;
        }
        let entry = entry.map(|(point, at)| (self.topology.wrapped(point), at));
        if let Some(tree) = self.fallback.get_mut().tree_at(structure.version) {
            tree.put(index, entry.filter(|&(_, at)| Q::TABLES.contains(at.table) && Q::matches(structure, at)));
        }
        let point = entry.map(|(point, _)| point);
        match self.slot(index) {
            Some(slot) if point == Some(self.grid.point(slot)) => return,
            Some(slot) => {
                self.grid.tags[slot] = GONE;
                self.gone += 1;
            }
            None => self.moved.remove(index),
        }
        if let Some(point) = point {
            self.moved.insert(hash(&self.grid.cells.of(point)) as u32, point, index);
        }
    }
}

impl<T: Coordinate, const N: usize, S: Topology<T, N>> Points<T, N, S> {
    fn build(&mut self, structure: &Structure, cells: Cells, is_in_order: bool) {
        let (points, entities) = &mut self.listed;
        if !is_in_order {
            let mut entries = Vec::from_iter(points.drain(..).zip(entities.drain(..)));
            entries.sort_unstable_by_key(|&(_, index)| structure.at(index).order());
            (*points, *entities) = entries.into_iter().unzip();
        }
        if S::WRAPS {
            entities.iter().zip(&*points).for_each(|(&index, &it)| *grown(&mut self.unwrapped, index, || it) = it);
            self.topology.wrap_all(points);
        }
        self.grid.build(structure, cells, points, |position| entities[position as usize]);
        for (slot, &index) in (0..).zip(&self.grid.tags[..entities.len()]) {
            *grown(&mut self.slots, index, || 0) = slot;
        }
        self.version = structure.version;
        self.moved.clear();
        self.gone = 0;
        self.fallback.get_mut().forget();
        *self.moved_crowd.get_mut() = 0;
    }

    /// Reads these points as they lie in a world of some size.
    #[inline(always)]
    pub fn read_in<X>(&self, structure: &Structure, topology: S, mut read: impl FnMut(&Self) -> X) -> X {
        if !S::WRAPS || topology == self.topology {
            return read(self);
        }
        loop {
            let fitting =
                |resized: &Option<Box<Self>>| resized.as_deref().filter(|it| it.topology == topology).map(&mut read);
            if let Some(answer) = self.resized.read(fitting) {
                return answer;
            }
            self.resize(structure, topology);
        }
    }

    #[cold]
    fn resize(&self, structure: &Structure, topology: S) {
        let mut resized = Box::new(Self { topology, ..Self::default() });
        let (points, entities) = &mut resized.listed;
        entities.extend(self.grid.tags[..self.grid.len()].iter().filter(|&&tag| is_present(tag)));
        self.moved.each(|_, index| entities.push(index));
        points.extend(entities.iter().map(|&index| self.unwrapped[index as usize]));
        resized.build(structure, self.grid.cells, false);
        self.resized.write(|kept| *kept = Some(resized));
    }

    /// At least the number of points.
    pub fn len(&self) -> usize {
        self.grid.len() + self.moved.len()
    }

    #[inline(always)]
    fn slot(&self, index: u32) -> Option<usize> {
        let slot = *self.slots.get(index as usize)? as usize;
        (slot < self.grid.len() && self.grid.tags[slot] == index).then_some(slot)
    }

    #[inline]
    pub fn point(&self, index: u32) -> Option<[T; N]> {
        self.slot(index).map(|slot| self.grid.point(slot)).or_else(|| self.moved.get(index).copied())
    }

    /// About how many points a search would test. `None` if that is all of them.
    #[inline]
    pub fn cost(&self, shape: impl Shape<T, N>) -> Option<usize> {
        let (grid, mut cost) = (&self.grid, 0);
        grid.cells.around(shape).is_worth_more_than(grid.len()).then(|| {
            shape.each_window(grid.cells, |window| {
                grid.each_stretch(window, |from, to| cost += to - from + 4 + self.moved.len().min(window.width()));
            });
            cost
        })
    }

    /// A point's place in the order of cells, and in table order within a cell.
    #[inline(always)]
    pub fn rank(&self, at: Location, point: [T; N]) -> ([i64; N], u64) {
        (self.grid.cells.rank_of(point), at.order())
    }

    /// Whether a search is sure to give each entity once, and by rising rank.
    #[inline(always)]
    pub fn finds_by_rank(&self, structure: &Structure, shape: impl Shape<T, N>) -> bool {
        let is_unchanged = self.moved.len() == 0 && self.version == structure.version;
        is_unchanged && (self.grid.is_dense() || self.grid.cells.around(shape).is_small() && !shape.crosses_an_edge())
    }

    /// Passes on each entity in the shape, with its point, at least once.
    #[inline(always)]
    pub fn search(&self, shape: impl Shape<T, N>, mut found: impl FnMut(u32, [T; N])) {
        let (grid, around) = (&self.grid, self.grid.cells.around(shape));
        let mut search = |window| {
            vectorized(
                #[inline(always)]
                |_| {
                    grid.search(window, shape, is_present, |first, bits, _| {
                        ones(bits.into()).for_each(|it| found(grid.tags[first + it], grid.point(first + it)));
                    });
                },
            );
        };
        match around.is_worth_more_than(grid.len()) {
            true if shape.crosses_an_edge() => shape.each_window(grid.cells, |window| search(Some(window))),
            is_worth => search(is_worth.then_some(around)),
        }
        if self.moved.len() == 0 {
            return;
        }
        let mut test = |&point: &[T; N], index| {
            if shape.contains(point) {
                found(index, point);
            }
        };
        if self.moved.len() < 16 || !around.is_worth_more_than(self.moved.len()) {
            return self.moved.each(test);
        }
        shape.each_window(grid.cells, |window| {
            window.each_row(|mut cell| {
                for _ in 0..window.width() {
                    self.moved.each_with(hash(&cell) as u32, &mut test);
                    cell[0] += 1;
                }
            });
        });
    }
}

#[inline(always)]
fn is_present(tag: u32) -> bool {
    tag != GONE
}
