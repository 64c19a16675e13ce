//! Entities going into and coming out of holders.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::Borrow;

use super::components::log_removal;
use super::schema::{Component, ComponentOp, Schema};
use super::{Holder, Refused, World, duplicate};
use crate::storage::Departure;
use crate::structure::Location;
use crate::{Entity, Error, Kind, Reason};

/// Links two entities that have just been placed.
pub(crate) type NewLink<S> = Box<dyn FnOnce(&mut World<S>)>;

impl<S: Schema> World<S> {
    /// Makes an entity of a holder. Spawn observers are told the reason.
    ///
    /// # Errors
    /// If the holder lacks a component that its archetype requires, or has one that does not fit. The error gives the
    /// holder back.
    pub fn add(&mut self, holder: Holder<S>, reason: Reason) -> Result<Entity, Refused<S>> {
        let (holder, archetype) = holder.fit(S::Archetype::ALL)?;
        Ok(self.add_fitting(holder, archetype, reason))
    }

    /// Takes an entity out into a holder. For its handle, its pairs and its observers, this is a despawn.
    ///
    /// # Errors
    /// If the entity is dead, or a log of removals needs a copy of a component that is not `Clone`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn take(&mut self, entity: impl Into<Entity>) -> Result<Holder<S>, Error> {
        self.note_caller();
        let entity = entity.into();
        self.check_take(entity)?;
        Ok(self.change(|world| {
            let holder = world.take_out(entity);
            world.cascade();
            holder
        }))
    }

    pub(crate) fn check_take(&self, entity: Entity) -> Result<(), Error> {
        let at = self.structure.check_alive(entity)?;
        self.components_at(at).try_for_each(|component| S::with_component(component, CheckLoggable))
    }

    /// Each must have passed its check, and come once. Cascades wait until all are out, and so reach only others.
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn take_together(&mut self, entities: &[Entity]) -> Vec<Holder<S>> {
        self.note_caller();
        self.change(|world| {
            let holders = entities.iter().map(|&entity| world.take_out(entity)).collect();
            world.cascade();
            holders
        })
    }

    fn take_out(&mut self, entity: Entity) -> Holder<S> {
        let at = self.structure.at(entity.index);
        let (info, states) = (S::INFO.owner_of(at.table), self.structure.states::<S>(at).collect());
        let awaited = self.awaited_timers(at);
        self.extract(Departure { entity, reason: Reason::TakenOut }, at);
        let values =
            info.components().filter_map(|component| S::with_component(component, Collect(&mut *self.stores, entity)));
        let mut values = Vec::from_iter(values);
        self.lift_timers(&mut values, &awaited);
        Holder { archetype: Some(info.archetype), values, states }
    }

    /// A holder with copies of an entity's components, and its states.
    ///
    /// # Errors
    /// If the entity is dead, or has a component that is not `Clone`.
    pub fn to_holder(&self, entity: impl Into<Entity>) -> Result<Holder<S>, Error> {
        let entity = entity.into();
        let at = self.structure.check_alive(entity)?;
        let values = self.components_at(at).map(|component| self.value(entity, component));
        let mut values = values.collect::<Result<Vec<_>, _>>()?;
        self.lift_timers(&mut values, &self.awaited_timers(at));
        let states = self.structure.states::<S>(at).collect();
        Ok(Holder { archetype: Some(S::INFO.archetype_at(at.table)), values, states })
    }

    /// A copy of a component that is known only at run time.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component, or the component is not `Clone`.
    pub fn value(&self, entity: impl Into<Entity>, component: S::Component) -> Result<S::Value, Error> {
        struct Duplicate<'a, S: Schema>(&'a World<S>, Entity);

        impl<S: Schema> ComponentOp<S> for Duplicate<'_, S> {
            type Output = Result<S::Value, Error>;

            fn apply<C: Component<S>>(self) -> Self::Output {
                duplicate::<S, C>(self.0.try_get::<C>(self.1)?.borrow()).map(C::into_value)
            }
        }

        S::with_component(component, Duplicate(self, entity.into()))
    }

    /// Spawns a copy of an entity, without its pairs. Each handle in the copy names the entity that it named before.
    ///
    /// # Errors
    /// If the entity is dead, or has a component that is not `Clone`.
    pub fn clone_entity(&mut self, entity: impl Into<Entity>) -> Result<Entity, Error> {
        let entity = entity.into();
        let archetype = S::INFO.archetype_at(self.structure.check_alive(entity)?.table);
        Ok(self.add_fitting(self.to_holder(entity)?, archetype, Reason::Cloned))
    }

    /// The required ones first.
    pub(crate) fn components_at(&self, at: Location) -> impl Iterator<Item = S::Component> {
        S::INFO.owner_of(at.table).components().filter(move |&component| self.structure.has_kind::<S>(at, component))
    }

    fn add_fitting(&mut self, holder: Holder<S>, archetype: S::Archetype, reason: Reason) -> Entity {
        let entity = self.allocator.reserve(&self.structure);
        self.change(|world| world.apply_add(entity, holder, archetype, reason));
        entity
    }

    /// The handles that the next entities will get.
    pub(crate) fn upcoming(&self, count: usize) -> Vec<Entity> {
        let mut allocator = self.allocator.clone();
        (0..count).map(|_| allocator.reserve(&self.structure)).collect()
    }

    /// Gives the [`upcoming`](Self::upcoming) handles to holders that fit their archetypes. No observer is called until
    /// all are there and linked.
    pub(crate) fn add_together(
        &mut self,
        members: Vec<(Holder<S>, S::Archetype)>,
        links: Vec<NewLink<S>>,
        reason: Reason,
    ) {
        let entities = Vec::from_iter(members.iter().map(|_| self.allocator.reserve(&self.structure)));
        self.change(|world| {
            for (&entity, (holder, archetype)) in entities.iter().zip(members) {
                world.place_holder(entity, holder, archetype);
            }
            links.into_iter().for_each(|link| link(world));
            world.start_all_within_needs(&entities);
            entities.iter().for_each(|&entity| world.announce(entity, world.structure.at(entity.index), reason));
        });
    }

    /// The holder must fit the archetype.
    pub(crate) fn apply_add(&mut self, entity: Entity, holder: Holder<S>, archetype: S::Archetype, reason: Reason) {
        let at = self.place_holder(entity, holder, archetype);
        let at = self.start_within_needs(entity, at);
        self.announce(entity, at, reason);
    }

    fn place_holder(&mut self, entity: Entity, holder: Holder<S>, archetype: S::Archetype) -> Location {
        let info = S::INFO.archetype(archetype);
        let at = self.structure.place(entity, info.table_for(holder.states.iter().copied()), info.bookkeeping);
        for (partition, state) in holder.states {
            self.structure.set_flag(at, partition.index(), state);
        }
        for value in holder.values {
            S::with_component(S::kind_of(&value), Supply(self, at, value));
        }
        at
    }
}

