//! Turning an entity into another archetype.

use alloc::vec::Vec;

use super::components::log_removal;
use super::schema::{ArchetypeInfo, Bundle, Component, ComponentOp, Schema, Trigger, Visitor};
use super::{World, default_of};
use crate::storage::{Departure, Gap, Store};
use crate::structure::Location;
use crate::{Entity, Error, Handle, Id, Kind, Reason};

impl<S: Schema> World<S> {
    /// Turns an entity into an `A`. It keeps its handle, and the components, states and pairs that fit an `A`; the rest
    /// are removed, with no cascade. Components that it lacks take their defaults.
    ///
    /// # Errors
    /// If the entity is dead, or lacks a component that has no default.
    pub fn convert<A: Bundle<Schema = S>>(&mut self, entity: impl Into<Entity>) -> Result<Id<A>, Error> {
        let entity = entity.into();
        self.change(|world| world.apply_convert(entity, A::KIND)).map(|()| Id::assume(entity))
    }

    /// [`convert`](Self::convert), with a value for each component that an `A` requires.
    ///
    /// # Errors
    /// If the entity is dead.
    pub fn convert_with<A: Bundle<Schema = S>>(
        &mut self,
        entity: impl Into<Entity>,
        bundle: A,
    ) -> Result<Id<A>, Error> {
        let entity = entity.into();
        self.change(|world| world.apply_convert_with(entity, bundle)).map(|()| Id::assume(entity))
    }

    pub(crate) fn apply_convert(&mut self, entity: Entity, archetype: S::Archetype) -> Result<(), Error> {
        let (from, new) = (self.structure.check_alive(entity)?, S::INFO.archetype(archetype));
        for &component in new.required {
            if !self.structure.has_kind::<S>(from, component)
                && !S::with_component(component, SupplyDefault::<S>(&mut self.stores, archetype))
            {
                self.drop_in_transit(new.required.iter().copied());
                return Err(Error::NoDefault { archetype: archetype.name(), component: component.name() });
            }
        }
        self.convert_row(entity, from, new);
        Ok(())
    }

    pub(crate) fn apply_convert_with<A: Bundle<Schema = S>>(&mut self, entity: Entity, bundle: A) -> Result<(), Error> {
        let from = self.structure.check_alive(entity)?;
        bundle.unpack(&mut InTransit(&mut *self.stores));
        self.convert_row(entity, from, S::INFO.archetype(A::KIND));
        Ok(())
    }

    /// The values that it is given are in transit. So are those that it loses, until the world is whole again.
    fn convert_row(&mut self, entity: Entity, from: Location, new: &ArchetypeInfo<S>) {
        let (before, old) = (self.observers_of(Trigger::Move, from), S::INFO.owner_of(from.table));
        let (mut gap, mut to) = (None, from);
        if old.archetype != new.archetype {
            self.release_misfit_pairs(entity, from, new.tables.first());
            let states = Vec::from_iter(self.structure.states::<S>(from));
            gap = Some(Gap { at: from, last: self.structure.swap_remove_row(from, old.upkeep) });
            to = self.structure.place(entity, new.table_for(states.iter().copied()), new.upkeep);
            states.iter().for_each(|&(partition, state)| self.structure.set_flag(to, partition.index(), state));
            let departure = Departure { entity, reason: Reason::Converted };
            S::log_departure(&mut self.stores, departure, from.table, Some(to.table));
        }
        let components = old.components().chain(new.required.iter().copied().filter(|&gained| !old.fits(gained)));
        components.clone().for_each(|component| S::with_component(component, Carry { world: self, entity, gap, to }));
        self.drop_in_transit(components);
        self.announce_move(before, entity, to, Reason::Converted);
    }
}

/// Puts each value in transit.
pub(super) struct InTransit<'a, Stores>(pub &'a mut Stores);

impl<S: Schema> Visitor<S> for InTransit<'_, S::Stores> {
    #[inline]
    fn visit<C: Component<S>>(&mut self, value: C) -> Option<C> {
        C::store_mut(self.0).in_transit.push(value);
        None
    }
}

/// Puts a component's default in transit, if it has one.
struct SupplyDefault<'a, S: Schema>(&'a mut S::Stores, S::Archetype);

impl<S: Schema> ComponentOp<S> for SupplyDefault<'_, S> {
    type Output = bool;

    fn apply<C: Component<S>>(self) -> bool {
        default_of::<S, C>(Some(self.1)).map(|value| C::store_mut(self.0).in_transit.push(value)).is_some()
    }
}

/// Takes one value to where the new table keeps it, if anywhere. There is no `gap` if the table is the same.
struct Carry<'a, S: Schema> {
    world: &'a mut World<S>,
    entity: Entity,
    gap: Option<Gap>,
    to: Location,
}

impl<S: Schema> ComponentOp<S> for Carry<'_, S> {
    type Output = ();

    fn apply<C: Component<S>>(self) {
        let Self { world: World { structure, stores, .. }, entity, gap, to } = self;
        let (store, optional) = (C::store_mut(stores), structure.optional_mut(C::INDEX));
        let as_optional = |row| Store::<S, C>::optional_place(row, entity.index);
        if let Some(gap) = gap {
            let old = match () {
                () if C::REQUIRED_IN.contains(gap.at.table) => Some((gap.at.into(), gap.last)),
                () if C::OPTIONAL_IN.contains(to.table) => return,
                () => optional.swap_remove(entity.index).map(|(row, last)| (as_optional(row), last)),
            };
            match old {
                Some((old, last)) if C::REQUIRED_IN.contains(to.table) => store.transfer(old, last, to.into()),
                Some((old, last)) if C::OPTIONAL_IN.contains(to.table) => {
                    store.transfer(old, last, as_optional(optional.insert(entity.index).0));
                }
                Some((old, last)) => {
                    let value = store.take_at(old, last);
                    let unlogged = log_removal::<S, C>(stores, entity, value);
                    return C::store_mut(stores).in_transit.extend(unlogged);
                }
                None => return store.in_transit.pop().into_iter().for_each(|given| store.push(to.into(), given)),
            }
        }
        if let Some(given) = store.in_transit.pop() {
            let replaced = store.replace(to.into(), given);
            store.in_transit.push(replaced);
        }
    }
}
