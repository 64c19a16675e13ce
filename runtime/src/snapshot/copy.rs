//! Copying one world's saved state over another's, into the memory that the other already has.

use alloc::vec::Vec;

use super::Snapshots;
use crate::Kind;
use crate::accessor::Accessor;
use crate::resume::watchers;
use crate::storage::{Column, Log, Removed, Store};
use crate::structure::Structure;
use crate::world::schema::{Component, Relation, Schema};

/// `Clone`, under a name of its own so that a type without it gets one error, with a remedy.
#[diagnostic::on_unimplemented(
    message = "a snapshot copies `{Self}`, which is not `Clone`",
    note = "derive `Clone` for your type, name a function under `copy`, or keep the item out of snapshots with `transient = true` in the schema"
)]
pub trait Copyable: Clone {}

#[diagnostic::do_not_recommend]
impl<T: Clone> Copyable for T {}

/// A copy in progress. Generated code calls a method for each saved item.
pub struct Copying<'a, S: Schema> {
    from: &'a Structure,
    to: &'a mut Structure,
    from_stores: &'a S::Stores,
    to_stores: &'a mut S::Stores,
}

pub(super) fn copy<S: Snapshots>(
    (from, from_stores): (&Structure, &S::Stores),
    (to, to_stores): (&mut Structure, &mut S::Stores),
) {
    to.copy_entities(from);
    for watcher in watchers::<S>().filter(|watcher| watcher.is_kept()) {
        let (to, from) = (watcher.unseen_mut(to_stores), watcher.unseen(from_stores));
        to.rows.iter_mut().zip(&from.rows).for_each(|(to, from)| to.copy_from(from));
        to.by_key.copy_from(&from.by_key);
    }
    S::copy(&mut Copying { from, to, from_stores, to_stores });
}

impl<S: Schema> Copying<'_, S> {
    /// Copies a component.
    pub fn component<C: Component<S> + Copyable>(&mut self) {
        self.columns::<C>(Vec::clone_from);
    }

    /// Copies one that has `copy`.
    pub fn component_by<C: Component<S>>(&mut self, copy: fn(&C) -> C) {
        self.columns(|to, from| refill(to, from.iter().map(copy)));
    }

    fn columns<C: Component<S>>(&mut self, copy: impl Fn(&mut Vec<C>, &Vec<C>)) {
        let (to, from) = (&mut C::store_mut(self.to_stores).columns, &C::store(self.from_stores).columns);
        for (column, rows) in Store::<S, C>::extents(self.from) {
            to[column].copy_from(&from[column], rows.len(), &copy);
        }
        self.to.optional_mut(C::INDEX).copy_from(self.from.optional(C::INDEX));
    }

    /// Copies a relation.
    pub fn relation<R: Relation<S> + Copyable>(&mut self) {
        R::payloads_mut(self.to_stores).values.clone_from(&R::payloads(self.from_stores).values);
        self.to.copy_relation(R::KIND.index(), self.from);
    }

    /// Copies the local state of a system.
    pub fn local<T: Copyable>(&mut self, Accessor(get, get_mut): Accessor<S::Stores, T>) {
        get_mut(self.to_stores).clone_from(get(self.from_stores));
    }

    /// Copies a log.
    pub fn log<T: Copyable>(&mut self, Accessor(get, get_mut): Accessor<S::Stores, Log<T>>) {
        let (to, from) = (get_mut(self.to_stores), get(self.from_stores));
        to.items.clone_from(&from.items);
        to.dropped = from.dropped;
    }

    /// Copies the log of removals of a component that has `copy`.
    pub fn removals_by<C>(&mut self, Accessor(get, get_mut): Accessor<S::Stores, Log<Removed<C>>>, copy: fn(&C) -> C) {
        let (to, from) = (get_mut(self.to_stores), get(self.from_stores));
        refill(&mut to.items, from.items.iter().map(|it| Removed { entity: it.entity, value: copy(&it.value) }));
        to.dropped = from.dropped;
    }
}

fn refill<T>(to: &mut Vec<T>, items: impl Iterator<Item = T>) {
    to.clear();
    to.extend(items);
}

/// A copy of resources in progress. Generated code calls its method for each that is saved.
pub enum CopyingResources<'a, S: Snapshots> {
    /// From a world to a snapshot.
    Take(&'a S::Resources, &'a mut S::SavedResources),
    /// Back again.
    Restore(&'a S::SavedResources, &'a mut S::Resources),
    /// From one snapshot to another.
    Duplicate(&'a S::SavedResources, &'a mut S::SavedResources),
}

impl<S: Snapshots> CopyingResources<'_, S> {
    /// Copies one.
    #[inline]
    pub fn resource<T: Copyable>(
        &mut self,
        live: Accessor<S::Resources, T>,
        saved: Accessor<S::SavedResources, Option<T>>,
    ) {
        match self {
            Self::Take(from, to) => match saved.1(to) {
                Some(to) => to.clone_from(live.0(from)),
                empty => *empty = Some(live.0(from).clone()),
            },
            Self::Restore(from, to) => saved.0(from).iter().for_each(|from| live.1(to).clone_from(from)),
            Self::Duplicate(from, to) => saved.1(to).clone_from(saved.0(from)),
        }
    }

    /// Copies one that has `copy`.
    pub fn resource_by<T>(
        &mut self,
        live: Accessor<S::Resources, T>,
        saved: Accessor<S::SavedResources, Option<T>>,
        copy: fn(&T) -> T,
    ) {
        match self {
            Self::Take(from, to) => *saved.1(to) = Some(copy(live.0(from))),
            Self::Restore(from, to) => saved.0(from).iter().for_each(|from| *live.1(to) = copy(from)),
            Self::Duplicate(from, to) => *saved.1(to) = saved.0(from).as_ref().map(copy),
        }
    }
}
