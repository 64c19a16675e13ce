//! For each source's row, the row of its target: what lets a pair loop reach a target in one step instead of three.
//!
//! It is kept for a to-one relation whose targets lie in one table, from the first run of a pair system that wants it.
//! Changes only note the entity concerned, and the next such run catches up, so moving a target with many sources stays
//! O(1).

use alloc::vec::Vec;

use super::{Graph, PairKey, Run, Structure, TableSet};
use crate::Kind;

const NO_TARGET: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct TargetRows {
    /// By source table, then row.
    rows: Vec<Vec<u32>>,
    /// The entities that have moved or been linked or unlinked since. It never outgrows its capacity.
    stale: Vec<u32>,
    /// False when `stale` does not tell the whole story.
    valid: bool,
}

impl TargetRows {
    #[inline(always)]
    pub fn note(&mut self, index: u32) {
        if self.valid {
            self.valid = self.stale.len() < self.stale.capacity();
            if self.valid {
                self.stale.push(index);
            }
        }
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.valid
    }

    pub fn invalidate(&mut self) {
        self.valid = false;
    }
}

impl<'a> Run<'a> {
    /// The row of each source's target, or `u32::MAX` if it has none.
    #[inline(always)]
    pub fn target_rows(&self, relation: impl Kind) -> &'a [u32] {
        let rows = &self.structure.relations[relation.index()].target_rows.rows;
        &rows[self.table.index()][self.start..][..self.indices.len()]
    }

    /// The index of the entity in a row that may not exist. It cannot panic, so it costs nothing when unused.
    #[inline(always)]
    pub fn index_or_zero(&self, row: u32) -> u32 {
        if (row as usize) < self.indices.len() { self.indices[row as usize] } else { 0 }
    }
}

impl Structure {
    pub(crate) fn update_target_rows(&mut self, relation: usize, sources: &TableSet) {
        let mut kept = core::mem::take(&mut self.relations[relation].target_rows);
        let (graph, count) = (self.graph(relation), self.count(sources));
        kept.rows.resize_with(sources.end(), Vec::new);
        for table in sources.iter() {
            kept.rows[table.index()].resize(self.rows(table).len(), NO_TARGET);
        }
        if !(kept.valid && self.catch_up(graph, sources, &mut kept, count)) {
            for at in self.scan(sources) {
                kept.rows[at.table.index()][at.row as usize] = self.row_of_target(graph, at.index);
            }
        }
        kept.stale.clear();
        kept.stale.reserve(count / 2 + 64);
        kept.valid = true;
        self.relations[relation].target_rows = kept;
    }

    /// Gives up, and returns false, once it has done more work than starting afresh would be.
    fn catch_up(&self, graph: &Graph, sources: &TableSet, kept: &mut TargetRows, mut budget: usize) -> bool {
        for &index in &kept.stale {
            // The slot of an entity that has died since is in no table.
            let at = self.at(index);
            if sources.contains(at.table) {
                kept.rows[at.table.index()][at.row as usize] = self.row_of_target(graph, index);
            }
            for key in graph.arriving(index) {
                let Some(left) = budget.checked_sub(1) else { return false };
                let source = self.at(key.0);
                (kept.rows[source.table.index()][source.row as usize], budget) = (at.row, left);
            }
        }
        true
    }

    #[inline(always)]
    fn row_of_target(&self, graph: &Graph, source: u32) -> u32 {
        graph.target(PairKey(source)).map_or(NO_TARGET, |target| self.at(target).row)
    }
}
