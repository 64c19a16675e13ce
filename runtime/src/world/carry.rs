//! Values that come and go as an entity changes: those of a conversion, and the data of states.
//!
//! A change puts what it gives *in transit*, along with the defaults that it needs, before it touches a row. What it
//! takes away goes there too, and is dropped once the world is whole. So no code of the game's runs in between.

use super::components::log_removal;
use super::schema::{ArchetypeOp, BundleIn, Component, ComponentOp, Schema, Visitor};
use super::{World, default_of};
use crate::storage::{Gap, Store};
use crate::structure::Location;
use crate::{Entity, Error, Kind};

impl<S: Schema> World<S> {
    /// Whether any state has data.
    pub(super) const HAS_STATE_DATA: bool = any_const!(S::INFO.archetypes, |info| !info.of_states.is_empty());

    /// Puts a default in transit, unless a value is there or the entity at `from` has one.
    #[inline(always)]
    pub(super) fn supply_default(
        &mut self,
        archetype: S::Archetype,
        component: S::Component,
        from: Option<Location>,
    ) -> Result<(), Error> {
        struct Supply<'a, S: Schema>(&'a mut World<S>, S::Archetype, Option<Location>);

        impl<S: Schema> ComponentOp<S> for Supply<'_, S> {
            type Output = bool;

            #[inline(always)]
            fn apply<C: Component<S>>(self) -> bool {
                let Self(World { structure, stores, .. }, archetype, from) = self;
                let in_transit = &mut C::store_mut(stores).in_transit;
                !in_transit.is_empty()
                    || from.is_some_and(|at| structure.has::<S, C>(at))
                    || default_of::<S, C>(Some(archetype)).map(|value| in_transit.push(value)).is_some()
            }
        }

        if S::with_component(component, Supply(self, archetype, from)) {
            return Ok(());
        }
        self.drop_in_transit(S::INFO.archetype(archetype).components());
        Err(Error::NoDefault { archetype: archetype.name(), component: component.name() })
    }

    /// Puts defaults in transit for the data of the state that `state_in` gives for each partition.
    #[inline(always)]
    pub(super) fn supply_state_data(
        &mut self,
        archetype: S::Archetype,
        from: Option<Location>,
        state_in: impl Fn(S::Partition) -> Option<u8>,
    ) -> Result<(), Error> {
        if const { Self::HAS_STATE_DATA } {
            for data in S::INFO.archetype(archetype).of_states {
                if state_in(data.partition).is_some_and(|state| data.is_of(state)) {
                    self.supply_default(archetype, data.component, from)?;
                }
            }
        }
        Ok(())
    }

    /// Gives an entity the data of the states that it is now in, and takes that of others. It must stay one archetype.
    #[inline(always)]
    pub(super) fn carry_state_data(&mut self, entity: Entity, from: Option<Gap>, to: Location) {
        if const { Self::HAS_STATE_DATA } {
            S::with_archetype(S::INFO.archetype_at(to.table), Carry { world: self, entity, from, to });
        }
    }

    /// Drops the state data that a move took off the entity.
    #[inline(always)]
    pub(super) fn drop_state_data(&mut self, archetype: S::Archetype) {
        if const { Self::HAS_STATE_DATA } {
            self.drop_in_transit(S::INFO.archetype(archetype).of_states.iter().map(|data| data.component));
        }
    }
}

/// Puts each value in transit.
pub(crate) struct InTransit<'a, Stores>(pub &'a mut Stores);

impl<S: Schema> Visitor<S> for InTransit<'_, S::Stores> {
    #[inline]
    fn visit<C: Component<S>>(&mut self, value: C) -> Option<C> {
        C::store_mut(self.0).in_transit.push(value);
        None
    }
}

/// Takes one value from where an entity had it to where it keeps it now, if anywhere. A value in transit replaces it.
pub(super) struct Carry<'a, S: Schema> {
    pub world: &'a mut World<S>,
    pub entity: Entity,
    /// `None` for a new entity. Its `last` counts only if the table has changed.
    pub from: Option<Gap>,
    pub to: Location,
}

impl<S: Schema> ArchetypeOp<S> for Carry<'_, S> {
    type Output = ();

    #[inline(always)]
    fn apply<A: BundleIn<S>>(self) {
        for data in S::INFO.archetype(A::ARCHETYPE).of_states {
            S::with_component(data.component, Carry { world: &mut *self.world, ..self });
        }
    }
}

impl<S: Schema> ComponentOp<S> for Carry<'_, S> {
    type Output = ();

    #[inline(always)]
    fn apply<C: Component<S>>(self) {
        let Self { world: World { structure, stores, .. }, entity, from, to } = self;
        let is_optional =
            C::OPTIONAL_IN.contains(to.table) && (!C::BY_STATE.contains(to.table) || structure.takes::<S>(to, C::KIND));
        let (store, optional) = (C::store_mut(stores), structure.optional_mut(C::INDEX));
        let as_optional = |row| Store::<S, C>::optional_place(row, entity.index);
        let (had, leaves) = match from {
            Some(Gap { at, last }) if C::REQUIRED_IN.contains(at.table) => {
                (true, (to.table != at.table).then(|| (at.into(), last)))
            }
            Some(_) if Store::<S, C>::OPTIONAL && optional.row(entity.index).is_some() => {
                let leaves = if is_optional { None } else { optional.swap_remove(entity.index) };
                (true, leaves.map(|(row, last)| (as_optional(row), last)))
            }
            _ => (false, None),
        };
        let place = match () {
            () if C::REQUIRED_IN.contains(to.table) => to.into(),
            () if is_optional && (had || !store.in_transit.is_empty()) => as_optional(optional.insert(entity.index).0),
            () => {
                let Some(value) = leaves.map(|(old, last)| store.take_at(old, last)) else { return };
                let unlogged = log_removal::<S, C>(stores, entity, value);
                return C::store_mut(stores).in_transit.extend(unlogged.filter(|_| core::mem::needs_drop::<C>()));
            }
        };
        if let Some((old, last)) = leaves {
            store.transfer(old, last, place);
        }
        // The first is that of a blueprint's last `in_state`.
        if !store.in_transit.is_empty() {
            let given = store.in_transit.swap_remove(0);
            if had {
                let replaced = store.replace(place, given);
                store.in_transit.push(replaced);
            } else {
                store.push_at(place, given);
            }
        }
    }
}
