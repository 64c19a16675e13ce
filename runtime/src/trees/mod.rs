//! Cloning and transferring entities, with the pairs and handles among them.

mod finding;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

pub use finding::FindsHandles;
pub(crate) use finding::map_handles;

use crate::handles::{HandleMap, MapHandles};
use crate::structure::link_order::link_order_among;
use crate::structure::{PairKey, Structure};
use crate::world::NewLink;
use crate::world::schema::{Relation, RelationOp, Schema};
use crate::{Entity, Error, Holder, Kind, Reason, World};

impl<S: FindsHandles> World<S> {
    /// [Clones](Self::clone_batch) an entity with its descendants in `R`, which are its sources, theirs and so on.
    /// Returns its copy.
    ///
    /// # Errors
    /// As for `clone_batch`.
    pub fn clone_tree<R: Relation<S>>(&mut self, root: impl Into<Entity>) -> Result<Entity, Error> {
        Ok(self.clone_batch(self.tree::<R>(root.into()))?[0])
    }

    /// [Transfers](Self::transfer_batch) an entity with its descendants in `R`, and returns its handle there.
    ///
    /// # Errors
    /// As for `transfer_batch`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn transfer_tree<R: Relation<S>>(
        &mut self,
        root: impl Into<Entity>,
        other: &mut Self,
    ) -> Result<Entity, Error> {
        Ok(self.transfer_batch(self.tree::<R>(root.into()), other)?[0])
    }

    /// Spawns copies of these entities, and returns them in the same order. One that comes twice is copied once.
    ///
    /// The pairs among them are copied, in every relation, and those with other entities are not. A handle to one of
    /// them, in a component or payload, comes to name its copy. A game that calls this does not build if a type of its
    /// own could hide a handle: see [`MapHandles`].
    ///
    /// # Errors
    /// If one is dead, or a component or payload is not `Clone`.
    pub fn clone_batch(&mut self, entities: impl IntoIterator<Item: Into<Entity>>) -> Result<Vec<Entity>, Error> {
        let batch = Batch::new(entities, self, Reason::Cloned);
        let holders = batch.members.iter().map(|&entity| self.to_holder(entity)).collect::<Result<_, _>>()?;
        let links = batch.links(self)?;
        Ok(batch.add(holders, links, self))
    }

    /// [Transfers](Self::transfer_batch) one entity, without its pairs, and returns its handle there.
    ///
    /// # Errors
    /// As for `transfer_batch`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn transfer(&mut self, entity: impl Into<Entity>, other: &mut Self) -> Result<Entity, Error> {
        Ok(self.transfer_batch([entity.into()], other)?[0])
    }

    /// Takes these entities out of this world and adds them to another, and returns their handles there.
    ///
    /// Pairs and handles among them go along, as in [`clone_batch`](Self::clone_batch). A handle to an entity that
    /// stays behind becomes one that is never alive. For the other pairs, and for observers, each is despawned here.
    ///
    /// # Errors
    /// If one is dead, or a log of removals needs a copy of a component or payload that is not `Clone`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn transfer_batch(
        &mut self,
        entities: impl IntoIterator<Item: Into<Entity>>,
        other: &mut Self,
    ) -> Result<Vec<Entity>, Error> {
        let batch = Batch::new(entities, other, Reason::Transferred);
        batch.members.iter().try_for_each(|&entity| self.check_take(entity))?;
        let links = batch.links(self)?;
        Ok(batch.add(self.take_together(&batch.members), links, other))
    }

    fn tree<R: Relation<S>>(&self, root: Entity) -> Vec<Entity> {
        core::iter::once(root).chain(self.relation::<R>().descendants(root).map(Into::into)).collect()
    }
}

struct Batch {
    given: Vec<Entity>,
    /// The entities, once each.
    members: Vec<Entity>,
    /// The handle that each is about to get.
    copies: BTreeMap<Entity, Entity>,
    /// `Cloned` or `Transferred`.
    reason: Reason,
}

