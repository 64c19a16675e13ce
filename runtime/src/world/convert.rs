//! Turning an entity into another archetype.

use alloc::vec::Vec;

use super::carry::{Carry, InTransit};
use super::schema::{ArchetypeInfo, BundleIn, Schema, Trigger};
use super::{World, touch};
use crate::storage::{Departure, Gap, Touch};
use crate::structure::Location;
use crate::{Entity, Error, Handle, Id, Kind, Reason};

impl<S: Schema> World<S> {
    /// Turns an entity into an `A`. It keeps its handle, and the components, states and pairs that fit an `A`; the rest
    /// are removed, with no cascade. Components that it lacks take their defaults.
    ///
    /// A conversion is neither a spawn nor a despawn. The move observers that the entity comes to match are called, and
    /// a reader of the old archetype under `removed` gets [`Reason::Converted`].
    ///
    /// # Errors
    /// If the entity is dead, or lacks a component that has no default.
    pub fn convert<A: BundleIn<S>>(&mut self, entity: impl Into<Entity>) -> Result<Id<A>, Error> {
        let entity = entity.into();
        self.change(|world| world.apply_convert(entity, A::ARCHETYPE)).map(|()| Id::assume(entity))
    }

    /// [`convert`](Self::convert), with a value for each component that an `A` requires.
    ///
    /// # Errors
    /// If the entity is dead.
    pub fn convert_with<A: BundleIn<S>>(&mut self, entity: impl Into<Entity>, bundle: A) -> Result<Id<A>, Error> {
        let entity = entity.into();
        self.change(|world| world.apply_convert_with(entity, bundle)).map(|()| Id::assume(entity))
    }

    pub(crate) fn apply_convert(&mut self, entity: Entity, archetype: S::Archetype) -> Result<(), Error> {
        let (from, new) = (self.structure.check_alive(entity)?, S::INFO.archetype(archetype));
        new.required.iter().try_for_each(|&component| self.supply_default(archetype, component, Some(from)))?;
        self.convert_row(entity, from, new)
    }

    pub(crate) fn apply_convert_with<A: BundleIn<S>>(&mut self, entity: Entity, bundle: A) -> Result<(), Error> {
        let from = self.structure.check_alive(entity)?;
        bundle.unpack(&mut InTransit(&mut *self.stores));
        self.convert_row(entity, from, S::INFO.archetype(A::ARCHETYPE))
    }

    /// The values that it is given are in transit.
    fn convert_row(&mut self, entity: Entity, from: Location, new: &ArchetypeInfo<S>) -> Result<(), Error> {
        let (old, states) = (S::INFO.owner_of(from.table), Vec::from_iter(self.structure.states::<S>(from)));
        let state_in =
            |partition| Some(states.iter().find(|(own, _)| *own == partition).map_or(0, |(_, state)| *state));
        self.supply_state_data(new.archetype, Some(from), state_in)?;
        self.leave_states(entity, from, Reason::Converted, |partition| new.storage_of(partition).is_none());
        let before = self.observers_of(Trigger::Move, from);
        for &(partition, state) in states.iter().filter(|(partition, _)| new.storage_of(*partition).is_none()) {
            self.release_held_pairs(entity, partition, state, None);
        }
        let (mut gap, mut to) = (Gap { at: from, last: 0 }, from);
        if old.archetype != new.archetype {
            touch::<S>(&mut self.stores, from.index, Touch::Moved);
            self.release_misfit_pairs(entity, from, new.tables.first());
            gap.last = self.structure.swap_remove_row(from, old.bookkeeping);
            to = self.structure.place(entity, new.table_for(states.iter().copied()), new.bookkeeping);
            states.iter().for_each(|&(partition, state)| self.structure.set_flag(to, partition.index(), state));
            let departure = Departure { entity, reason: Reason::Converted };
            S::log_departure(&mut self.stores, departure, from.table, Some(to.table));
        }
        let gained = new.required.iter().copied().chain(new.of_states.iter().map(|data| data.component));
        let components = old.components().chain(gained.filter(|&gained| !old.fits(gained)));
        for component in components.clone() {
            S::with_component(component, Carry { world: self, entity, from: Some(gap), to });
        }
        self.drop_in_transit(components);
        self.announce_move(before, entity, to, Reason::Converted, |partition| old.storage_of(partition).is_none());
        Ok(())
    }
}
