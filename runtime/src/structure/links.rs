//! The pairs of one relation, without their payloads.

use alloc::vec::Vec;

use super::grown;
use super::lists::{Items, Lists};
use super::target_rows::TargetRows;
use crate::Entity;

const UNLINKED: u32 = u32::MAX;
const ORPHANED: u32 = u32::MAX - 1;

/// Names a pair, and its payload. In a to-one relation it is the source's index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PairKey(pub(crate) u32);

/// One end of a pair, and the pair's position in that end's list.
#[derive(Clone, Copy)]
pub(crate) struct End {
    index: u32,
    position: u32,
}

const NO_END: End = End { index: UNLINKED, position: 0 };

/// Rows of one table that share a target.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub target: u32,
    pub rows: super::Run,
}

#[derive(Default)]
pub(crate) struct Links {
    pub many_to_many: bool,
    /// Pairs, not counting orphans.
    pub len: usize,
    /// By key.
    pub targets: Vec<End>,
    pub by_target: Lists,
    /// By key; many-to-many only, as are `by_source` and `free_keys`.
    pub sources: Vec<End>,
    pub by_source: Lists,
    pub free_keys: Vec<u32>,
    /// By key: the dead target of an orphan.
    pub lost: Vec<Option<Entity>>,
    /// For a grouped relation, sorted by target. They hold only while `tidy`.
    pub groups: Vec<Group>,
    /// By entity index: the position of its first group, if it has any.
    pub first_group: Vec<u32>,
    pub tidy: bool,
    pub target_rows: TargetRows,
}

impl Links {
    /// The index of the pair's target; `None` for an orphan or an unused key.
    #[inline(always)]
    pub fn target(&self, key: PairKey) -> Option<u32> {
        let targets = self.targets.as_slice();
        if (key.0 as usize) < targets.len() && targets[key.0 as usize].index < ORPHANED {
            Some(targets[key.0 as usize].index)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn source(&self, key: PairKey) -> u32 {
        self.source_as(key, self.many_to_many)
    }

    /// For a caller that knows `many_to_many` as a constant.
    #[inline(always)]
    pub fn source_as(&self, key: PairKey, many_to_many: bool) -> u32 {
        if many_to_many { self.sources[key.0 as usize].index } else { key.0 }
    }

    /// Whether the key names a pair or an orphan.
    #[inline(always)]
    pub fn is_used(&self, key: PairKey) -> bool {
        let targets = self.targets.as_slice();
        (key.0 as usize) < targets.len() && targets[key.0 as usize].index != UNLINKED
    }

    #[inline(always)]
    pub fn is_source(&self, index: u32) -> bool {
        if self.many_to_many { !self.by_source.is_empty(index) } else { self.is_used(PairKey(index)) }
    }

    /// The source's pairs in link order, or its orphan.
    #[inline(always)]
    pub fn leaving(&self, source: u32) -> Keys<'_> {
        self.leaving_as(source, self.many_to_many)
    }

    /// For a caller that knows `many_to_many` as a constant.
    #[inline(always)]
    pub fn leaving_as(&self, source: u32, many_to_many: bool) -> Keys<'_> {
        if many_to_many {
            Keys { only: None, list: self.by_source.iter(source) }
        } else {
            Keys { only: self.is_used(PairKey(source)).then_some(source), list: Items(&[]) }
        }
    }

    /// The target's pairs in link order.
    #[inline(always)]
    pub fn arriving(&self, target: u32) -> impl Iterator<Item = PairKey> + Clone + '_ {
        self.by_target.iter(target).map(PairKey)
    }

    #[inline]
    pub fn find(&self, source: u32, target: u32) -> Option<PairKey> {
        if self.many_to_many && self.by_target.raw(target).len() < self.by_source.raw(source).len() {
            self.arriving(target).find(|&key| self.source(key) == source)
        } else {
            self.leaving(source).find(|&key| self.target(key) == Some(target))
        }
    }

    /// The pair must not exist, and a to-one source must have no pair or orphan.
    #[inline(always)]
    pub fn insert(&mut self, source: u32, target: u32) -> PairKey {
        let key = if self.many_to_many { self.new_key(source) } else { source };
        let position = self.by_target.push(target, key);
        *grown(&mut self.targets, key, NO_END) = End { index: target, position };
        self.len += 1;
        self.tidy = false;
        self.target_rows.note(source);
        PairKey(key)
    }

    fn new_key(&mut self, source: u32) -> u32 {
        let key = self.free_keys.pop().unwrap_or_else(|| {
            self.sources.push(NO_END);
            self.sources.len() as u32 - 1
        });
        self.sources[key as usize] = End { index: source, position: self.by_source.push(source, key) };
        key
    }

    /// Removes a pair or an orphan.
    #[inline]
    pub fn remove(&mut self, key: PairKey) {
        let End { index, position } = core::mem::replace(&mut self.targets[key.0 as usize], NO_END);
        if index < ORPHANED {
            self.by_target.remove(index, position, |key, position| self.targets[key as usize].position = position);
            self.len -= 1;
        }
        self.tidy = false;
        self.target_rows.note(key.0);
        if self.many_to_many {
            Self::free_key(&mut self.sources, &mut self.by_source, &mut self.free_keys, key.0);
        }
    }

    fn free_key(sources: &mut [End], by_source: &mut Lists, free_keys: &mut Vec<u32>, key: u32) {
        let End { index, position } = sources[key as usize];
        by_source.remove(index, position, |key, position| sources[key as usize].position = position);
        free_keys.push(key);
    }

    /// Removes all of a target's pairs. The caller passes `many_to_many` as a constant.
    #[inline(always)]
    pub fn remove_arriving(&mut self, target: u32, many_to_many: bool) {
        let (keys, ends) = (self.by_target.iter(target), self.targets.as_mut_slice());
        if many_to_many {
            keys.clone()
                .for_each(|key| Self::free_key(&mut self.sources, &mut self.by_source, &mut self.free_keys, key));
        } else if self.target_rows.is_valid() {
            keys.clone().for_each(|source| self.target_rows.note(source));
        }
        keys.for_each(|key| ends[key as usize] = NO_END);
        let count = self.by_target.count(target);
        self.by_target.clear(target);
        self.len -= count;
        self.tidy &= count == 0;
    }

    /// Makes an orphan of a to-one source that has no pair.
    pub fn orphan(&mut self, source: u32, lost: Entity) {
        *grown(&mut self.targets, source, NO_END) = End { index: ORPHANED, position: 0 };
        *grown(&mut self.lost, source, None) = Some(lost);
    }

    /// The dead target, if the key names an orphan.
    pub fn lost_target(&self, key: PairKey) -> Option<Entity> {
        let orphaned = self.targets.get(key.0 as usize)?.index == ORPHANED;
        if orphaned { self.lost[key.0 as usize] } else { None }
    }
}

#[derive(Clone)]
pub(crate) struct Keys<'a> {
    only: Option<u32>,
    list: Items<'a>,
}

impl Iterator for Keys<'_> {
    type Item = PairKey;

    #[inline(always)]
    fn next(&mut self) -> Option<PairKey> {
        self.only.take().or_else(|| self.list.next()).map(PairKey)
    }
}