impl Batch {
    fn new<S: FindsHandles>(entities: impl IntoIterator<Item: Into<Entity>>, to: &World<S>, reason: Reason) -> Self {
        S::refuse_hidden_handles::<Self>();
        let given = Vec::from_iter(entities.into_iter().map(Into::into));
        let (mut members, mut copies, upcoming) = (Vec::new(), BTreeMap::new(), to.upcoming(given.len()));
        for &entity in &given {
            copies.entry(entity).or_insert_with(|| {
                members.push(entity);
                upcoming[members.len() - 1]
            });
        }
        Self { given, members, copies, reason }
    }

    fn translate(&self, entity: Entity) -> Entity {
        match self.copies.get(&entity) {
            Some(&copy) => copy,
            None if self.reason == Reason::Cloned => entity,
            // No entity has so high an index, and two keys of a map stay two.
            None => Entity { index: entity.index | 1 << 31, ..entity },
        }
    }

    /// The members must be alive.
    fn pairs<S: Schema>(&self, structure: &Structure, relation: S::Relation) -> Vec<PairKey> {
        let (graph, is_member) =
            (structure.graph(relation.index()), |index| self.copies.contains_key(&structure.entity(index)));
        let is_among = |&key: &PairKey| is_member(graph.source(key)) && graph.target(key).is_some_and(is_member);
        let mut keys = link_order_among(graph, self.members.iter().map(|entity| entity.index), is_among);
        if S::INFO.relation(relation).symmetric {
            // Linking the first half of a pair makes the second.
            let mut seen = BTreeSet::new();
            keys.retain(|&key| graph.mirror(key).is_some_and(|mirror| seen.insert(key.0.min(mirror.0))));
        }
        keys
    }

    /// After an error no payload has been taken.
    fn links<S: FindsHandles>(&self, world: &mut World<S>) -> Result<Vec<NewLink<S>>, Error> {
        let pairs = Vec::from_iter(S::Relation::ALL.iter().map(|&it| (it, self.pairs::<S>(&world.structure, it))));
        for (relation, _) in pairs.iter().filter(|(_, keys)| !keys.is_empty()) {
            S::with_relation(*relation, CheckPayload(self.reason))?;
        }
        let links =
            pairs.into_iter().flat_map(|(relation, keys)| S::with_relation(relation, Relink(self, world, keys)));
        Ok(links.collect())
    }

    fn add<S: FindsHandles>(&self, holders: Vec<Holder<S>>, links: Vec<NewLink<S>>, to: &mut World<S>) -> Vec<Entity> {
        let members = holders.into_iter().map(|mut holder| {
            holder.map_handles(&mut HandleMap::new(&mut |entity, _| self.translate(entity)));
            let archetype = holder.archetype().expect("the holder of an entity names its archetype");
            (holder, archetype)
        });
        to.add_together(members.collect(), links, self.reason);
        self.given.iter().map(|entity| self.copies[entity]).collect()
    }
}

/// A payload that is not `Clone` can only be moved, and then no log can have it.
struct CheckPayload(Reason);

impl<S: Schema> RelationOp<S> for CheckPayload {
    type Output = Result<(), Error>;

    fn apply<R: Relation<S>>(self) -> Self::Output {
        let can_go = R::ABILITIES.clone.is_some() || self.0 == Reason::Transferred && R::REMOVALS.is_none();
        if can_go { Ok(()) } else { Err(Error::NotClone { component: R::KIND.name() }) }
    }
}

/// Makes the links between the copies of these pairs' ends.
struct Relink<'a, S: Schema>(&'a Batch, &'a mut World<S>, Vec<PairKey>);

impl<S: FindsHandles> RelationOp<S> for Relink<'_, S> {
    type Output = Vec<NewLink<S>>;

    fn apply<R: Relation<S>>(self) -> Self::Output {
        let Self(batch, world, keys) = self;
        let link = |key| -> Option<NewLink<S>> {
            let graph = world.structure.graph_of::<S, R>();
            let [source, target] =
                [graph.source(key), graph.target(key)?].map(|end| batch.translate(world.structure.entity(end)));
            let mut payload = match R::ABILITIES.clone {
                Some(clone) => clone(R::payloads(&world.stores).get(key)?),
                None => world.remove_pair::<R>(key)?,
            };
            map_handles::<S>(&mut payload, &mut HandleMap::new(&mut |entity, _| batch.translate(entity)));
            Some(Box::new(move |world| world.put_link(source.index, payload, target.index)))
        };
        keys.into_iter().filter_map(link).collect()
    }
}
