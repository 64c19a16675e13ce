//! Changing a relation's graph, and telling what is derived from it.

use super::groups::Groups;
use super::target_rows::TargetRows;
use super::{Graph, Ordered, PairKey, Structure};
use crate::Entity;

#[derive(Default)]
pub(super) struct RelationIndex {
    pub graph: Graph,
    pub groups: Groups,
    pub target_rows: TargetRows,
    /// By [`Order`](super::Order).
    pub orders: [Ordered; 2],
}

impl From<Graph> for RelationIndex {
    fn from(graph: Graph) -> Self {
        Self { graph, ..Self::default() }
    }
}

impl RelationIndex {
    #[inline(always)]
    fn note_relinked(&mut self, source: u32) {
        self.groups.invalidate();
        self.target_rows.note(source);
        self.forget_orders();
    }

    #[inline(always)]
    pub fn note_moved(&mut self, index: u32) {
        self.target_rows.note(index);
        let is_kept = self.orders[0].valid || self.orders[1].valid;
        if is_kept && (self.graph.is_target(index) || self.graph.leaving(index).next().is_some()) {
            self.forget_orders();
        }
    }

    pub fn note_all_moved(&mut self) {
        self.target_rows.invalidate();
        self.forget_orders();
    }

    #[inline(always)]
    fn forget_orders(&mut self) {
        (self.orders[0].valid, self.orders[1].valid) = (false, false);
    }
}

impl Structure {
    #[inline(always)]
    pub(crate) fn graph(&self, relation: usize) -> &Graph {
        &self.relations[relation].graph
    }

    pub(crate) fn set_graph(&mut self, relation: usize, graph: Graph) {
        self.relations[relation] = graph.into();
    }

    pub(crate) fn copy_relation(&mut self, relation: usize, from: &Self) {
        let (to, from) = (&mut self.relations[relation], &from.relations[relation]);
        to.graph.copy_from(&from.graph);
        to.groups.copy_from(&from.groups);
    }

    #[inline(always)]
    pub(crate) fn link(&mut self, relation: usize, source: u32, target: u32) -> PairKey {
        self.version += 1;
        let relation = &mut self.relations[relation];
        relation.note_relinked(source);
        relation.graph.insert(source, target)
    }

    #[inline(always)]
    pub(crate) fn unlink(&mut self, relation: usize, key: PairKey) {
        self.version += 1;
        let relation = &mut self.relations[relation];
        relation.note_relinked(key.0);
        relation.graph.remove(key);
    }

    /// Links both halves of a symmetric pair.
    #[inline]
    pub(crate) fn link_halves(&mut self, relation: usize, source: u32, target: u32) -> [PairKey; 2] {
        self.version += 1;
        let relation = &mut self.relations[relation];
        relation.note_relinked(source);
        relation.note_relinked(target);
        relation.graph.insert_halves(source, target)
    }

    /// Unlinks both halves of a symmetric pair, or an orphan.
    #[inline]
    pub(crate) fn unlink_halves(&mut self, relation: usize, key: PairKey) {
        let Some(mirror) = self.graph(relation).mirror(key) else { return self.unlink(relation, key) };
        // The last key to be freed is the first to be used again, and that must be the even one.
        self.unlink(relation, PairKey(key.0.max(mirror.0)));
        self.unlink(relation, PairKey(key.0.min(mirror.0)));
    }

    #[inline(always)]
    pub(crate) fn unlink_arriving(&mut self, relation: usize, target: u32) {
        self.version += 1;
        let relation = &mut self.relations[relation];
        if relation.graph.is_target(target) {
            relation.forget_orders();
            let RelationIndex { graph, groups, target_rows, .. } = relation;
            groups.invalidate();
            if target_rows.is_valid() {
                graph.arriving(target).for_each(|key| target_rows.note(key.0));
            }
            graph.remove_arriving(target);
        }
    }

    pub(crate) fn orphan(&mut self, relation: usize, source: u32, lost: Entity) {
        self.relations[relation].graph.orphan(source, lost);
    }
}
