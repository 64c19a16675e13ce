//! Despawning, with cascades.

use super::carry::InTransit;
use super::components::log_removal;
use super::schema::{ArchetypeOp, BundleIn, Component, ComponentOp, Schema, Trigger, Visitor};
use super::{World, touch};
use crate::storage::{Departure, Gap, Touch};
use crate::structure::Location;
use crate::{Entity, Error, Reason, Site};

impl<S: Schema> World<S> {
    /// Despawns an entity, and those that relations cascade to.
    ///
    /// # Errors
    /// If it is already dead.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn despawn(&mut self, entity: impl Into<Entity>) -> Result<(), Error> {
        self.note_caller();
        let entity = entity.into();
        self.change(
            #[inline(always)]
            |world| world.apply_despawn(entity),
        )
    }

    /// Despawns all these entities. One may come twice, or die in another's cascade.
    ///
    /// # Errors
    /// If one is dead beforehand.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn despawn_batch(&mut self, entities: impl IntoIterator<Item: Into<Entity>>) -> Result<(), Error> {
        self.note_caller();
        self.batch(
            entities,
            |world, entity| world.structure.check_alive(entity).map(drop),
            |world, batch| batch.iter().for_each(|&entity| _ = world.apply_despawn(entity)),
        )
    }

    /// Despawns every entity, and keeps the memory. Observers and readers of removals hear of each.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn clear(&mut self) {
        self.note_caller();
        self.change(|world| {
            for table in world.structure.tables() {
                while let Some(&index) = world.structure.rows(table).last() {
                    _ = world.apply_despawn(world.structure.entity(index));
                }
            }
        });
    }

    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(super) fn note_caller(&mut self) {
        if cfg!(debug_assertions) {
            self.work.site = Some(Site::Call(core::panic::Location::caller()));
        }
    }

    #[inline(always)]
    pub(crate) fn apply_despawn(&mut self, entity: Entity) -> Result<(), Error> {
        let at = self.structure.check_alive(entity)?;
        self.destroy(Departure { entity, reason: Reason::Despawned }, at);
        if const { !S::INFO.relations.is_empty() } && !self.work.cascade.is_empty() {
            self.cascade();
        }
        S::forget_pairs(&mut self.stores);
        Ok(())
    }

    pub(super) fn cascade(&mut self) {
        let mut next = 0;
        while let Some(&entity) = self.work.cascade.get(next) {
            if let Some(at) = self.structure.locate(entity) {
                self.destroy(Departure { entity, reason: Reason::Cascaded }, at);
            }
            next += 1;
        }
        self.work.cascade.clear();
        S::forget_pairs(&mut self.stores);
    }

    #[inline(always)]
    fn destroy(&mut self, departure: Departure, at: Location) {
        if const { !S::INFO.observers.is_empty() } && self.is_observed(Trigger::Despawn, at) {
            return self.destroy_observed(departure, at);
        }
        self.remove_entity::<false>(departure, at);
    }

    #[inline(never)]
    fn destroy_observed(&mut self, departure: Departure, at: Location) {
        struct LogInTransit<'a, Stores>(&'a mut Stores, Entity);

        impl<S: Schema> ComponentOp<S> for LogInTransit<'_, S::Stores> {
            type Output = ();

            #[inline]
            fn apply<C: Component<S>>(self) {
                if let Some(value) = C::store_mut(self.0).in_transit.pop() {
                    log_removal::<S, C>(self.0, self.1, value);
                }
            }
        }

        self.extract(departure, at);
        for component in S::INFO.owner_of(at.table).components() {
            S::with_component(component, LogInTransit(&mut *self.stores, departure.entity));
        }
    }

    /// Ends an entity's life and tells its despawn observers. Its values are left in transit.
    pub(super) fn extract(&mut self, departure: Departure, at: Location) {
        let observers = self.observers_of(Trigger::Despawn, at);
        self.remove_entity::<true>(departure, at);
        self.notify(observers, departure.entity, at, departure.reason);
    }

    #[inline(always)]
    fn remove_entity<const IN_TRANSIT: bool>(&mut self, departure: Departure, at: Location) {
        let (entity, info) = (departure.entity, S::INFO.owner_of(at.table));
        self.leave_states(entity, at, departure.reason, |_| true);
        S::note_pairs(&mut self.stores, &self.structure, at);
        self.release_pairs(entity, at);
        for &component in info.optional {
            if self.structure.optional(crate::Kind::index(component)).row(at.index).is_some() {
                S::with_component(component, Remove::<S, (), IN_TRANSIT> { world: self, entity, row: () });
            }
        }
        touch::<S>(&mut self.stores, at.index, Touch::Shape);
        S::log_departure(&mut self.stores, departure, at.table, None);
        if cfg!(debug_assertions) {
            self.structure.set_despawn_site(entity, self.work.site);
        }
        S::with_archetype(
            S::INFO.archetype_at(at.table),
            Remove::<S, Location, IN_TRANSIT> { world: self, entity, row: at },
        );
    }
}

