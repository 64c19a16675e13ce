//! For each source's row, the row of its target: what lets a pair loop reach a target in one step instead of three.
//!
//! It is kept for a to-one relation whose targets lie in one table, from the first run of a pair system that wants it.
//! Changes only note the entity concerned, and the next such run catches up, so moving a target with many sources stays
//! O(1).

use alloc::vec::Vec;

use super::{Links, PairKey, Run, Structure};
use crate::schema::{Kind, Relation, RelationInfo, Schema};

const NO_TARGET: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct TargetRows {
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

impl Structure {
    /// Notes that an entity has a new row.
    #[inline(always)]
    pub(crate) fn note_new_row<S: Schema>(&mut self, archetype: S::Archetype, index: u32) {
        if const { any_keeps_rows(S::INFO.relations) } {
            for relation in S::INFO.archetype(archetype).relations {
                self.links[relation.index()].target_rows.note(index);
            }
        }
    }

    /// The row of each source's target, or a number past any row if it has none.
    #[inline(always)]
    pub fn target_rows<S: Schema, R: Relation<S>>(&self, run: Run) -> &[u32] {
        &self.links::<S, R>().target_rows.rows[run.table.index()][run.start..run.start + run.len]
    }

    /// All the rows of the one table that the relation's targets lie in.
    #[inline(always)]
    pub fn target_table<S: Schema, R: Relation<S>>(&self) -> Run {
        let table = S::INFO.relation(R::KIND).targets.only().expect("target rows are kept for a single table");
        Run { table, start: 0, len: self.rows(table).len() }
    }

    pub(crate) fn update_target_rows(&mut self, relation: usize, info: &RelationInfo) {
        let mut kept = core::mem::take(&mut self.links[relation].target_rows);
        let (links, sources) = (&self.links[relation], self.count(info.sources));
        kept.rows.resize_with(info.sources.end(), Vec::new);
        for table in info.sources.iter() {
            kept.rows[table.index()].resize(self.rows(table).len(), NO_TARGET);
        }
        if !(kept.valid && self.catch_up(links, info, &mut kept, sources)) {
            for at in self.scan(info.sources) {
                kept.rows[at.table.index()][at.row as usize] = self.row_of_target(links, at.index);
            }
        }
        kept.stale.clear();
        kept.stale.reserve(sources / 2 + 64);
        kept.valid = true;
        self.links[relation].target_rows = kept;
    }

    /// Gives up, and returns false, once it has done more work than starting afresh would be.
    fn catch_up(&self, links: &Links, info: &RelationInfo, kept: &mut TargetRows, mut budget: usize) -> bool {
        for &index in &kept.stale {
            // The slot of an entity that has died since is in no table.
            let at = self.slots.at(index);
            if info.sources.contains(at.table) {
                kept.rows[at.table.index()][at.row as usize] = self.row_of_target(links, index);
            }
            for key in links.arriving(index) {
                let Some(left) = budget.checked_sub(1) else { return false };
                let source = self.slots.at(key.0);
                (kept.rows[source.table.index()][source.row as usize], budget) = (at.row, left);
            }
        }
        true
    }

    #[inline(always)]
    fn row_of_target(&self, links: &Links, source: u32) -> u32 {
        links.target(PairKey(source)).map_or(NO_TARGET, |target| self.slots.at(target).row)
    }
}

const fn any_keeps_rows(relations: &[RelationInfo]) -> bool {
    let mut position = 0;
    while position < relations.len() && !relations[position].keeps_target_rows {
        position += 1;
    }
    position < relations.len()
}
