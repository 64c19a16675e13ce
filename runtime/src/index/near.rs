//! `near`: the matches within a radius, in a box, or nearest to a point.

use alloc::collections::BTreeSet;
use alloc::vec::{self, Vec};
use core::borrow::Borrow;

use super::chains::Chains;
use super::found::Places;
use super::key::hash;
use super::upkeep::{self, Index};
use super::{Found, Indexed, Near};
use crate::access::Matches;
use crate::simd::vectorized;
use crate::space::{Ball, Bounds, Cells, Coordinate, Grid, Shape, is_finite};
use crate::storage::ones;
use crate::structure::{Location, grown};
use crate::{Query, QueryMut, ReadOnly};

/// The tag of a slot whose entity has gone or moved.
const GONE: u32 = u32::MAX;

/// A grid as of the last rebuild, which is quick to search, and the points that have changed since.
struct Points<T, const N: usize> {
    /// Its tags are entities.
    grid: Grid<T, N>,
    /// By entity. An entry counts only if its slot's tag agrees.
    slots: Vec<u32>,
    gone: usize,
    moved: Chains<[T; N]>,
    unsorted: Vec<([T; N], u32)>,
}

impl<T, const N: usize> Default for Points<T, N> {
    fn default() -> Self {
        Self { grid: Grid::default(), slots: Vec::new(), gone: 0, moved: Chains::default(), unsorted: Vec::new() }
    }
}

impl<T: Coordinate, const N: usize> Index<[T; N]> for Points<T, N> {
    fn prefers_rebuild(&self, changes: usize) -> bool {
        (changes + self.gone.max(self.moved.len())) * 6 > self.grid.len()
    }

    fn rebuild(&mut self, cell: f64, entries: impl Iterator<Item = ([T; N], Location)>) {
        self.unsorted.clear();
        entries.filter(|(point, _)| is_finite(*point)).for_each(|(point, at)| self.unsorted.push((point, at.index)));
        self.grid.build(Cells::new(cell), &self.unsorted);
        for (&(_, index), &slot) in self.unsorted.iter().zip(&self.grid.slots) {
            *grown(&mut self.slots, index, || 0) = slot;
        }
        self.moved.clear();
        self.gone = 0;
    }

    fn put(&mut self, index: u32, entry: Option<([T; N], Location)>) {
        let point = entry.map(|(point, _)| point);
        match self.slots.get(index as usize).map(|&slot| slot as usize) {
            Some(slot) if slot < self.grid.len() && self.grid.tags[slot] == index => {
                if point == Some(self.grid.point(slot)) {
                    return;
                }
                self.grid.tags[slot] = GONE;
                self.gone += 1;
            }
            _ => self.moved.remove(index),
        }
        if let Some(point) = point.filter(|&point| is_finite(point)) {
            self.moved.insert(hash(&self.grid.cells.of(point)) as u32, point, index);
        }
    }
}

