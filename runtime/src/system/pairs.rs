//! What pair systems need from a relation's structure.

use alloc::vec::Vec;

use crate::schema::{Cardinality, Relation, Schema};
use crate::structure::{Links, Location, PairKey, Slots, Structure, TableId};

impl Structure {
    /// The keys of the source's pairs in link order, or of its orphan.
    #[inline(always)]
    pub fn leaving<S: Schema, R: Relation<S>>(
        &self,
        source: Location,
    ) -> impl Iterator<Item = PairKey> + use<'_, S, R> {
        self.links::<S, R>().leaving_as(source.index, S::INFO.relation(R::KIND).cardinality == Cardinality::ManyToMany)
    }

    #[inline(always)]
    pub fn pair_targets<S: Schema, R: Relation<S>>(&self) -> PairTargets<'_> {
        PairTargets {
            links: self.links::<S, R>(),
            slots: &self.slots,
            only_table: S::INFO.relation(R::KIND).targets.only(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct PairTargets<'a> {
    links: &'a Links,
    slots: &'a Slots,
    only_table: Option<TableId>,
}

impl PairTargets<'_> {
    /// `None` for an orphan or an unused key.
    #[inline(always)]
    pub fn target(self, key: PairKey) -> Option<Location> {
        let mut at = self.slots.at(self.links.target(key)?);
        if let Some(table) = self.only_table {
            at.table = table;
        }
        Some(at)
    }

    #[inline(always)]
    pub fn source(self, key: PairKey) -> Location {
        self.slots.at(self.links.source(key))
    }
}

impl Location {
    #[inline(always)]
    pub fn index(self) -> u32 {
        self.index
    }

    /// The key of this source's pair in a to-one relation.
    #[inline(always)]
    pub fn only_pair(self) -> PairKey {
        PairKey(self.index)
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
    pub fn targets_first<S: Schema, R: Relation<S>>(&mut self, structure: &Structure) -> &[PairKey] {
        let links = structure.links::<S, R>();
        self.keys.clear();
        for at in structure.scan(S::INFO.relation(R::KIND).targets) {
            if links.leaving(at.index).all(|key| links.target(key).is_none()) {
                self.keys.extend(links.arriving(at.index));
            }
        }
        let mut next = 0;
        while let Some(&key) = self.keys.get(next) {
            let source = links.source(key);
            if self.is_last_pair(links, source) {
                self.keys.extend(links.arriving(source));
            }
            next += 1;
        }
        &self.keys
    }

    fn is_last_pair(&mut self, links: &Links, source: u32) -> bool {
        if !links.many_to_many {
            return true;
        }
        let listed = crate::structure::grown(&mut self.listed, source, 0);
        *listed = (*listed + 1) % links.by_source.count(source) as u32;
        *listed == 0
    }
}

/// The index of the entity in a row that may not exist. It cannot panic, so it costs nothing when unused.
#[inline(always)]
pub fn index_at(indices: &[u32], row: u32) -> u32 {
    if (row as usize) < indices.len() { indices[row as usize] } else { 0 }
}
