//! `order = "targets-first"`: going down a relation's pairs from its roots.
//!
//! A game sees the pairs breadth first. If a system could tell only from the order of its commands, it goes by row, and
//! those are sorted afterwards.

use alloc::vec::Vec;

use super::{ChangedPairs, PairEnds};
use crate::copy::prefetch;
use crate::storage::Bits;
use crate::structure::{Branch, Graph, Location, Order, Ordered, PairKey, Subtrees, TableId};

const AHEAD: usize = 12;

/// A pair, with the places of its source and its target.
type Step = (PairKey, Location, Location);

impl<'a> PairEnds<'a> {
    /// Every pair, in an order that the world has brought up to date.
    #[inline(always)]
    pub fn in_order(self, order: Order) -> impl Iterator<Item = Step> + use<'a> {
        let Ordered { keys, tables, rows, indices, .. } = self.structure.order(self.relation, order);
        let (keys, len) = (keys.as_slice(), keys.len());
        let (tables, rows, indices) = (&tables[..len], &rows[..len], &indices[..len]);
        (0..len).map(move |at| self.step(keys[at], tables[at], rows[at], indices[at]))
    }

    #[inline(always)]
    fn step(self, key: PairKey, tables: [TableId; 2], rows: [u32; 2], indices: [u32; 2]) -> Step {
        let source = Location { table: self.sources.only().unwrap_or(tables[0]), row: rows[0], index: indices[0] };
        let target = Location { table: self.targets.only().unwrap_or(tables[1]), row: rows[1], index: indices[1] };
        (key, source, target)
    }
}

/// Space in which a system with watches finds the pairs that it may have to visit.
#[derive(Default)]
pub struct Descent {
    keys: Vec<PairKey>,
    /// The sources of some of `keys` that are targets too; later, the positions in `listed`.
    scratch: Vec<u32>,
    /// By key.
    reached: Bits,
    /// By position in the order.
    listed: Bits,
    steps: Vec<Step>,
}

impl Descent {
    /// The pairs that have changed, in order. With `and_below`, also all those that a change could spread to.
    ///
    /// Listing them first, in short loops, overlaps the cache misses of many pairs, here and in the system's loop.
    /// Each comes with one that is some way ahead of it, to prefetch.
    #[inline]
    pub fn list(
        &mut self,
        pairs: PairEnds<'_>,
        order: Order,
        changed: &ChangedPairs,
        and_below: bool,
    ) -> impl Iterator<Item = (Step, Step)> + use<'_> {
        self.keys.clear();
        changed.0.iter().for_each(|key| self.keys.push(PairKey(key as u32)));
        self.steps.clear();
        let ordered = pairs.structure.order(pairs.relation, order);
        match ordered.subtrees().filter(|_| and_below) {
            Some(subtrees) => self.list_subtrees(pairs, subtrees),
            None => {
                if and_below {
                    self.spread(pairs.graph);
                }
                self.sort(|key| ordered.position(key));
                let Ordered { keys, tables, rows, indices, .. } = ordered;
                let positions = self.scratch.iter().map(|&position| position as usize);
                self.steps.extend(positions.map(|at| pairs.step(keys[at], tables[at], rows[at], indices[at])));
            }
        }
        let steps = self.steps.as_slice();
        (0..steps.len()).map(|at| (steps[at], steps[(at + AHEAD).min(steps.len() - 1)]))
    }

    /// Leaves the positions of the keys in `scratch`, in rising order.
    #[inline(always)]
    fn sort(&mut self, position: impl Fn(PairKey) -> Option<usize>) {
        self.keys.iter().filter_map(|&key| position(key)).for_each(|position| self.listed.set(position));
        self.scratch.clear();
        self.listed.drain(|position| self.scratch.push(position as u32));
    }

    #[inline]
    fn list_subtrees(&mut self, pairs: PairEnds<'_>, subtrees: &Subtrees) {
        self.sort(|key| subtrees.position(key));
        let (branches, mut listed) = (subtrees.branches.as_slice(), 0);
        self.scratch.iter().for_each(|&top| prefetch(branches.as_ptr().wrapping_add(top as usize).cast()));
        for top in self.scratch.iter().map(|&top| top as usize) {
            if top >= listed {
                listed = branches[top].end as usize;
                let step =
                    |&Branch { tables, rows, indices, .. }: &_| pairs.step(PairKey(indices[0]), tables, rows, indices);
                self.steps.extend(branches[top..listed].iter().map(step));
            }
        }
    }

    fn spread(&mut self, graph: &Graph) {
        self.keys.iter().for_each(|key| self.reached.set(key.0 as usize));
        let mut done = 0;
        while done < self.keys.len() {
            // Without a branch, which could not be predicted.
            let mut count = 0;
            self.scratch.resize(self.keys.len() - done, 0);
            for source in self.keys[done..].iter().map(|&key| graph.source(key)) {
                self.scratch[count] = source;
                count += usize::from(graph.is_target(source));
            }
            done = self.keys.len();
            self.scratch[..count].iter().flat_map(|&parent| graph.arriving(parent)).for_each(|key| {
                if !self.reached.get(key.0 as usize) {
                    self.reached.set(key.0 as usize);
                    self.keys.push(key);
                }
            });
        }
        self.reached.clear();
    }
}
