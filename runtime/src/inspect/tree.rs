//! A relation as the rows of a tree, with each target above its sources.

use alloc::vec;
use alloc::vec::Vec;

use super::Inspectable;
use crate::{Entity, Kind, World};

/// One row of a relation's tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeRow {
    /// Its entity.
    pub entity: Entity,
    /// 0 for a root.
    pub depth: usize,
    /// How many sources hang from it.
    pub sources: usize,
    /// Whether an earlier row has the entity, as in a cycle or under a second target. Its sources are listed only there.
    pub is_repeat: bool,
}

impl<S: Inspectable> World<S> {
    /// Each entity that is in the relation, followed by its sources if it `is_open`. The roots are those with no living
    /// target, and one entity of each cycle that hangs from none of them. The cost is linear in entities and pairs.
    pub fn tree_rows(&self, relation: S::Relation, is_open: impl Fn(Entity) -> bool) -> Vec<TreeRow> {
        let (structure, is_symmetric) = (&self.structure, S::INFO.relation(relation).symmetric);
        let graph = structure.graph(relation.index());
        let (mut rows, mut is_listed) = (Vec::new(), vec![false; structure.slot_count()]);
        // A stack of its own, since a chain can be as long as the world.
        let mut waiting = Vec::from_iter(self.roots(relation).into_iter().rev().map(|root| (root, None, 0)));
        while let Some((index, parent, depth)) = waiting.pop() {
            let (entity, is_repeat) =
                (structure.entity(index), core::mem::replace(&mut is_listed[index as usize], true));
            // A symmetric pair is also seen from its other end, which is the row above.
            let back = parent.filter(|_| is_symmetric);
            let sources = graph.source_count(index) - usize::from(back.is_some());
            rows.push(TreeRow { entity, depth, sources, is_repeat });
            if !is_repeat && sources > 0 && is_open(entity) {
                let first = waiting.len();
                let sources = graph.arriving(index).map(|key| graph.source(key)).filter(|&it| Some(it) != back);
                waiting.extend(sources.map(|source| (source, Some(index), depth + 1)));
                waiting[first..].reverse();
            }
        }
        rows
    }

    fn roots(&self, relation: S::Relation) -> Vec<u32> {
        let (structure, graph) = (&self.structure, self.structure.graph(relation.index()));
        let is_member = |&index: &u32| {
            structure.occupant(index).is_some() && (graph.is_target(index) || graph.leaving(index).next().is_some())
        };
        let members = Vec::from_iter((0..structure.slot_count() as u32).filter(is_member));
        let parent = |index| graph.leaving(index).find_map(|key| graph.target(key));
        let (tops, others): (Vec<u32>, Vec<u32>) = members.into_iter().partition(|&index| parent(index).is_none());

        let (mut roots, mut waiting) = (Vec::new(), Vec::new());
        let [mut is_reached, mut is_climbed] = [(); 2].map(|()| vec![false; structure.slot_count()]);
        for mut root in tops.into_iter().chain(others) {
            if is_reached[root as usize] {
                continue;
            }
            // What no root has reached hangs from a cycle, which the climb comes round.
            while !core::mem::replace(&mut is_climbed[root as usize], true) {
                root = parent(root).unwrap_or(root);
            }
            roots.push(root);
            waiting.push(root);
            while let Some(index) = waiting.pop() {
                if !core::mem::replace(&mut is_reached[index as usize], true) {
                    waiting.extend(graph.arriving(index).map(|key| graph.source(key)));
                }
            }
        }
        roots
    }
}
