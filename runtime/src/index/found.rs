//! The answer of an index: some matches, listed before the first is visited, so that writing to them is safe.

use alloc::vec::{self, Vec};
use core::ops::Range;

use super::listed::Listed;
use crate::access::Matches;
use crate::structure::Location;
use crate::{NamedQuery, ReadOnly};

const FEW: usize = 4;

/// Matches, each by its place in table order.
pub(super) type Places = Listed<u64, FEW>;

impl Places {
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
        if !self.as_slice().is_sorted_by(|a, b| a < b) {
            self.sort_by_key(|place| place);
        }
    }

    #[inline(always)]
    pub fn into_answer(self) -> Answer {
        let mut answer = Answer::default();
        let places = self.as_slice();
        if places.len() > FEW {
            return Answer { len: places.len(), few: (0, 0), many: self.into_spilled() };
        }
        places.iter().for_each(|&place| _ = answer.try_push(place));
        answer
    }
}

/// Matches, in the order that they are given out. Nothing in it is an array, so a short answer stays in registers.
#[derive(Default)]
pub(super) struct Answer {
    len: usize,
    /// The places of a short answer, as the high and the low half of one number. The last is in its lowest bits.
    few: (u128, u128),
    /// The places of a long one.
    many: Vec<u64>,
}

impl Answer {
    /// Adds a place, unless the answer would no longer be short.
    #[inline(always)]
    pub fn try_push(&mut self, place: u64) -> bool {
        let has_room = self.len < FEW;
        if has_room {
            let (high, low) = self.few;
            self.few = (high << 64 | low >> 64, low << 64 | u128::from(place));
            self.len += 1;
        }
        has_room
    }

    #[inline(always)]
    fn get(&self, position: usize) -> u64 {
        if self.len > FEW {
            return self.many[position];
        }
        let later = self.len - 1 - position;
        let half = if later < 2 { self.few.1 } else { self.few.0 };
        (if later & 1 == 0 { half } else { half >> 64 }) as u64
    }
}

/// An iterator over the matches that an index has found.
pub struct Found<'a, Q: NamedQuery> {
    matches: Matches<'a, Q>,
    views: Q::Views<'a>,
    answer: Answer,
    rest: Range<usize>,
}

impl<'a, Q: NamedQuery> Found<'a, Q> {
    /// A query that writes can give out its rows only in table order.
    #[inline(always)]
    pub(super) fn new(matches: Matches<'a, Q>, views: Q::Views<'a>, answer: Answer) -> Self {
        Self { matches, views, rest: 0..answer.len, answer }
    }

    /// So for another order, it takes them all and then sorts them.
    pub(super) fn rearranged(mut self) -> vec::IntoIter<Q::Row<'a>> {
        let mut order = Vec::from_iter(self.rest.clone());
        order.sort_unstable_by_key(|&position| self.answer.get(position));
        let mut rows = Vec::from_iter(order.iter().map(|_| None));
        order.into_iter().for_each(|position| rows[position] = self.row(position));
        Vec::from_iter(rows.into_iter().flatten()).into_iter()
    }

    #[inline(always)]
    fn row(&mut self, position: usize) -> Option<Q::Row<'a>> {
        let at = Location::in_order(self.matches.structure, self.answer.get(position));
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
