//! The pairs that dying entities had, for despawn observers.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::schema::{Relation, Schema, Unlinked};
use crate::storage::{Payloads, RemovedPair};
use crate::structure::{Location, Structure, TableSet};
use crate::{Entity, Handle};

/// Copies of the pairs of `R` that one despawn has reached, by the index of each end. An entity that dies in its
/// cascade has lost some of them by then.
pub struct FormerPairs<S: Schema, R: Relation<S>>(BTreeMap<u32, Vec<Unlinked<S, R>>>);

impl<S: Schema, R: Relation<S>> Default for FormerPairs<S, R> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<S: Schema, R: Relation<S> + Clone> FormerPairs<S, R> {
    /// Copies the pairs of an entity that is about to die, for each end that is in one of the `observed` tables.
    pub fn note(&mut self, payloads: &Payloads<S, R>, structure: &Structure, at: Location, observed: &TableSet) {
        let graph = structure.graph_of::<S, R>();
        for key in graph.leaving(at.index).chain(graph.arriving(at.index)) {
            let (source, target) = (graph.source(key), graph.target(key));
            let handle = target.map(|target| structure.entity(target)).or(graph.lost_target(key));
            let Some((handle, payload)) = handle.zip(payloads.get(key)) else { continue };
            // Each end of a symmetric pair gets the half that leaves it.
            let ends = [source].into_iter().chain(target.filter(|_| !R::SYMMETRIC));
            for end in ends.filter(|&end| observed.contains(structure.at(end).table)) {
                let pairs = self.0.entry(end).or_default();
                // An orphan has its pair already, if the target died in this despawn.
                if target.is_some() || !pairs.iter().any(|pair| Into::<Entity>::into(pair.target) == handle) {
                    let (source, target) = (Handle::assume(structure.entity(source)), Handle::assume(handle));
                    pairs.push(RemovedPair { source, target, payload: payload.clone() });
                }
            }
        }
    }

    /// The former pairs of one entity.
    pub fn of(&self, entity: Entity) -> &[Unlinked<S, R>] {
        self.0.get(&entity.index).map_or(&[], Vec::as_slice)
    }

    /// Drops them all.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
