//! What pair systems need from a relation's structure.

use alloc::vec::Vec;

use crate::structure::{Graph, Location, PairKey, Run, Structure, TableSet, grown};

/// Finds the ends of one relation's pairs.
#[derive(Clone, Copy)]
pub struct PairEnds<'a> {
    pub(crate) structure: &'a Structure,
    pub(crate) graph: &'a Graph,
    pub(crate) targets: &'static TableSet,
}

impl<'a> PairEnds<'a> {
    /// The keys of a source's pairs in link order, in a many-to-many relation.
    #[inline(always)]
    pub fn leaving(self, source: Location) -> impl Iterator<Item = PairKey> + use<'a> {
        self.graph.leaving_as(source.index, true)
    }

    /// `None` for an orphan or an unused key.
    #[inline(always)]
    pub fn target(self, key: PairKey) -> Option<Location> {
        let mut at = self.structure.at(self.graph.target(key)?);
        if let Some(table) = self.targets.only() {
            at.table = table;
        }
        Some(at)
    }

    /// The key must name a pair.
    #[inline(always)]
    pub fn source(self, key: PairKey) -> Location {
        self.structure.at(self.graph.source(key))
    }

    /// All the rows of the one table that the targets lie in.
    #[inline(always)]
    pub fn target_table(self) -> Run<'a> {
        self.structure.table(self.targets.only().expect("target rows are kept for a single table"))
    }
}

/// Space to sort an acyclic relation's pairs in.
#[derive(Default)]
pub struct PairOrder {
    keys: Vec<PairKey>,
    /// By entity index: how many of its pairs are listed so far. All zero between uses.
    listed: Vec<u32>,
}

impl PairOrder {
    /// Every pair, after all the pairs that leave its target: roots in table order, then breadth first.
    pub fn targets_first(&mut self, PairEnds { structure, graph, targets }: PairEnds<'_>) -> &[PairKey] {
        self.keys.clear();
        for at in structure.scan(targets) {
            if graph.leaving(at.index).all(|key| graph.target(key).is_none()) {
                self.keys.extend(graph.arriving(at.index));
            }
        }
        let mut next = 0;
        while let Some(&key) = self.keys.get(next) {
            let source = graph.source(key);
            if !graph.many_to_many || self.is_last_pair(graph, source) {
                self.keys.extend(graph.arriving(source));
            }
            next += 1;
        }
        &self.keys
    }

    fn is_last_pair(&mut self, graph: &Graph, source: u32) -> bool {
        let listed = grown(&mut self.listed, source, || 0);
        *listed = (*listed + 1) % graph.target_count(source) as u32;
        *listed == 0
    }
}
