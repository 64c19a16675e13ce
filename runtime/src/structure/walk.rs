//! Breadth-first walks along a relation.

use alloc::collections::{BTreeSet, VecDeque};

use super::{Graph, Items};

/// A tree of this depth is checked for a cycle without allocating.
const SHALLOW: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Toward {
    Targets,
    Sources,
}

/// The entities that can be reached from a start, each once, nearest first and without the start.
pub(crate) struct Walk<'a> {
    graph: &'a Graph,
    toward: Toward,
    /// The pairs of the entity that is being left.
    pairs: Items<'a>,
    /// The entities whose pairs come next.
    queue: VecDeque<u32>,
    /// `None` in a tree, where no entity can be reached twice.
    seen: Option<BTreeSet<u32>>,
}

impl<'a> Walk<'a> {
    pub fn new(graph: &'a Graph, acyclic: bool, start: Option<u32>, toward: Toward) -> Self {
        let seen = (!acyclic || graph.many_to_many).then(|| start.into_iter().collect());
        let pairs = start.map(|start| graph.pairs_of(start, toward)).unwrap_or_default();
        Self { graph, toward, pairs, queue: VecDeque::new(), seen }
    }
}

impl Iterator for Walk<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let Self { graph, toward, .. } = *self;
        loop {
            let Some(key) = self.pairs.next() else {
                self.pairs = graph.pairs_of(self.queue.pop_front()?, toward);
                continue;
            };
            let reached = if toward == Toward::Sources { Some(graph.source(key)) } else { graph.target(key) };
            if let Some(index) = reached.filter(|&index| self.seen.as_mut().is_none_or(|seen| seen.insert(index))) {
                match toward {
                    Toward::Targets if !graph.many_to_many => self.pairs = graph.leaving(index),
                    _ => self.queue.push_back(index),
                }
                return Some(index);
            }
        }
    }
}

impl Graph {
    fn pairs_of(&self, index: u32, toward: Toward) -> Items<'_> {
        if toward == Toward::Targets { self.leaving(index) } else { self.arriving(index) }
    }

    /// Whether linking the two would close a cycle in a relation that has none.
    #[inline]
    pub(crate) fn would_cycle(&self, source: u32, target: u32) -> bool {
        self.is_target(source) && self.leaving(target).next().is_some() && self.is_above(source, target)
    }

    /// Either walk alone finds a path, so taking turns costs only the shorter of the two.
    fn is_above(&self, source: u32, target: u32) -> bool {
        if self.find(source, target).is_some() {
            return false;
        }
        let mut down = Walk::new(self, true, Some(source), Toward::Sources);
        let head_start = if self.many_to_many { 0 } else { SHALLOW };
        for (steps, ancestor) in Walk::new(self, true, Some(target), Toward::Targets).enumerate() {
            if ancestor == source {
                return true;
            }
            match (steps >= head_start).then(|| down.next()) {
                Some(None) => return false,
                Some(Some(descendant)) if descendant == target => return true,
                _ => {}
            }
        }
        false
    }
}
