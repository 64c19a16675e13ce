//! The pairs of one relation, as a directed graph. A symmetric pair is two of them, its *halves*, one from each end.

use alloc::vec::Vec;

use super::grown;
use super::lists::{Items, Lists};
use crate::Entity;

const UNLINKED: u32 = u32::MAX;
const ORPHANED: u32 = u32::MAX - 1;

/// Names a pair, and its payload. In a to-one relation it is the source's index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PairKey(pub u32);

/// One end of a pair, and the pair's position in that end's list.
#[derive(Clone, Copy)]
struct End {
    index: u32,
    position: u32,
}

const NO_END: End = End { index: UNLINKED, position: 0 };

#[derive(Default)]
pub(crate) struct Graph {
    pub many_to_many: bool,
    /// Pairs, not counting orphans.
    len: usize,
    /// By key.
    targets: Vec<End>,
    by_target: Lists,
    /// By key; many-to-many only, as are `by_source` and `free_keys`.
    sources: Vec<End>,
    by_source: Lists,
    free_keys: Vec<u32>,
    /// By key: the dead target of an orphan.
    lost: Vec<Option<Entity>>,
}

impl Graph {
    pub fn new(many_to_many: bool) -> Self {
        Self { many_to_many, ..Self::default() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The key of every pair and orphan.
    pub fn keys(&self) -> impl Iterator<Item = PairKey> {
        (0..self.targets.len() as u32).map(PairKey).filter(|&key| self.is_used(key))
    }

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

    /// The source's pairs in link order, or its orphan.
    #[inline(always)]
    pub fn leaving(&self, source: u32) -> Items<'_> {
        self.leaving_as(source, self.many_to_many)
    }

    /// For a caller that knows `many_to_many` as a constant.
    #[inline(always)]
    pub fn leaving_as(&self, source: u32, many_to_many: bool) -> Items<'_> {
        if many_to_many { self.by_source.iter(source) } else { Items::only(self.is_used(PairKey(source)), source) }
    }

    /// The target's pairs in link order.
    #[inline(always)]
    pub fn arriving(&self, target: u32) -> Items<'_> {
        self.by_target.iter(target)
    }

    /// Adds the key of each pair that points at one of the targets.
    pub fn list_arriving(&self, targets: &[u32], keys: &mut Vec<u32>) {
        self.by_target.list_all(targets, keys);
    }

    #[inline(always)]
    pub fn is_target(&self, index: u32) -> bool {
        !self.by_target.is_empty(index)
    }

    #[inline]
    pub fn source_count(&self, target: u32) -> usize {
        self.by_target.count(target)
    }

    /// For a many-to-many relation.
    #[inline]
    pub fn target_count(&self, source: u32) -> usize {
        self.by_source.count(source)
    }

    #[inline]
    pub fn find(&self, source: u32, target: u32) -> Option<PairKey> {
        if self.many_to_many && self.source_count(target) < self.target_count(source) {
            self.arriving(target).find(|&key| self.source(key) == source)
        } else {
            self.leaving(source).find(|&key| self.target(key) == Some(target))
        }
    }

    /// The dead target, if the key names an orphan.
    pub fn lost_target(&self, key: PairKey) -> Option<Entity> {
        let orphaned = self.targets.get(key.0 as usize)?.index == ORPHANED;
        if orphaned { self.lost[key.0 as usize] } else { None }
    }

    /// The pair must not exist, and a to-one source must have no pair or orphan.
    #[inline(always)]
    pub fn insert(&mut self, source: u32, target: u32) -> PairKey {
        let key = if self.many_to_many { self.new_key(source) } else { source };
        let position = self.by_target.push(target, key);
        *grown(&mut self.targets, key, || NO_END) = End { index: target, position };
        self.len += 1;
        PairKey(key)
    }

    /// Inserts both halves of a symmetric pair. In a many-to-many relation their keys differ only in the lowest bit.
    #[inline]
    pub fn insert_halves(&mut self, source: u32, target: u32) -> [PairKey; 2] {
        [self.insert(source, target), self.insert(target, source)]
    }

    /// The other half of a symmetric pair; `None` for an orphan.
    #[inline(always)]
    pub fn mirror(&self, key: PairKey) -> Option<PairKey> {
        if self.many_to_many { Some(PairKey(key.0 ^ 1)) } else { self.target(key).map(PairKey) }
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
        if self.many_to_many {
            Self::free_key(&mut self.sources, &mut self.by_source, &mut self.free_keys, key);
        }
    }

    fn free_key(sources: &mut [End], by_source: &mut Lists, free_keys: &mut Vec<u32>, key: PairKey) {
        let End { index, position } = sources[key.0 as usize];
        by_source.remove(index, position, |key, position| sources[key as usize].position = position);
        free_keys.push(key.0);
    }

    /// Removes all of a target's pairs.
    #[inline(always)]
    pub fn remove_arriving(&mut self, target: u32) {
        let (keys, ends) = (self.by_target.iter(target), self.targets.as_mut_slice());
        if self.many_to_many {
            let Self { sources, by_source, free_keys, .. } = self;
            keys.clone().for_each(|key| Self::free_key(sources, by_source, free_keys, key));
        }
        keys.for_each(|key| ends[key.0 as usize] = NO_END);
        self.len -= self.by_target.count(target);
        self.by_target.clear(target);
    }

    /// Makes an orphan of a to-one source that has no pair.
    pub fn orphan(&mut self, source: u32, lost: Entity) {
        *grown(&mut self.targets, source, || NO_END) = End { index: ORPHANED, position: 0 };
        *grown(&mut self.lost, source, || None) = Some(lost);
    }

    pub fn copy_from(&mut self, from: &Self) {
        let Self { many_to_many: _, len, targets, by_target, sources, by_source, free_keys, lost } = from;
        self.len = *len;
        self.targets.clone_from(targets);
        self.by_target.copy_from(by_target);
        self.sources.clone_from(sources);
        self.by_source.copy_from(by_source);
        self.free_keys.clone_from(free_keys);
        self.lost.clone_from(lost);
    }
}
