//! What `near` keeps: the point of each entity, by cell.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use super::chains::Chains;
use super::kd_tree::Fallback;
use super::key::hash;
use super::upkeep::{Index, Values};
use super::{Indexed, Near};
use crate::simd::vectorized;
use crate::space::{Cells, Coordinate, Grid, Shape, Window, is_finite};
use crate::storage::{Bits, Shared, ones};
use crate::structure::{Location, Structure, grown};

/// The tag of a slot whose entity has gone or moved.
const GONE: u32 = u32::MAX;

/// A grid as of the last rebuild, which is quick to search, and the points that have changed since.
pub(super) struct Points<T, const N: usize> {
    /// Its tags are entities, and those of one cell are in order.
    grid: Grid<T, N>,
    /// By entity. An entry counts only if its slot's tag agrees.
    slots: Vec<u32>,
    gone: usize,
    moved: Chains<[T; N]>,
    /// For `nearest`, where the grid is of little help.
    pub fallback: Shared<Fallback<T, N>>,
    /// Whether the last search that asked was served by the tree, so that the next should ask at once.
    pub had_tree: AtomicBool,
    /// The size of a crowd that `nearest` has met among the moved points, which [`Self::cost`] does not count.
    pub moved_crowd: AtomicUsize,
    /// What a rebuild sorts with.
    unsorted: Vec<([T; N], u32)>,
    by_entity: Vec<([T; N], u32)>,
    present: Bits,
}

impl<T, const N: usize> Default for Points<T, N> {
    fn default() -> Self {
        Self {
            grid: Grid::default(),
            slots: Vec::new(),
            gone: 0,
            moved: Chains::default(),
            fallback: Shared::default(),
            had_tree: AtomicBool::new(false),
            moved_crowd: AtomicUsize::new(0),
            unsorted: Vec::new(),
            by_entity: Vec::new(),
            present: Bits::default(),
        }
    }
}

impl<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize> Index<Q, Near> for Points<T, N> {
    fn prefers_rebuild(&self, changes: usize) -> bool {
        (changes + self.gone.max(self.moved.len())) * 6 > self.grid.len()
    }

    fn rebuild(&mut self, values: &mut Values<'_, Q, Near>) {
        self.unsorted.clear();
        values.each_backwards(|value, at| {
            if is_finite(Q::key(value)) {
                self.unsorted.push((Q::key(value), at.index));
            }
        });
        self.build(Cells::new(Q::CELL));
    }

    fn put(&mut self, structure: &Structure, index: u32, entry: Option<(&Q::Value, Location)>) {
        let entry = entry.map(|(value, at)| (Q::key(value), at)).filter(|&(point, _)| is_finite(point));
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

impl<T: Coordinate, const N: usize> Points<T, N> {
    fn build(&mut self, cells: Cells) {
        self.by_entity.clear();
        if self.unsorted.is_sorted_by(|a, b| a.1 > b.1) {
            self.by_entity.extend(self.unsorted.iter().rev());
        } else {
            for (position, &(_, index)) in (0..).zip(&self.unsorted) {
                *grown(&mut self.slots, index, || 0) = position;
                self.present.set(index as usize);
            }
            self.present.drain(|index| self.by_entity.push(self.unsorted[self.slots[index] as usize]));
        }
        self.grid.build(cells, &self.by_entity);
        for (&(_, index), &slot) in self.by_entity.iter().zip(&self.grid.slots) {
            *grown(&mut self.slots, index, || 0) = slot;
        }
        self.moved.clear();
        self.gone = 0;
        self.fallback.get_mut().forget();
        *self.moved_crowd.get_mut() = 0;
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

    /// The cells around a shape, unless it is quicker to test every point.
    #[inline(always)]
    fn window(&self, shape: impl Shape<T, N>) -> Option<Window<N>> {
        Some(self.grid.cells.around(shape)).filter(|window| window.is_worth_more_than(self.grid.len()))
    }

    /// About how many points a search would test. `None` if that is all of them.
    #[inline]
    pub fn cost(&self, shape: impl Shape<T, N>) -> Option<usize> {
        let window = self.window(shape)?;
        let mut cost = 0;
        self.grid.each_stretch(window, |from, to| cost += to - from + 4 + self.moved.len().min(window.width()));
        Some(cost)
    }

    /// A point's place in the order of cells, and of entities within a cell.
    #[inline(always)]
    pub fn rank(&self, index: u32, point: [T; N]) -> ([i64; N], u32) {
        let mut cell = self.grid.cells.of(point);
        cell.reverse();
        (cell, index)
    }

    /// Whether a search is sure to give each entity once, and by rising rank.
    #[inline(always)]
    pub fn finds_by_rank(&self, shape: impl Shape<T, N>) -> bool {
        self.moved.len() == 0 && self.grid.cells.around(shape).is_small()
    }

    /// Passes on each entity in the shape, with its point, at least once.
    #[inline(always)]
    pub fn search(&self, shape: impl Shape<T, N>, mut found: impl FnMut(u32, [T; N])) {
        let grid = &self.grid;
        vectorized(
            #[inline(always)]
            |_| {
                grid.search(self.window(shape), shape, is_present, |first, bits, _| {
                    ones(bits.into()).for_each(|offset| found(grid.tags[first + offset], grid.point(first + offset)));
                });
            },
        );
        if self.moved.len() == 0 {
            return;
        }
        let window = grid.cells.around(shape);
        let mut test = |&point: &[T; N], index| {
            if shape.contains(point) {
                found(index, point);
            }
        };
        if self.moved.len() < 16 || !window.is_worth_more_than(self.moved.len()) {
            return self.moved.each(test);
        }
        window.each_row(|mut cell| {
            for _ in 0..window.width() {
                self.moved.each_with(hash(&cell) as u32, &mut test);
                cell[0] += 1;
            }
        });
    }
}

#[inline(always)]
fn is_present(tag: u32) -> bool {
    tag != GONE
}
