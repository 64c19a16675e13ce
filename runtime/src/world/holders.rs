//! Entities going into and coming out of holders.

use alloc::vec::Vec;

use super::World;
use super::convert::Supply;
use super::despawn::LogRemoval;
use crate::holder::clone_value;
use crate::schema::{Component, Kind, Schema, TypeOp};
use crate::{Entity, Error, Holder, Reason, Refused};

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
        let at = self.structure.check_alive(entity)?;
        let logged: Vec<_> = self.components_of(entity).filter(|&kind| S::with_type(kind, LogsRemovals)).collect();
        logged.iter().try_for_each(|&component| self.value(entity, component).map(drop))?;

        let archetype = Some(S::INFO.archetype_at(at.table));
        let mut holder = Holder { archetype, values: Vec::new(), states: self.states_at(at) };
        self.extract(entity, at, Reason::TakenOut, &mut holder);
        let last_values = holder.values.iter().filter(|value| logged.contains(&S::kind_of(value)));
        for value in last_values.flat_map(clone_value::<S>) {
            S::with_value(value, LogRemoval(&mut *self.stores, entity));
        }
        self.cascade();
        self.settle();
        Ok(holder)
    }

    /// A holder with copies of an entity's components, and its states.
    ///
    /// # Errors
    /// If the entity is dead, or has a component that is not `Clone`.
    pub fn to_holder(&self, entity: impl Into<Entity>) -> Result<Holder<S>, Error> {
        let entity = entity.into();
        let at = self.structure.check_alive(entity)?;
        let values =
            self.components_of(entity).map(|component| self.value(entity, component)).collect::<Result<_, _>>()?;
        Ok(Holder { archetype: Some(S::INFO.archetype_at(at.table)), values, states: self.states_at(at) })
    }

    /// Spawns a copy of an entity, without its pairs.
    ///
    /// # Errors
    /// If the entity is dead, or has a component that is not `Clone`.
    pub fn clone_entity(&mut self, entity: impl Into<Entity>) -> Result<Entity, Error> {
        let entity = entity.into();
        let archetype = S::INFO.archetype_at(self.structure.check_alive(entity)?.table);
        Ok(self.add_fitting(self.to_holder(entity)?, archetype, Reason::Cloned))
    }

    /// Takes an entity out of this world and adds it to another, and returns its handle there. Handles within its
    /// components are not translated.
    ///
    /// # Errors
    /// As for [`take`](Self::take).
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn transfer(&mut self, entity: impl Into<Entity>, other: &mut Self) -> Result<Entity, Error> {
        let entity = entity.into();
        let archetype = S::INFO.archetype_at(self.structure.check_alive(entity)?.table);
        Ok(other.add_fitting(self.take(entity)?, archetype, Reason::Transferred))
    }

    fn add_fitting(&mut self, holder: Holder<S>, archetype: S::Archetype, reason: Reason) -> Entity {
        let entity = self.allocator.reserve(&self.structure.slots);
        self.apply_add(entity, holder, archetype, reason);
        self.settle();
        entity
    }

    /// The holder must fit the archetype.
    pub(super) fn apply_add(&mut self, entity: Entity, holder: Holder<S>, archetype: S::Archetype, reason: Reason) {
        let table = S::INFO.archetype(archetype).table_for(holder.states.iter().copied());
        let at = self.place_row(entity, archetype, table);
        for (partition, state) in holder.states {
            self.structure.set_flag(at, partition.index(), state);
        }
        for value in holder.values {
            if S::INFO.archetype(archetype).required.contains(&S::kind_of(&value)) {
                S::with_value(value, Supply { stores: &mut *self.stores, at });
            } else {
                _ = self.insert_value(entity, value);
            }
        }
        self.announce(entity, at, reason);
    }
}

struct LogsRemovals;

impl<S: Schema> TypeOp<S> for LogsRemovals {
    type Output = bool;

    fn apply<C: Component<S>>(self) -> bool {
        C::LOGS_REMOVALS
    }
}