/// Takes out an optional value, with a gap that of a state, or with a location a whole row. The values go in transit,
/// or else to their logs.
struct Remove<'a, S: Schema, G, const IN_TRANSIT: bool> {
    world: &'a mut World<S>,
    entity: Entity,
    row: G,
}

impl<S: Schema, G, const IN_TRANSIT: bool> Visitor<S> for Remove<'_, S, G, IN_TRANSIT> {
    #[inline(always)]
    fn visit<C: Component<S>>(&mut self, value: C) -> Option<C> {
        match IN_TRANSIT {
            true => Visitor::<S>::visit(&mut InTransit(&mut *self.world.stores), value),
            false => log_removal::<S, C>(&mut self.world.stores, self.entity, value),
        }
    }
}

impl<S: Schema, const IN_TRANSIT: bool> ComponentOp<S> for Remove<'_, S, (), IN_TRANSIT> {
    type Output = ();

    #[inline]
    fn apply<C: Component<S>>(mut self) {
        if let Some(value) = self.world.take_optional::<C>(self.entity.index) {
            self.visit(value);
        }
    }
}

impl<S: Schema, const IN_TRANSIT: bool> ComponentOp<S> for Remove<'_, S, Gap, IN_TRANSIT> {
    type Output = ();

    #[inline(always)]
    fn apply<C: Component<S>>(mut self) {
        let value = match C::REQUIRED_IN.contains(self.row.at.table) {
            true => Some(C::store_mut(&mut self.world.stores).swap_remove(self.row)),
            false => self.world.take_optional::<C>(self.entity.index),
        };
        let unlogged = value.and_then(|value| self.visit(value));
        C::store_mut(&mut self.world.stores).in_transit.extend(unlogged);
    }
}

impl<S: Schema, const IN_TRANSIT: bool> ArchetypeOp<S> for Remove<'_, S, Location, IN_TRANSIT> {
    type Output = ();

    #[inline(always)]
    fn apply<A: BundleIn<S>>(mut self) {
        let (World { structure, allocator, stores, .. }, info) = (&mut *self.world, S::INFO.archetype(A::ARCHETYPE));
        // A table that is a constant has its columns at known addresses.
        let table = if info.tables.start + 1 == info.tables.end { info.tables.first() } else { self.row.table };
        let at = Location { table, ..self.row };
        let gap = Gap { at, last: structure.swap_remove_row(at, info.bookkeeping) };
        allocator.release(structure, self.entity);
        if S::HAS_FEED {
            allocator.withhold(structure);
        }
        let bundle = A::swap_remove_row(stores, gap);
        if const { World::<S>::HAS_STATE_DATA } {
            for data in info.of_states {
                S::with_component(
                    data.component,
                    Remove::<S, Gap, IN_TRANSIT> { world: self.world, entity: self.entity, row: gap },
                );
            }
        }
        bundle.unpack(&mut self);
        if !IN_TRANSIT {
            self.world.drop_state_data(A::ARCHETYPE);
        }
    }
}
