//! For each source's row, the row of its target: what lets a pair loop reach a target in one step instead of three.
//!
//! It is kept for a to-one relation from the first run of a pair system that wants it.
//! Changes only note the entity concerned, and the next such run catches up, so moving a target with many sources stays
//! O(1).

use alloc::vec::Vec;

use super::{Graph, Location, PairKey, Run, Structure, TableId, TableSet};

/// In place of the row of a target.
pub(crate) const NO_TARGET: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct TargetRows {
    /// By source table, then row.
    rows: Vec<Vec<u32>>,
    /// The table of each of those targets. Empty if there is only one.
    tables: Vec<Vec<TableId>>,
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

    #[inline(always)]
    fn set(&mut self, source: Location, target: Option<Location>) {
        self.rows[source.table.index()][source.row as usize] = target.map_or(NO_TARGET, |target| target.row);
        if let Some((tables, target)) = self.tables.get_mut(source.table.index()).zip(target) {
            tables[source.row as usize] = target.table;
        }
    }
}

impl<'a> Run<'a> {
    /// The row of each source's target, or `NO_TARGET` if it has none.
    #[inline(always)]
    pub(crate) fn target_rows(&self, relation: usize) -> &'a [u32] {
        let rows = &self.structure.relations[relation].target_rows.rows;
        &rows[self.table.index()][self.start..][..self.indices.len()]
    }

    /// The table of each, if targets lie in several.
    #[inline(always)]
    pub(crate) fn target_tables(&self, relation: usize) -> &'a [TableId] {
        let tables = &self.structure.relations[relation].target_rows.tables;
        &tables[self.table.index()][self.start..][..self.indices.len()]
    }
}

impl Structure {
    /// The index of the entity in a row that may not exist. It cannot panic, so it costs nothing when unused.
    #[inline(always)]
    pub(crate) fn index_or_zero(&self, table: TableId, row: u32) -> u32 {
        self.tables.get(table.index()).and_then(|table| table.entities.get(row as usize)).map_or(0, |&index| index)
    }

    pub(crate) fn update_target_rows(&mut self, relation: usize, [sources, targets]: [&TableSet; 2]) {
        let mut kept = core::mem::take(&mut self.relations[relation].target_rows);
        let (graph, count) = (self.graph(relation), self.count(sources));
        kept.rows.resize_with(sources.end(), Vec::new);
        kept.tables.resize_with(if targets.only().is_some() { 0 } else { sources.end() }, Vec::new);
        for table in sources.iter() {
            let len = self.rows(table).len();
            kept.rows[table.index()].resize(len, NO_TARGET);
            kept.tables.get_mut(table.index()).into_iter().for_each(|tables| tables.resize(len, table));
        }
        if !(kept.valid && self.catch_up(graph, sources, &mut kept, count)) {
            for at in self.scan(sources) {
                kept.set(at, self.target_of(graph, at.index));
            }
        }
        kept.stale.clear();
        kept.stale.reserve(count / 2 + 64);
        kept.valid = true;
        self.relations[relation].target_rows = kept;
    }

    /// Gives up, and returns false, once it has done more work than starting afresh would be.
    fn catch_up(&self, graph: &Graph, sources: &TableSet, kept: &mut TargetRows, mut budget: usize) -> bool {
        for position in 0..kept.stale.len() {
            let index = kept.stale[position];
            // The slot of an entity that has died since is in no table.
            let at = self.at(index);
            if sources.contains(at.table) {
                kept.set(at, self.target_of(graph, index));
            }
            for key in graph.arriving(index) {
                let Some(left) = budget.checked_sub(1) else { return false };
                kept.set(self.at(key.0), Some(at));
                budget = left;
            }
        }
        true
    }

    #[inline(always)]
    fn target_of(&self, graph: &Graph, source: u32) -> Option<Location> {
        graph.target(PairKey(source)).map(|target| self.at(target))
    }
}
