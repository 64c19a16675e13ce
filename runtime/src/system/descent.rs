//! `order = "targets-first"`: going down a relation's pairs from its roots.
//!
//! A game sees the pairs breadth first. If a system could tell only from the order of its commands, it goes by row, and
//! those are sorted afterwards.

use alloc::vec::Vec;

use super::{ChangedPairs, PairEnds, Queue, Requests};
use crate::storage::Bits;
use crate::structure::{Location, Order, Ordered, PairKey};

/// A pair, with the places of its source and its target.
type Step = (PairKey, Location, Location);

impl<'a> PairEnds<'a> {
    /// Every pair, in an order that the world has brought up to date.
    #[inline(always)]
    pub fn in_order(self, order: Order) -> impl Iterator<Item = Step> + use<'a> {
        let Ordered { keys, tables, rows, indices, .. } = self.structure.order(self.relation, order);
        let steps = keys.iter().zip(tables).zip(rows).zip(indices);
        steps.map(move |(((&key, &tables), &rows), &indices)| self.step(key, tables, rows, indices))
    }

    #[inline(always)]
    fn step(self, key: PairKey, tables: [crate::structure::TableId; 2], rows: [u32; 2], indices: [u32; 2]) -> Step {
        let source = Location { table: self.sources.only().unwrap_or(tables[0]), row: rows[0], index: indices[0] };
        let target = Location { table: self.targets.only().unwrap_or(tables[1]), row: rows[1], index: indices[1] };
        (key, source, target)
    }
}

/// What one system keeps for this.
#[derive(Default)]
pub struct Descent {
    /// The pairs still to visit, by position in the order.
    waiting: Bits,
    /// The position of the last one visited.
    position: usize,
    /// The pair that each command came from, and each request.
    origins: [Vec<PairKey>; 2],
}

impl Descent {
    /// Starts on the pairs that have changed.
    #[inline]
    pub fn begin(&mut self, pairs: PairEnds<'_>, order: Order, changed: &mut ChangedPairs) {
        let ordered = pairs.structure.order(pairs.relation, order);
        changed.0.drain(|key| self.add(ordered, PairKey(key as u32)));
        self.position = 0;
    }

    /// Adds the pairs that arrive at an entity, which has just changed.
    #[inline(always)]
    pub fn follow(&mut self, pairs: PairEnds<'_>, order: Order, changed: Location) {
        let ordered = pairs.structure.order(pairs.relation, order);
        pairs.graph.arriving(changed.index).for_each(|key| self.add(ordered, key));
    }

    #[inline(always)]
    fn add(&mut self, ordered: &Ordered, key: PairKey) {
        if let Some(position) = ordered.position(key) {
            self.waiting.set(position);
        }
    }

    /// The next that is waiting.
    #[inline(always)]
    pub fn next(&mut self, pairs: PairEnds<'_>, order: Order) -> Option<Step> {
        let Ordered { keys, tables, rows, indices, .. } = pairs.structure.order(pairs.relation, order);
        let at = self.waiting.take_first(self.position)?;
        self.position = at;
        Some(pairs.step(keys[at], tables[at], rows[at], indices[at]))
    }

    /// After a pair that was visited by row: how many commands and requests there now are.
    #[inline(always)]
    pub fn note(&mut self, key: PairKey, commands: usize, requests: usize) {
        if commands != self.origins[0].len() || requests != self.origins[1].len() {
            self.origins[0].resize(commands, key);
            self.origins[1].resize(requests, key);
        }
    }

    /// Whether [`sort`](Self::sort) needs the order.
    #[inline(always)]
    pub(crate) fn is_unsorted(&self) -> bool {
        self.origins.iter().any(|keys| keys.first() != keys.last())
    }

    /// Puts the commands and requests of a run in the order of their pairs.
    pub(crate) fn sort<W, P>(&self, ordered: &Ordered, queue: &mut Queue<W>, requests: &mut Requests<P>) {
        let [of_commands, of_requests] =
            self.origins.each_ref().map(|keys| keys.iter().map(|&key| ordered.position(key)));
        queue.sort_by(of_commands);
        let mut ranked = Vec::from_iter(of_requests.zip(requests.0.drain(..)));
        ranked.sort_by_key(|(rank, _)| *rank);
        requests.0.extend(ranked.into_iter().map(|(_, request)| request));
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.waiting.clear();
        self.origins.iter_mut().for_each(Vec::clear);
    }
}
