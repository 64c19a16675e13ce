//! Reading, writing, inserting and removing components.

use super::schema::{Component, ComponentOp, Interpolated, Schema};
use super::{World, touch};
use crate::storage::{Mut, Ref, Removed, Store, Touch, ViewMut};
use crate::structure::{Location, Structure};
use crate::{Entity, Error, Kind};

impl<S: Schema> World<S> {
    /// The component, if the entity is alive and has it: by value if it is plain data, by reference otherwise.
    #[inline(always)]
    pub fn get<C: Component<S>>(&self, entity: impl Into<Entity>) -> Option<Ref<'_, S, C>> {
        C::store(&self.stores).get(&self.structure, Store::<S, C>::locate(&self.structure, entity.into())?)
    }

    /// [`get`](Self::get), with the reason if there is no value.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    pub fn try_get<C: Component<S>>(&self, entity: impl Into<Entity>) -> Result<Ref<'_, S, C>, Error> {
        let entity = entity.into();
        let at = self.structure.check_alive(entity)?;
        C::store(&self.stores).get(&self.structure, at).ok_or(Error::Missing { entity, component: C::KIND.name() })
    }

    /// A guard through which to change the component.
    #[inline(always)]
    pub fn get_mut<C: Component<S>>(&mut self, entity: impl Into<Entity>) -> Option<Mut<'_, S, C>> {
        let at = Store::<S, C>::locate(&self.structure, entity.into())?;
        ViewMut::new(C::store_mut(&mut self.stores), &self.structure).claim(at)
    }

    /// Calls `change` on the component and returns its result.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    #[inline(always)]
    pub fn modify<C: Component<S>, T>(
        &mut self,
        entity: impl Into<Entity>,
        change: impl FnOnce(&mut C) -> T,
    ) -> Result<T, Error> {
        let entity = entity.into();
        let at = self.structure.check_alive(entity)?;
        match ViewMut::new(C::store_mut(&mut self.stores), &self.structure).claim(at) {
            Some(mut guard) => Ok(change(&mut guard)),
            None => Err(Error::Missing { entity, component: C::KIND.name() }),
        }
    }

    /// Replaces the value of a component that the entity has.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component.
    #[inline(always)]
    pub fn set<C: Component<S>>(&mut self, entity: impl Into<Entity>, component: C) -> Result<(), Error> {
        self.modify(entity, |old: &mut C| *old = component)
    }

    /// Whether the entity is alive and has the component or tag.
    #[inline]
    pub fn has<C: Component<S>>(&self, entity: impl Into<Entity>) -> bool {
        self.structure.locate(entity.into()).is_some_and(|at| self.structure.has::<S, C>(at))
    }

    /// The component blended between the last two steps, for drawing after [`update`](Self::update).
    pub fn blended<C: Interpolated<S>>(&self, entity: impl Into<Entity>) -> Option<C> {
        let (at, alpha) = (self.structure.locate(entity.into())?, self.clock.alpha());
        C::store(&self.stores).blended(&self.structure, at, alpha)
    }

    /// How many entities have the component or tag.
    pub fn count_with<C: Component<S>>(&self) -> usize {
        self.structure.count_with::<S, C>()
    }

    /// Every entity that has the component, with its value, in table order.
    pub fn each<C: Component<S>>(&self) -> impl Iterator<Item = (Entity, Ref<'_, S, C>)> {
        let (structure, store) = (&self.structure, C::store(&self.stores));
        structure.scan_for::<S, C>().filter_map(|at| Some((structure.entity(at.index), store.get(structure, at)?)))
    }

    /// Every entity that has the component, with a guard on its value, in table order.
    pub fn each_mut<C: Component<S>>(&mut self) -> impl Iterator<Item = (Entity, Mut<'_, S, C>)> {
        let structure = &self.structure;
        let mut view = ViewMut::new(C::store_mut(&mut self.stores), structure);
        structure.scan_for::<S, C>().filter_map(move |at| Some((structure.entity(at.index), view.claim(at)?)))
    }

    /// Gives an entity an optional component or tag, or replaces the value of one that it has. No row moves.
    ///
    /// # Errors
    /// If the entity is dead, or its archetype or state has no place for the component.
    #[inline(always)]
    pub fn insert<C: Component<S>>(&mut self, entity: impl Into<Entity>, component: C) -> Result<(), Error> {
        let at = self.structure.check_alive(entity.into())?;
        self.structure.check_fits::<S, C>(at)?;
        self.put(at, component);
        Ok(())
    }

    /// Takes an optional component or tag away, and returns whether the entity had it. No row moves.
    ///
    /// # Errors
    /// If the entity is dead, or its archetype or state requires the component.
    #[inline(always)]
    pub fn remove<C: Component<S>>(&mut self, entity: impl Into<Entity>) -> Result<bool, Error> {
        let entity = entity.into();
        self.structure.check_removable::<S, C>(self.structure.check_alive(entity)?)?;
        let Some(value) = self.take_optional::<C>(entity.index) else { return Ok(false) };
        log_removal::<S, C>(&mut self.stores, entity, value);
        Ok(true)
    }

    /// Removes `Old`, if the entity has it, and inserts `new`.
    ///
    /// # Errors
    /// If either step would fail.
    pub fn exchange<Old: Component<S>>(
        &mut self,
        entity: impl Into<Entity>,
        new: impl Component<S>,
    ) -> Result<(), Error> {
        self.apply_exchange::<Old, _>(entity.into(), new)
    }

    /// [`insert`](Self::insert), for a component that is known only at run time.
    ///
    /// # Errors
    /// As for `insert`.
    pub fn insert_value(&mut self, entity: impl Into<Entity>, value: S::Value) -> Result<(), Error> {
        struct Insert<'a, S: Schema>(&'a mut World<S>, Entity, S::Value);

        impl<S: Schema> ComponentOp<S> for Insert<'_, S> {
            type Output = Result<(), Error>;

            fn apply<C: Component<S>>(self) -> Self::Output {
                C::from_value(self.2).map_or(Ok(()), |component| self.0.insert(self.1, component))
            }
        }

        S::with_component(S::kind_of(&value), Insert(self, entity.into(), value))
    }

    /// [`remove`](Self::remove), for a component that is known only at run time.
    ///
    /// # Errors
    /// As for `remove`.
    pub fn remove_value(&mut self, entity: impl Into<Entity>, component: S::Component) -> Result<bool, Error> {
        struct Remove<'a, S: Schema>(&'a mut World<S>, Entity);

        impl<S: Schema> ComponentOp<S> for Remove<'_, S> {
            type Output = Result<bool, Error>;

            fn apply<C: Component<S>>(self) -> Self::Output {
                self.0.remove::<C>(self.1)
            }
        }

        S::with_component(component, Remove(self, entity.into()))
    }

    #[inline]
    pub(crate) fn apply_exchange<Old: Component<S>, New: Component<S>>(
        &mut self,
        entity: Entity,
        new: New,
    ) -> Result<(), Error> {
        self.structure.check_fits::<S, New>(self.structure.check_alive(entity)?)?;
        self.remove::<Old>(entity)?;
        self.insert(entity, new)
    }

    /// The component must fit the entity's archetype, and a required one must have its row.
    #[inline(always)]
    pub(super) fn put<C: Component<S>>(&mut self, at: Location, component: C) {
        let store = C::store_mut(&mut self.stores);
        if C::OPTIONAL_IN.is_empty() || C::REQUIRED_IN.contains(at.table) {
            store.replace(at.into(), component);
            return;
        }
        let (row, is_new) = self.structure.optional_mut(C::INDEX).insert(at.index);
        let place = Store::<S, C>::optional_place(row, at.index);
        if is_new {
            store.push_at(place, component);
            touch::<S>(&mut self.stores, at.index, Touch::Shape);
        } else {
            drop(store.replace(place, component));
        }
    }

    #[inline(always)]
    pub(super) fn take_optional<C: Component<S>>(&mut self, index: u32) -> Option<C> {
        if const { C::OPTIONAL_IN.is_empty() } {
            return None;
        }
        let (row, last) = self.structure.optional_mut(C::INDEX).swap_remove(index)?;
        Some(C::store_mut(&mut self.stores).take_at(Store::<S, C>::optional_place(row, index), last))
    }
}

