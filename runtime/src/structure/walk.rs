//! Breadth-first walks along a relation.

use alloc::collections::{BTreeSet, VecDeque};

use super::{Links, PairKey};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Toward {
    Targets,
    Sources,
}

/// The indices of the entities that can be reached from a start, each once, nearest first and without the start.
pub(crate) struct Walk<'a> {
    links: &'a Links,
    toward: Toward,
    /// The entity whose neighbours are not queued yet.
    last: Option<u32>,
    queue: VecDeque<u32>,
    /// `None` in a tree, where no entity can be reached twice.
    seen: Option<BTreeSet<u32>>,
}

impl<'a> Walk<'a> {
    pub fn new(links: &'a Links, acyclic: bool, start: Option<u32>, toward: Toward) -> Self {
        let is_tree = acyclic && !links.many_to_many;
        let seen = (!is_tree).then(|| start.into_iter().collect());
        Self { links, toward, last: start, queue: VecDeque::new(), seen }
    }
}

impl Iterator for Walk<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let (links, last) = (self.links, self.last?);
        if self.seen.is_none() && self.toward == Toward::Targets {
            self.last = links.target(PairKey(last));
            return self.last;
        }
        let is_new = |index: &u32| self.seen.as_mut().is_none_or(|seen| seen.insert(*index));
        match self.toward {
            Toward::Targets => {
                self.queue.extend(links.leaving(last).filter_map(|key| links.target(key)).filter(is_new))
            }
            Toward::Sources => self.queue.extend(links.arriving(last).map(|key| links.source(key)).filter(is_new)),
        }
        self.last = self.queue.pop_front();
        self.last
    }
}

impl Links {
    /// Whether linking the two would close a cycle in a relation that has none.
    #[inline]
    pub(crate) fn would_cycle(&self, source: u32, target: u32) -> bool {
        !self.by_target.is_empty(source)
            && self.is_source(target)
            && Walk::new(self, true, Some(target), Toward::Targets).any(|ancestor| ancestor == source)
    }
}
