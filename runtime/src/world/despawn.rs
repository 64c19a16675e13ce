//! Despawning, with cascades.

use super::World;
use crate::schema::{Component, Kind, Schema, StoreOp, Trigger, ValueOp};
use crate::storage::Store;
use crate::structure::{Location, grown};
use crate::{Entity, Error, Holder, NamedQuery, Reason, Site};

impl<S: Schema> World<S> {
    /// Despawns an entity, and those that relations cascade to.
    ///
    /// # Errors
    /// If it is already dead.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn despawn(&mut self, entity: impl Into<Entity>) -> Result<(), Error> {
        self.note_caller();
        self.apply_despawn(entity.into())?;
        self.settle();
        Ok(())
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

    /// Despawns all that a named query matches, and returns how many that is.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn despawn_matches<Q: NamedQuery<Schema = S>>(&mut self) -> usize {
        let matches = self.matches_of::<Q>();
        let count = matches.len();
        self.despawn_batch(matches).map_or(0, |()| count)
    }

    /// Despawns every entity, and keeps the memory. Observers and readers of removals hear of each.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn clear(&mut self) {
        self.note_caller();
        for table in 0..self.structure.tables.len() {
            while let Some(&index) = self.structure.tables[table].entities.last() {
                _ = self.apply_despawn(self.structure.slots.entity(index));
            }
        }
        self.settle();
    }

    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(super) fn note_caller(&mut self) {
        if cfg!(debug_assertions) {
            self.work.site = Some(Site::Call(core::panic::Location::caller()));
        }
    }

    #[inline(always)]
    pub(super) fn apply_despawn(&mut self, entity: Entity) -> Result<(), Error> {
        let at = self.structure.check_alive(entity)?;
        self.destroy(entity, at, Reason::Despawned);
        if !S::INFO.relations.is_empty() && !self.work.doomed.is_empty() {
            self.cascade();
        }
        Ok(())
    }

    pub(super) fn cascade(&mut self) {
        // After a panic, the next cascade starts over and skips the dead.
        let mut next = 0;
        while let Some(&entity) = self.work.doomed.get(next) {
            if let Some(at) = self.structure.locate(entity) {
                self.destroy(entity, at, Reason::Cascaded);
            }
            next += 1;
        }
        self.work.doomed.clear();
    }

    #[inline(always)]
    fn destroy(&mut self, entity: Entity, at: Location, reason: Reason) {
        if self.is_observed(Trigger::Despawn, at) {
            return self.destroy_observed(entity, at, reason);
        }
        let archetype = S::INFO.archetype_at(at.table);
        self.release_pairs(entity, at);
        for &component in S::INFO.archetype(archetype).optional {
            if let Some(row) = self.structure.holders[component.index()].swap_remove(at.index) {
                S::with_store(component, &mut self.stores, &mut DiscardOptional { entity, row });
            }
        }
        self.vacate(entity, at, reason);
        S::discard_row(archetype, &mut self.stores, at, entity);
    }

    #[inline(never)]
    fn destroy_observed(&mut self, entity: Entity, at: Location, reason: Reason) {
        let mut remains = core::mem::take(&mut self.work.remains);
        self.extract(entity, at, reason, &mut remains);
        for value in remains.values.drain(..) {
            S::with_value(value, LogRemoval(&mut *self.stores, entity));
        }
        self.work.remains = remains;
    }

    /// Moves an entity's values into `remains`, ends its life and tells its despawn observers.
    pub(super) fn extract(&mut self, entity: Entity, at: Location, reason: Reason, remains: &mut Holder<S>) {
        let observers = self.observers_of(Trigger::Despawn, at);
        let archetype = S::INFO.archetype_at(at.table);
        self.release_pairs(entity, at);
        let mut take = Take::<S> { at, optional_row: None, into: remains };
        S::each_required(archetype, &mut self.stores, &mut take);
        for &component in S::INFO.archetype(archetype).optional {
            take.optional_row = self.structure.holders[component.index()].swap_remove(at.index);
            if take.optional_row.is_some() {
                S::with_store(component, &mut self.stores, &mut take);
            }
        }
        self.vacate(entity, at, reason);
        self.notify(observers, entity, at, reason, remains);
    }

    /// Gives up the entity's row and its handle. The caller sees to the columns.
    #[inline(always)]
    fn vacate(&mut self, entity: Entity, at: Location, reason: Reason) {
        self.structure.swap_remove_row::<S>(S::INFO.archetype_at(at.table), at);
        self.allocator.release(&mut self.structure.slots, entity);
        S::log_departure(&mut self.stores, entity, at.table, None, reason);
        if cfg!(debug_assertions) {
            *grown(&mut self.structure.graves, at.index, None) = self.work.site.map(|site| (entity, site));
        }
    }
}

struct DiscardOptional {
    entity: Entity,
    row: usize,
}

impl<S: Schema> StoreOp<S> for DiscardOptional {
    type Output = ();

    #[inline]
    fn apply<C: Component<S>>(&mut self, store: &mut Store<S, C>) {
        if !C::OPTIONAL_IN.is_empty() {
            let value = store.take_optional(self.entity.index, self.row);
            store.log_removal(self.entity, value);
        }
    }
}

struct Take<'a, S: Schema> {
    at: Location,
    optional_row: Option<usize>,
    into: &'a mut Holder<S>,
}

impl<S: Schema> StoreOp<S> for Take<'_, S> {
    type Output = ();

    fn apply<C: Component<S>>(&mut self, store: &mut Store<S, C>) {
        let value = match self.optional_row {
            Some(row) => store.take_optional(self.at.index, row),
            None => store.take(self.at.table, self.at.row as usize),
        };
        self.into.values.push(value.into_value());
    }
}

pub(super) struct LogRemoval<'a, Stores>(pub &'a mut Stores, pub Entity);

impl<S: Schema> ValueOp<S> for LogRemoval<'_, S::Stores> {
    type Output = ();

    fn apply<C: Component<S>>(self, value: C) {
        C::store_mut(self.0).log_removal(self.1, value);
    }
}
