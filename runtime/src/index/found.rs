//! The answer of an index: some matches, listed before the first is visited, so that writing to them is safe.

use alloc::vec::{self, Vec};
use core::ops::Range;

use crate::access::Matches;
use crate::structure::Location;
use crate::{NamedQuery, ReadOnly};

const INLINE: usize = 4;

/// Matches, each by its place in table order. A few need no allocation.
#[derive(Default)]
pub(super) struct Places {
    len: usize,
    few: [u64; INLINE],
    many: Vec<u64>,
}

impl Places {
    #[inline(always)]
    pub fn push(&mut self, place: u64) {
        match self.few.get_mut(self.len) {
            Some(free) => *free = place,
            None if self.len == INLINE => self.spill(place),
            None => self.many.push(place),
        }
        self.len += 1;
    }

    #[inline(never)]
    fn spill(&mut self, place: u64) {
        self.many.reserve(64);
        self.many.extend(self.few.into_iter().chain([place]));
    }

    /// Adds an entity that the index has, if it matches.
    #[inline(always)]
    pub fn offer<Q: NamedQuery>(&mut self, matches: Matches<'_, Q>, index: u32) {
        if let Some(at) = matches.at(index) {
            self.push(at.order());
        }
    }

    /// Puts them in table order, each once.
    #[inline(always)]
    pub fn sort(&mut self) {
        if self.len > 1 {
            self.sort_several();
        }
    }

    #[inline(never)]
    fn sort_several(&mut self) {
        let places = if self.many.is_empty() { &mut self.few[..self.len] } else { self.many.as_mut_slice() };
        places.sort_unstable();
        self.len = 1;
        for position in 1..places.len() {
            places[self.len] = places[position];
            self.len += usize::from(places[position] != places[self.len - 1]);
        }
    }

    #[inline(always)]
    fn get(&self, position: usize) -> u64 {
        if self.many.is_empty() { self.few[position % INLINE] } else { self.many[position] }
    }
}

/// An iterator over the matches that an index has found.
pub struct Found<'a, Q: NamedQuery> {
    matches: Matches<'a, Q>,
    views: Q::Views<'a>,
    places: Places,
    rest: Range<usize>,
}

impl<'a, Q: NamedQuery> Found<'a, Q> {
    /// A query that writes can give out its rows only in table order.
    #[inline(always)]
    pub(super) fn new(matches: Matches<'a, Q>, views: Q::Views<'a>, places: Places) -> Self {
        Self { matches, views, rest: 0..places.len, places }
    }

    /// So for another order, it takes them all and then sorts them.
    pub(super) fn rearranged(mut self) -> vec::IntoIter<Q::Row<'a>> {
        let mut order = Vec::from_iter(self.rest.clone());
        order.sort_unstable_by_key(|&position| self.places.get(position));
        let mut rows = Vec::from_iter(order.iter().map(|_| None));
        order.into_iter().for_each(|position| rows[position] = self.row(position));
        Vec::from_iter(rows.into_iter().flatten()).into_iter()
    }

    #[inline(always)]
    fn row(&mut self, position: usize) -> Option<Q::Row<'a>> {
        let at = Location::in_order(self.matches.structure, self.places.get(position));
        self.matches.row(&mut self.views, Location { table: Q::TABLES.only().unwrap_or(at.table), ..at })
    }
}

impl<'a, Q: NamedQuery> Iterator for Found<'a, Q> {
    type Item = Q::Row<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Q::Row<'a>> {
        let position = self.rest.next()?;
        self.row(position)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl<Q: NamedQuery> ExactSizeIterator for Found<'_, Q> {}

impl<Q: ReadOnly> DoubleEndedIterator for Found<'_, Q> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let position = self.rest.next_back()?;
        self.row(position)
    }
}
