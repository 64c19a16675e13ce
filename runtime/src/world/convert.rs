//! Turning an entity into another archetype.

use alloc::vec::Vec;

use super::World;
use crate::holder::default_value;
use crate::schema::{Bundle, Component, Kind, Schema, StoreOp, Trigger, ValueOp};
use crate::storage::{Place, Store};
use crate::structure::{Location, TableId};
use crate::{Entity, Error, Handle, Id, Reason};

impl<S: Schema> World<S> {
    /// Turns an entity into an `A`. It keeps its handle, and the components, states and pairs that fit an `A`; the rest
    /// are removed, with no cascade. Components that it lacks take their defaults.
    ///
    /// # Errors
    /// If the entity is dead, or lacks a component that has no default.
    pub fn convert<A: Bundle<Schema = S>>(&mut self, entity: impl Into<Entity>) -> Result<Id<A>, Error> {
        self.convert_and_settle(entity.into(), Vec::new())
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
        let mut values = Vec::new();
        bundle.unpack(&mut values);
        self.convert_and_settle(entity.into(), values)
    }

    fn convert_and_settle<A: Bundle<Schema = S>>(
        &mut self,
        entity: Entity,
        values: Vec<S::Value>,
    ) -> Result<Id<A>, Error> {
        self.apply_convert(entity, A::KIND, values)?;
        self.settle();
        Ok(Id::assume(entity))
    }

    /// `given` is empty, or has every component that the archetype requires.
    pub(super) fn apply_convert(
        &mut self,
        entity: Entity,
        archetype: S::Archetype,
        mut given: Vec<S::Value>,
    ) -> Result<(), Error> {
        let from = self.structure.check_alive(entity)?;
        if given.is_empty() {
            for &component in S::INFO.archetype(archetype).required {
                if !self.has_kind(from, component) {
                    let missing = Error::NoDefault { archetype: archetype.name(), component: component.name() };
                    given.push(default_value::<S>(archetype, component).ok_or(missing)?);
                }
            }
        }
        let before = self.observers_of(Trigger::Move, from);
        // Values are dropped only once the world is whole again.
        let mut discarded = Vec::new();
        let mut to = from;
        if archetype != S::INFO.archetype_at(from.table) {
            self.release_misfit_pairs(entity, from, archetype);
            to = self.change_table(entity, from, archetype, &mut discarded);
        }
        for value in given {
            discarded.extend(S::with_value(value, Supply { stores: &mut *self.stores, at: to }));
        }
        drop(discarded);
        self.announce_move(before, entity, to, Reason::Converted);
        Ok(())
    }

    /// Leaves the columns of the components that the entity lacks one row short.
    fn change_table(
        &mut self,
        entity: Entity,
        from: Location,
        archetype: S::Archetype,
        discarded: &mut Vec<S::Value>,
    ) -> Location {
        let old_archetype = S::INFO.archetype_at(from.table);
        let (old, new) = (S::INFO.archetype(old_archetype), S::INFO.archetype(archetype));
        let states = self.states_at(from);
        let table = new.table_for(states.iter().copied());

        for &component in old.required.iter().chain(old.optional) {
            let holders = &mut self.structure.holders[component.index()];
            let stays_optional = new.optional.contains(&component);
            let optional_row = if old.required.contains(&component) {
                if stays_optional {
                    holders.push(from.index);
                }
                None
            } else if !stays_optional && let Some(row) = holders.swap_remove(from.index) {
                Some(row)
            } else {
                continue;
            };
            let mut carry = Carry { entity, from, optional_row, table };
            discarded.extend(S::with_store(component, &mut self.stores, &mut carry));
        }
        self.structure.swap_remove_row::<S>(old_archetype, from);
        let to = self.place_row(entity, archetype, table);
        states.iter().for_each(|&(partition, state)| self.structure.set_flag(to, partition.index(), state));
        S::log_departure(&mut self.stores, entity, from.table, Some(table), Reason::Converted);
        to
    }

    pub(super) fn states_at(&self, at: Location) -> Vec<(S::Partition, u8)> {
        let partitions = S::INFO.archetype(S::INFO.archetype_at(at.table)).partitions.iter();
        partitions.filter_map(|&(partition, _)| Some((partition, self.structure.state::<S>(at, partition)?))).collect()
    }
}

/// Takes one value to where the new table keeps it, or discards it.
struct Carry {
    entity: Entity,
    from: Location,
    optional_row: Option<usize>,
    table: TableId,
}

impl<S: Schema> StoreOp<S> for Carry {
    type Output = Option<S::Value>;

    fn apply<C: Component<S>>(&mut self, store: &mut Store<S, C>) -> Option<S::Value> {
        let Self { entity, from, optional_row, table } = *self;
        let holders = Store::<S, C>::HOLDERS;
        let in_table = Place { column: from.table.index(), row: from.row as usize };
        let place = optional_row.map_or(in_table, |row| Place { column: holders, row });
        if C::REQUIRED_IN.contains(table) || C::OPTIONAL_IN.contains(table) {
            store.transfer(place, if C::REQUIRED_IN.contains(table) { table.index() } else { holders }, entity.index);
            return None;
        }
        let value = match optional_row {
            Some(row) => store.take_optional(entity.index, row),
            None => store.take(from.table, place.row),
        };
        store.log_removal(entity, value).map(C::into_value)
    }
}

/// Gives a row its value of a required component, and returns the one that this replaces.
pub(super) struct Supply<'a, Stores> {
    pub stores: &'a mut Stores,
    pub at: Location,
}

impl<S: Schema> ValueOp<S> for Supply<'_, S::Stores> {
    type Output = Option<S::Value>;

    fn apply<C: Component<S>>(self, value: C) -> Option<S::Value> {
        use crate::storage::Column;

        let (store, place) =
            (C::store_mut(self.stores), Place { column: self.at.table.index(), row: self.at.row as usize });
        if place.row < store.columns[place.column].rows() {
            return Some(store.replace(place, self.at.index, value).into_value());
        }
        store.push(self.at.table, value);
        None
    }
}