impl<T: Coordinate, const N: usize> Points<T, N> {
    /// Passes on each entity in the shape, with its point, at least once.
    #[inline(always)]
    fn search(&self, shape: impl Shape<T, N>, mut found: impl FnMut(u32, [T; N])) {
        let (grid, window) = (&self.grid, self.grid.cells.around(shape));
        vectorized(
            #[inline(always)]
            |_| {
                let window = window.is_worth_more_than(grid.len()).then_some(window);
                grid.search(window, shape, is_present, |first, bits, _| {
                    ones(bits.into()).for_each(|offset| found(grid.tags[first + offset], grid.point(first + offset)));
                });
            },
        );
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

fn find<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize>(
    matches: Matches<'_, Q>,
    views: &Q::Views<'_>,
    shape: Option<impl Shape<T, N>>,
) -> Places {
    let mut places = Places::default();
    if let Some(shape) = shape {
        upkeep::read::<Q, Near, Points<T, N>, _>(matches.structure, views, |points| {
            points.search(shape, |index, _| places.offer(matches, index));
        });
    }
    places.sort();
    places
}

/// Searches ever wider balls, until the last of the nearest lies so far inside that rounding has hidden none.
fn find_nearest<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize>(
    matches: Matches<'_, Q>,
    views: &Q::Views<'_>,
    centre: [T; N],
    count: usize,
) -> Places {
    let (mut nearest, mut length) = (BTreeSet::new(), Q::CELL);
    upkeep::read::<Q, Near, Points<T, N>, _>(matches.structure, views, |points| {
        while let Some(ball) = Ball::new(centre, length).filter(|_| count > 0) {
            if length.is_finite() && !points.grid.cells.around(ball).is_worth_more_than(points.grid.len()) {
                length = f64::INFINITY;
                continue;
            }
            let inner = Ball::new(centre, ball.length * 0.99);
            points.search(ball, |index, point| {
                let distance = T::distance(centre, point);
                let is_beyond = nearest.len() == count && nearest.last().is_some_and(|(last, _, _)| *last < distance);
                if !is_beyond && let Some(at) = matches.at(index) {
                    nearest.insert((distance, at.order(), inner.is_some_and(|inner| inner.contains(point))));
                    if nearest.len() > count {
                        nearest.pop_last();
                    }
                }
            });
            if length.is_infinite() || nearest.len() == count && nearest.last().is_some_and(|last| last.2) {
                return;
            }
            nearest.clear();
            length *= 2.0;
        }
    });
    let mut places = Places::default();
    nearest.into_iter().for_each(|(_, place, _)| places.push(place));
    places
}

/// For a query with `near`. An entity with a coordinate that is not finite is in no answer.
impl<'a, Q: ReadOnly + Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize> Query<'a, Q> {
    /// The matches that are at most this far from a point, in table order.
    #[inline]
    pub fn within(&self, centre: impl Borrow<Q::Value>, radius: impl Into<f64>) -> Found<'a, Q> {
        let ball = Ball::new(Q::key(centre.borrow()), radius.into());
        Found::new(self.matches, Q::copy(&self.views), find(self.matches, &self.views, ball))
    }

    /// The matches in a box or on its border, in table order.
    #[inline]
    pub fn in_box(&self, min: impl Borrow<Q::Value>, max: impl Borrow<Q::Value>) -> Found<'a, Q> {
        let bounds = Bounds::new(Q::key(min.borrow()), Q::key(max.borrow()));
        Found::new(self.matches, Q::copy(&self.views), find(self.matches, &self.views, bounds))
    }

    /// The match that is nearest to a point. Of several, it is the first in table order.
    #[inline]
    pub fn nearest(&self, centre: impl Borrow<Q::Value>) -> Option<Q::Row<'a>> {
        self.k_nearest(centre, 1).next()
    }

    /// Up to `k` matches, nearest first, and in table order where they are equally far.
    #[inline]
    pub fn k_nearest(&self, centre: impl Borrow<Q::Value>, k: usize) -> Found<'a, Q> {
        let places = find_nearest(self.matches, &self.views, Q::key(centre.borrow()), k);
        Found::new(self.matches, Q::copy(&self.views), places)
    }
}

/// For a query with `near`. An entity with a coordinate that is not finite is in no answer.
impl<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize> QueryMut<'_, Q> {
    /// The matches that are at most this far from a point, in table order.
    #[inline]
    pub fn within_mut(&mut self, centre: impl Borrow<Q::Value>, radius: impl Into<f64>) -> Found<'_, Q> {
        let places = find(self.matches, &self.views, Ball::new(Q::key(centre.borrow()), radius.into()));
        Found::new(self.matches, Q::reborrow(&mut self.views), places)
    }

    /// The matches in a box or on its border, in table order.
    #[inline]
    pub fn in_box_mut(&mut self, min: impl Borrow<Q::Value>, max: impl Borrow<Q::Value>) -> Found<'_, Q> {
        let places = find(self.matches, &self.views, Bounds::new(Q::key(min.borrow()), Q::key(max.borrow())));
        Found::new(self.matches, Q::reborrow(&mut self.views), places)
    }

    /// The match that is nearest to a point. Of several, it is the first in table order.
    #[inline]
    pub fn nearest_mut(&mut self, centre: impl Borrow<Q::Value>) -> Option<Q::Row<'_>> {
        let places = find_nearest(self.matches, &self.views, Q::key(centre.borrow()), 1);
        Found::new(self.matches, Q::reborrow(&mut self.views), places).next()
    }

    /// Up to `k` matches, nearest first, and in table order where they are equally far.
    #[inline]
    pub fn k_nearest_mut(&mut self, centre: impl Borrow<Q::Value>, k: usize) -> vec::IntoIter<Q::Row<'_>> {
        let places = find_nearest(self.matches, &self.views, Q::key(centre.borrow()), k);
        Found::new(self.matches, Q::reborrow(&mut self.views), places).rearranged()
    }
}