/// Gives the value back unless a log keeps it.
#[inline(always)]
pub(super) fn log_removal<S: Schema, C: Component<S>>(stores: &mut S::Stores, entity: Entity, value: C) -> Option<C> {
    touch::<S>(stores, entity.index, Touch::Lost(C::INDEX));
    let Some(log) = C::REMOVALS else { return Some(value) };
    log(stores).push(Removed { entity, value });
    None
}

impl<S: Schema, C: Interpolated<S>> Store<S, C> {
    /// The entity's value, between that of the step before and its present one.
    #[inline]
    pub fn blended(&self, structure: &Structure, at: Location, alpha: f32) -> Option<C> {
        self.blend(structure, at, |from, to| C::blend(from, to, alpha))
    }
}

impl Structure {
    /// The rows of every table in which an entity has `C` or could have it.
    fn scan_for<S: Schema, C: Component<S>>(&self) -> impl Iterator<Item = Location> {
        let any_optional = !self.optional(C::INDEX).entities().is_empty();
        let tables = self.tables().take(C::REQUIRED_IN.end().max(C::OPTIONAL_IN.end()));
        let tables = tables
            .filter(move |&table| C::REQUIRED_IN.contains(table) || any_optional && C::OPTIONAL_IN.contains(table));
        tables.flat_map(|table| self.table(table).locations())
    }
}