/// Gives a new row one of a holder's values.
struct Supply<'a, S: Schema>(&'a mut World<S>, Location, S::Value);

impl<S: Schema> ComponentOp<S> for Supply<'_, S> {
    type Output = ();

    fn apply<C: Component<S>>(self) {
        let Self(world, at, value) = self;
        match C::from_value(value) {
            Some(value) if C::REQUIRED_IN.contains(at.table) => C::store_mut(&mut world.stores).push(at.into(), value),
            Some(value) => world.put(at, value),
            None => {}
        }
    }
}

/// A value that is both taken and logged needs a copy.
struct CheckLoggable;

impl<S: Schema> ComponentOp<S> for CheckLoggable {
    type Output = Result<(), Error>;

    fn apply<C: Component<S>>(self) -> Self::Output {
        let is_loggable = C::REMOVALS.is_none() || C::ABILITIES.clone.is_some();
        if is_loggable { Ok(()) } else { Err(Error::NotClone { component: C::KIND.name() }) }
    }
}

/// Takes a value out of transit, and logs a copy.
struct Collect<'a, Stores>(&'a mut Stores, Entity);

impl<S: Schema> ComponentOp<S> for Collect<'_, S::Stores> {
    type Output = Option<S::Value>;

    fn apply<C: Component<S>>(self) -> Option<S::Value> {
        let value = C::store_mut(self.0).in_transit.pop()?;
        if let Some(clone) = C::REMOVALS.and(C::ABILITIES.clone) {
            log_removal::<S, C>(self.0, self.1, clone(&value));
        }
        Some(value.into_value())
    }
}
