//! Loading relations. Their rules are checked again, since the schema may have changed and the file may lie.
//!
//! A save lists a symmetric pair from both ends, so it also loads where the relation is no longer symmetric.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::{Loader, require, unreadable};
use crate::Entity;
use crate::Kind;
use crate::codec::{Input, bytes_of_next};
use crate::renames::Namespace;
use crate::save::document::{Pair, Pairs};
use crate::save::items::{NOWHERE, RelationItem};
use crate::save::{LoadError, Saves};
use crate::structure::{Graph, PairKey};
use crate::world::schema::{Cardinality, OnDespawn, Relation, RelationOp, Schema};

impl<S: Saves> Loader<'_, '_, S> {
    pub(super) fn read_relations(&mut self, items: &[RelationItem<S>]) -> Result<(), LoadError> {
        let names = items.iter().map(|item| item.kind.name());
        let records = self.matched(Namespace::Relation, names, &self.document.relations, |saved| &saved.payloads);
        for (item, saved) in items.iter().zip(records) {
            let (Some(saved), name) = (saved, item.kind.name()) else { continue };
            require(saved.pairs.len() as u64 == saved.payloads.count, "a relation has the wrong number of payloads")?;
            let (keys, second_halves) = self.link_all(item.kind, saved)?;
            if keys.contains(&NOWHERE) {
                self.migration.notes.dropped.insert(name.into());
            }
            let (graph, entities) = (self.structure.graph(item.kind.index()), self.is_saved.len());
            require(!has_repeats(graph, entities), "a pair is listed twice")?;
            if S::INFO.relation(item.kind).acyclic && has_cycle(graph, entities) {
                return Err(broken::<S>(item.kind, "it is acyclic, and the saved pairs form a cycle"));
            }
            let bytes = self.migration.values(name, &saved.payloads, &item.shape)?;
            let mut takers = keys.clone();
            second_halves.into_iter().for_each(|position| takers[position] = NOWHERE);
            (item.read)(&mut self.stores, &takers, &bytes).map_err(unreadable(name))?;
            self.keys[item.kind.index()] = keys;
        }
        Ok(())
    }

    /// Returns the key of each saved pair, and the positions of those that only mirror an earlier one.
    fn link_all(&mut self, relation: S::Relation, saved: &Pairs) -> Result<(Vec<u32>, Vec<usize>), LoadError> {
        let (mut keys, mut second_halves) = (Vec::new(), Vec::new());
        let (mut payloads, mut awaited) = (Input::new(&saved.payloads.bytes.0), BTreeMap::new());
        for (position, &pair) in saved.pairs.iter().enumerate() {
            if !S::INFO.relation(relation).symmetric {
                keys.push(self.link(relation, pair)?);
                continue;
            }
            let payload = bytes_of_next(&saved.payloads.shape, &mut payloads).map_err(unreadable(relation.name()))?;
            if let Some((key, first_payload)) = awaited.remove(&(pair.source, pair.target, pair.lost)) {
                if payload != first_payload {
                    self.migration.notes.dropped.insert(relation.name().into());
                }
                keys.push(key);
                second_halves.push(position);
                continue;
            }
            let key = self.link(relation, pair)?;
            let graph = self.structure.graph(relation.index());
            if let Some(mirror) = (key != NOWHERE).then(|| graph.mirror(PairKey(key))).flatten() {
                S::with_relation(relation, Join(&mut *self.stores, [PairKey(key), mirror]));
                awaited.insert((pair.target, pair.source, 0), (mirror.0, payload));
            }
            keys.push(key);
        }
        Ok((keys, second_halves))
    }

    /// Returns the pair's key, or `NOWHERE` if the schema has no place for it.
    fn link(&mut self, relation: S::Relation, Pair { source, target, lost }: Pair) -> Result<u32, LoadError> {
        let info = S::INFO.relation(relation);
        let is_saved = |index: u32| self.is_saved.get(index as usize) == Some(&true);
        require(
            is_saved(source) && (lost != 0 || is_saved(target) && source != target),
            "a pair has an impossible end",
        )?;
        let dead = (lost != 0).then(|| self.dead_handle(target, lost)).transpose()?;
        let fits = self.place_of(source).is_some_and(|at| info.sources.contains(at.table))
            && match dead {
                Some(_) => info.on_target_despawn == OnDespawn::Keep,
                None => self.place_of(target).is_some_and(|at| info.targets.contains(at.table)),
            };
        if !fits {
            return Ok(NOWHERE);
        }
        let graph = self.structure.graph(relation.index());
        if !graph.many_to_many && graph.is_used(PairKey(source)) {
            return Err(broken::<S>(relation, "a source has one target, and the save gives it several"));
        }
        if let Some(dead) = dead {
            self.structure.orphan(relation.index(), source, dead);
            return Ok(source);
        }
        if info.cardinality == Cardinality::OneToOne
            && (graph.is_target(target) || info.symmetric && graph.is_used(PairKey(target)))
        {
            return Err(broken::<S>(relation, "a target has one source, and the save gives it several"));
        }
        if info.symmetric {
            return Ok(self.structure.link_halves(relation.index(), source, target)[0].0);
        }
        Ok(self.structure.link(relation.index(), source, target).0)
    }

    fn dead_handle(&self, index: u32, generation: u32) -> Result<Entity, LoadError> {
        let entity = Entity::from_parts(index, generation);
        let is_dead =
            |entity: &Entity| (index as usize) < self.is_saved.len() && self.structure.locate(*entity).is_none();
        entity.filter(is_dead).ok_or_else(|| LoadError::corrupt("an orphan's target is not dead"))
    }
}

/// Has the halves of a symmetric pair share a payload.
struct Join<'a, Stores>(&'a mut Stores, [PairKey; 2]);

impl<S: Schema> RelationOp<S> for Join<'_, S::Stores> {
    type Output = ();

    fn apply<R: Relation<S>>(self) {
        R::payloads_mut(self.0).join(self.1);
    }
}

fn broken<S: Saves>(relation: S::Relation, cause: &str) -> LoadError {
    LoadError::Incompatible { item: relation.name().into(), cause: cause.into() }
}

fn has_repeats(graph: &Graph, entities: usize) -> bool {
    graph.many_to_many && {
        let mut last_target = vec![NOWHERE; entities];
        (0..entities as u32).any(|target| {
            let mut sources = graph.arriving(target).map(|key| graph.source(key));
            sources.any(|source| core::mem::replace(&mut last_target[source as usize], target) == target)
        })
    }
}

/// Takes away the pairs of entities that are no one's target, until only cycles could be left.
fn has_cycle(graph: &Graph, entities: usize) -> bool {
    let mut sources: Vec<_> = (0..entities as u32).map(|index| graph.source_count(index)).collect();
    let mut leaves: Vec<_> = (0..entities as u32).filter(|&index| sources[index as usize] == 0).collect();
    let mut left = graph.len();
    while let Some(leaf) = leaves.pop() {
        for target in graph.leaving(leaf).filter_map(|key| graph.target(key)) {
            left -= 1;
            sources[target as usize] -= 1;
            leaves.extend((sources[target as usize] == 0).then_some(target));
        }
    }
    left > 0
}
