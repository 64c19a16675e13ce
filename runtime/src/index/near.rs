//! `near`: the matches within a radius, in a box, or nearest to a point.

use alloc::vec;
use core::borrow::Borrow;

use super::found::{Answer, Places};
use super::listed::Listed;
use super::nearest::find_nearest;
use super::points::Points;
use super::{Found, Indexed, Near, upkeep};
use crate::access::Matches;
use crate::space::{Ball, Bounds, Coordinate, Reach, Shape, Topology, Torus, WrappedBox, is_finite};
use crate::structure::{Location, Structure};
use crate::{NamedQuery, Query, QueryMut, ReadOnly};

#[inline(always)]
fn ball<T: Coordinate, const N: usize, S: Topology<T, N>>(
    topology: S,
    centre: [T; N],
    radius: f64,
) -> Option<Reach<T, N, S>> {
    let centre = if is_finite(centre) { topology.wrapped(centre) } else { centre };
    Ball::new(centre, radius).map(|ball| Reach::of(ball, topology))
}

#[inline(always)]
fn boxed<T: Coordinate, const N: usize, S: Topology<T, N>>(
    topology: S,
    min: [T; N],
    max: [T; N],
) -> Option<WrappedBox<T, N, S>> {
    Bounds::new(min, max).map(|bounds| WrappedBox::new(bounds, topology))
}

