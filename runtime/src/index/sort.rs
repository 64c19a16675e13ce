//! `sort`: the matches in order of their values, and ranges of that.

use alloc::collections::{BTreeSet, VecDeque};
use alloc::vec::{self, Vec};
use core::ops::{Bound, RangeBounds};

use super::found::Places;
use super::upkeep::{self, Index, Values};
use super::{Found, Indexed, Sort};
use crate::access::Matches;
use crate::structure::{Location, SparseSet, Structure};
use crate::{Query, QueryMut, ReadOnly};

/// A key, and its entity.
type Entry<K> = (K, u32);

struct Tree<K> {
    entries: BTreeSet<Entry<K>>,
    members: SparseSet,
    /// By member.
    keys: Vec<K>,
}

impl<K> Default for Tree<K> {
    fn default() -> Self {
        Self { entries: BTreeSet::new(), members: SparseSet::default(), keys: Vec::new() }
    }
}

impl<Q: Indexed<Sort, Key = K>, K: Ord + Clone + Send + Sync + 'static> Index<Q, Sort> for Tree<K> {
    fn prefers_rebuild(&self, changes: usize) -> bool {
        changes * 6 > self.keys.len()
    }

    fn rebuild(&mut self, values: &mut Values<'_, Q, Sort>) {
        self.members.clear();
        self.keys.clear();
        values.each_backwards(|value, at| {
            self.members.insert(at.index);
            self.keys.push(Q::key(value));
        });
        self.entries = self.keys.iter().cloned().zip(self.members.entities().iter().copied()).rev().collect();
    }

    fn put(&mut self, _: &Structure, index: u32, entry: Option<(&Q::Value, Location)>) {
        let key = entry.map(|(value, _)| Q::key(value));
        if self.members.row(index).map(|member| &self.keys[member]) == key.as_ref() {
            return;
        }
        if let Some((member, _)) = self.members.swap_remove(index) {
            self.entries.remove(&(self.keys.swap_remove(member), index));
        }
        if let Some(key) = key {
            self.members.insert(index);
            self.keys.push(key.clone());
            self.entries.insert((key, index));
        }
    }
}

/// The entries that are yet to be taken.
struct Cursor<K> {
    /// The front and the back, or `None` once they have met.
    bounds: Option<[Bound<Entry<K>>; 2]>,
}

#[derive(Clone, Copy)]
enum End {
    Front,
    Back,
}

impl<K: Ord + Clone + Send + Sync + 'static> Cursor<K> {
    fn new<Q: Indexed<Sort, Key = K>>(range: impl RangeBounds<Q::Value>) -> Self {
        let bound = |bound: Bound<&Q::Value>, [included, excluded]: [u32; 2]| match bound {
            Bound::Included(value) => Bound::Included((Q::key(value), included)),
            Bound::Excluded(value) => Bound::Excluded((Q::key(value), excluded)),
            Bound::Unbounded => Bound::Unbounded,
        };
        Self { bounds: Some([bound(range.start_bound(), [0, u32::MAX]), bound(range.end_bound(), [u32::MAX, 0])]) }
    }

    /// Passes on the matches among the next `count` entries.
    fn take<Q: Indexed<Sort, Key = K>>(
        &mut self,
        (matches, views): (Matches<'_, Q>, &Q::Views<'_>),
        (end, count): (End, usize),
        mut keep: impl FnMut(Location),
    ) {
        use Bound::{Excluded, Included};
        let mut bounds = match self.bounds.take() {
            None => return,
            // `range` would panic.
            Some([Included(front) | Excluded(front), Included(back) | Excluded(back)]) if front > back => return,
            Some([Excluded(front), Excluded(back)]) if front == back => return,
            Some(bounds) => bounds,
        };
        let last = upkeep::read::<Q, Sort, Tree<K>, _>(matches.structure, views, |tree| {
            let entries = tree.entries.range((bounds[0].as_ref(), bounds[1].as_ref()));
            let offer = |entry: &&Entry<K>| matches.at(entry.1).into_iter().for_each(&mut keep);
            match end {
                End::Front => entries.inspect(offer).nth(count - 1).cloned(),
                End::Back => entries.rev().inspect(offer).nth(count - 1).cloned(),
            }
        });
        if let Some(last) = last {
            bounds[end as usize] = Excluded(last);
            self.bounds = Some(bounds);
        }
    }
}

/// An iterator over matches in the order of their values. It costs what is taken from it.
pub struct Sorted<'a, Q: ReadOnly + Indexed<Sort>> {
    matches: Matches<'a, Q>,
    views: Q::Views<'a>,
    cursor: Cursor<Q::Key>,
    /// What has been fetched from each end, outermost first.
    fetched: [VecDeque<Location>; 2],
    batch: usize,
}

impl<'a, Q: ReadOnly + Indexed<Sort, Key: Ord + Clone>> Sorted<'a, Q> {
    #[inline(always)]
    fn next_at(&mut self, end: End) -> Option<Q::Row<'a>> {
        let at = self.fetched[end as usize].pop_front().or_else(|| self.fetch(end))?;
        self.matches.row(&mut self.views, at)
    }

    #[inline(never)]
    fn fetch(&mut self, end: End) -> Option<Location> {
        let fetched = &mut self.fetched[end as usize];
        while fetched.is_empty() && self.cursor.bounds.is_some() {
            self.batch = (self.batch * 4).min(1024);
            self.cursor.take((self.matches, &self.views), (end, self.batch), |at| fetched.push_back(at));
        }
        fetched.pop_front().or_else(|| self.fetched[1 - end as usize].pop_back())
    }
}

impl<'a, Q: ReadOnly + Indexed<Sort, Key: Ord + Clone>> Iterator for Sorted<'a, Q> {
    type Item = Q::Row<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Q::Row<'a>> {
        self.next_at(End::Front)
    }
}

impl<Q: ReadOnly + Indexed<Sort, Key: Ord + Clone>> DoubleEndedIterator for Sorted<'_, Q> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.next_at(End::Back)
    }
}

/// For a query with `sort`.
impl<'a, Q: ReadOnly + Indexed<Sort, Key: Ord + Clone>> Query<'a, Q> {
    /// Each match, from the least value up. Equal values go by the index of their handles.
    pub fn sorted(&self) -> Sorted<'a, Q> {
        self.range(..)
    }

    /// The part of [`sorted`](Self::sorted) whose values are in a range.
    pub fn range(&self, range: impl RangeBounds<Q::Value>) -> Sorted<'a, Q> {
        let (views, cursor) = (Q::copy(&self.views), Cursor::new::<Q>(range));
        Sorted { matches: self.matches, views, cursor, fetched: Default::default(), batch: 1 }
    }
}

/// For a query with `sort`.
impl<Q: Indexed<Sort, Key: Ord + Clone>> QueryMut<'_, Q> {
    /// Each match, from the least value up. Equal values go by the index of their handles.
    pub fn sorted_mut(&mut self) -> vec::IntoIter<Q::Row<'_>> {
        self.range_mut(..)
    }

    /// The part of [`sorted_mut`](Self::sorted_mut) whose values are in a range.
    pub fn range_mut(&mut self, range: impl RangeBounds<Q::Value>) -> vec::IntoIter<Q::Row<'_>> {
        let (mut cursor, mut places) = (Cursor::new::<Q>(range), Places::default());
        cursor.take((self.matches, &self.views), (End::Front, usize::MAX), |at| places.push(at.order()));
        let answer = places.into_answer();
        Found::new(self.matches, Q::reborrow(&mut self.views), answer).rearranged()
    }
}
