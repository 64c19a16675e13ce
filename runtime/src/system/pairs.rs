//! What pair systems need from a relation's structure.

use crate::structure::{Graph, Location, PairKey, Run, Structure, TableSet};

/// Finds the ends of one relation's pairs.
#[derive(Clone, Copy)]
pub struct PairEnds<'a> {
    pub(crate) structure: &'a Structure,
    pub(crate) graph: &'a Graph,
    pub(crate) relation: usize,
    pub(crate) sources: &'static TableSet,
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

    /// All the rows of the one table that the targets lie in.
    #[inline(always)]
    pub fn target_table(self) -> Run<'a> {
        self.structure.table(self.targets.only().expect("the targets are in one table"))
    }
}