/// Reads the index of a query, in a world of its present size.
#[inline(always)]
fn read<Q: Indexed<Near, Key = [T; N], Topology = S>, T: Coordinate, const N: usize, S: Topology<T, N>>(
    (matches, topology): (Matches<'_, Q>, S),
    views: &Q::Views<'_>,
    read: impl FnMut(&Points<T, N, S>),
) {
    let structure = matches.structure;
    upkeep::read::<Q, Near, Points<T, N, S>, _>(structure, views, |points| points.read_in(structure, topology, read));
}

fn find<Q: Indexed<Near, Key = [T; N], Topology = S>, T: Coordinate, const N: usize, S: Topology<T, N>>(
    (matches, topology): (Matches<'_, Q>, S),
    views: &Q::Views<'_>,
    shape: Option<impl Shape<T, N>>,
) -> Answer {
    let mut places = Places::default();
    if let Some(shape) = shape {
        read((matches, topology), views, |points| points.search(shape, |index, _| places.offer(matches, index)));
    }
    places.sort();
    places.into_answer()
}

/// Entities, listed before the first is visited, since the visitor may move them.
type Entities = Listed<u32, 128>;

/// Lists the entities in a shape by their rank, which is the order that the grid keeps.
fn list<T: Coordinate, const N: usize>(
    structure: &Structure,
    points: &Points<T, N, impl Topology<T, N>>,
    shape: impl Shape<T, N>,
    entities: &mut Entities,
) {
    if points.finds_by_rank(structure, shape) {
        return points.search(shape, |index, _| entities.push(index));
    }
    let mut last = None;
    let mut is_in_order = true;
    points.search(shape, |index, point| {
        let rank = Some(points.rank(structure.at(index), point));
        is_in_order &= core::mem::replace(&mut last, rank) < rank;
        entities.push(index);
    });
    if !is_in_order {
        entities.sort_by_key(|index| points.point(index).map(|point| points.rank(structure.at(index), point)));
    }
}

/// Passes on the views and the place of each match in a shape.
#[inline(always)]
fn visit<'v, Q: Indexed<Near, Key = [T; N], Topology = S>, T: Coordinate, const N: usize, S: Topology<T, N>>(
    (matches, topology): (Matches<'_, Q>, S),
    views: &mut Q::Views<'v>,
    shape: Option<impl Shape<T, N>>,
    mut visit: impl FnMut(&mut Q::Views<'v>, Location),
) {
    let Some(shape) = shape else { return };
    let mut entities = Entities::default();
    read((matches, topology), views, |points| list(matches.structure, points, shape, &mut entities));
    for &index in entities.as_slice() {
        if let Some(at) = matches.at(index) {
            visit(views, Location { table: Q::TABLES.only().unwrap_or(at.table), ..at });
        }
    }
}

/// For a query with `near`. An entity with a coordinate that is not finite is in no answer.
impl<'a, Q: ReadOnly + Indexed<Near, Key = [T; N], Topology = S>, T: Coordinate, const N: usize, S: Topology<T, N>>
    Query<'a, Q>
{
    /// The matches that are at most this far from a point, in table order.
    #[inline]
    pub fn within(&self, centre: impl Borrow<Q::Value>, radius: impl Into<f64>) -> Found<'a, Q> {
        let ball = ball(self.topology, Q::key(centre.borrow()), radius.into());
        Found::new(self.matches, Q::copy(&self.views), find((self.matches, self.topology), &self.views, ball))
    }

    /// The matches in a box or on its border, in table order.
    #[inline]
    pub fn in_box(&self, min: impl Borrow<Q::Value>, max: impl Borrow<Q::Value>) -> Found<'a, Q> {
        let bounds = boxed(self.topology, Q::key(min.borrow()), Q::key(max.borrow()));
        Found::new(self.matches, Q::copy(&self.views), find((self.matches, self.topology), &self.views, bounds))
    }

    /// Visits what [`within`](Self::within) gives, more quickly: by cell, and in table order within a cell.
    #[inline]
    pub fn for_each_within(&self, centre: impl Borrow<Q::Value>, radius: impl Into<f64>, each: impl FnMut(Q::Row<'a>)) {
        self.for_each_in(ball(self.topology, Q::key(centre.borrow()), radius.into()), each);
    }

    /// Visits what [`in_box`](Self::in_box) gives, in the order of [`for_each_within`](Self::for_each_within).
    #[inline]
    pub fn for_each_in_box(
        &self,
        min: impl Borrow<Q::Value>,
        max: impl Borrow<Q::Value>,
        each: impl FnMut(Q::Row<'a>),
    ) {
        self.for_each_in(boxed(self.topology, Q::key(min.borrow()), Q::key(max.borrow())), each);
    }

    #[inline(always)]
    fn for_each_in(&self, shape: Option<impl Shape<T, N>>, mut each: impl FnMut(Q::Row<'a>)) {
        let matches = self.matches;
        visit((matches, self.topology), &mut Q::copy(&self.views), shape, |views, at| {
            if let Some(row) = matches.row(views, at) {
                each(row);
            }
        });
    }

    /// The match that is nearest to a point. Of several, it is the first in table order.
    #[inline]
    pub fn nearest(&self, centre: impl Borrow<Q::Value>) -> Option<Q::Row<'a>> {
        self.k_nearest(centre, 1).next()
    }

    /// Up to `k` matches, nearest first, and in table order where they are equally far.
    #[inline]
    pub fn k_nearest(&self, centre: impl Borrow<Q::Value>, k: usize) -> Found<'a, Q> {
        let answer = find_nearest(self.matches, &self.views, (Q::key(centre.borrow()), self.topology), k);
        Found::new(self.matches, Q::copy(&self.views), answer)
    }
}

/// For a query with `near`. An entity with a coordinate that is not finite is in no answer.
impl<Q: Indexed<Near, Key = [T; N], Topology = S>, T: Coordinate, const N: usize, S: Topology<T, N>> QueryMut<'_, Q> {
    /// The matches that are at most this far from a point, in table order.
    #[inline]
    pub fn within_mut(&mut self, centre: impl Borrow<Q::Value>, radius: impl Into<f64>) -> Found<'_, Q> {
        let answer = find(
            (self.matches, self.topology),
            &self.views,
            ball(self.topology, Q::key(centre.borrow()), radius.into()),
        );
        Found::new(self.matches, Q::reborrow(&mut self.views), answer)
    }

    /// The matches in a box or on its border, in table order.
    #[inline]
    pub fn in_box_mut(&mut self, min: impl Borrow<Q::Value>, max: impl Borrow<Q::Value>) -> Found<'_, Q> {
        let answer = find(
            (self.matches, self.topology),
            &self.views,
            boxed(self.topology, Q::key(min.borrow()), Q::key(max.borrow())),
        );
        Found::new(self.matches, Q::reborrow(&mut self.views), answer)
    }

    /// Visits what [`within_mut`](Self::within_mut) gives, more quickly: by cell, and in table order within a cell.
    #[inline]
    pub fn for_each_within_mut(
        &mut self,
        centre: impl Borrow<Q::Value>,
        radius: impl Into<f64>,
        each: impl FnMut(Q::Row<'_>),
    ) {
        self.for_each_in_mut(ball(self.topology, Q::key(centre.borrow()), radius.into()), each);
    }

    /// Visits what [`in_box_mut`](Self::in_box_mut) gives, in the order of
    /// [`for_each_within_mut`](Self::for_each_within_mut).
    #[inline]
    pub fn for_each_in_box_mut(
        &mut self,
        min: impl Borrow<Q::Value>,
        max: impl Borrow<Q::Value>,
        each: impl FnMut(Q::Row<'_>),
    ) {
        self.for_each_in_mut(boxed(self.topology, Q::key(min.borrow()), Q::key(max.borrow())), each);
    }

    #[inline(always)]
    fn for_each_in_mut(&mut self, shape: Option<impl Shape<T, N>>, mut each: impl FnMut(Q::Row<'_>)) {
        let matches = self.matches;
        visit((matches, self.topology), &mut self.views, shape, |views, at| {
            if let Some(row) = matches.row(&mut Q::reborrow(views), at) {
                each(row);
            }
        });
    }

    /// The match that is nearest to a point. Of several, it is the first in table order.
    #[inline]
    pub fn nearest_mut(&mut self, centre: impl Borrow<Q::Value>) -> Option<Q::Row<'_>> {
        let answer = find_nearest(self.matches, &self.views, (Q::key(centre.borrow()), self.topology), 1);
        Found::new(self.matches, Q::reborrow(&mut self.views), answer).next()
    }

    /// Up to `k` matches, nearest first, and in table order where they are equally far.
    #[inline]
    pub fn k_nearest_mut(&mut self, centre: impl Borrow<Q::Value>, k: usize) -> vec::IntoIter<Q::Row<'_>> {
        let answer = find_nearest(self.matches, &self.views, (Q::key(centre.borrow()), self.topology), k);
        Found::new(self.matches, Q::reborrow(&mut self.views), answer).rearranged()
    }
}

/// The way between two places, for a query with `wrap`.
macro_rules! offsets {
    ($query:ident: $bound:ident) => {
        impl<Q, T: Coordinate, const N: usize> $query<'_, Q>
        where
            Q: $bound + Indexed<Near, Key = [T; N], Topology = Torus<T, N>>,
        {
            /// The shortest way from one point to another, in the world that the query wraps round. It has the points'
            /// floats, or `i64` if they have integers.
            #[inline]
            pub fn offset(&self, from: impl Borrow<Q::Value>, to: impl Borrow<Q::Value>) -> [T::Offset; N] {
                let [from, to] = [from.borrow(), to.borrow()].map(|it| self.topology.wrapped(Q::key(it)));
                self.topology.offset(from, || to)
            }
        }
    };
}

offsets!(Query: ReadOnly);
offsets!(QueryMut: NamedQuery);
