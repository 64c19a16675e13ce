//! Copying one world's saved state over another's, into the memory that the other already has.

use super::Snapshots;
use crate::Kind;
use crate::accessor::Accessor;
use crate::items::{Codec, Description, ItemList, Items, Keeping, Member, Resource};
use crate::resume::watchers;
use crate::storage::{Column, Log, Store};
use crate::structure::Structure;
use crate::world::schema::{Component, Event, Relation, Schema};

/// A copy of the entities and stores in progress.
struct Copying<'a, S: Schema> {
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
        watcher.unseen_mut(to_stores).copy_from(watcher.unseen(from_stores));
        if let Some(follow) = watcher.follow {
            let handles = follow.handles(to_stores);
            handles.copy_from(watcher.of_handles(follow).unseen(from_stores));
            handles.followers.get_or_insert_default().is_unchecked |= follow.is_derived();
        }
    }
    S::list(&mut Copying::<S> { from, to, from_stores, to_stores });
}

impl<S: Items> ItemList<S> for Copying<'_, S> {
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, keeping: R) {
        if R::IS_SAVED {
            self.copy_columns(&keeping);
        }
    }

    fn relation<K: Description<S, Value: Relation<S>>, R: Keeping<K::Value>>(
        &mut self,
        keeping: R,
        _: Option<fn() -> K::Value>,
    ) {
        if R::IS_SAVED {
            let (to, from) = (K::Value::payloads_mut(self.to_stores), K::Value::payloads(self.from_stores));
            keeping.copy_payloads(&mut to.values, &from.values);
            to.mirrors.clone_from(&from.mirrors);
            self.to.copy_relation(<K::Value as Relation<S>>::KIND.index(), self.from);
        }
    }

    #[inline]
    fn local<K: Description<S>, R: Keeping<K::Value>>(&mut self, keeping: R, member: Member<S::Stores, K::Value>) {
        if R::IS_SAVED {
            let Accessor(get, get_mut) = member.field;
            keeping.copy_over(get_mut(self.to_stores), get(self.from_stores));
        }
    }

    #[inline]
    fn event<K: Description<S, Value: Event<S>>, R: Keeping<K::Value>>(
        &mut self,
        keeping: R,
        log: Member<S::Stores, Log<K::Value>>,
    ) {
        if R::IS_SAVED {
            self.copy_log(&keeping, &log.field);
        }
    }

    #[inline]
    fn removals<K: Codec, R: Keeping<K::Value>>(
        &mut self,
        keeping: R,
        _: usize,
        log: Member<S::Stores, Log<K::Value>>,
    ) {
        self.copy_log(&keeping, &log.field);
    }
}

impl<S: Schema> Copying<'_, S> {
    fn copy_columns<C: Component<S>>(&mut self, keeping: &impl Keeping<C>) {
        let (to, from) = (&mut C::store_mut(self.to_stores).columns, &C::store(self.from_stores).columns);
        for (column, rows) in Store::<S, C>::extents(self.from) {
            to[column].copy_from(&from[column], rows.len(), |to, from| keeping.copy_all(to, from));
        }
        self.to.optional_mut(C::INDEX).copy_from(self.from.optional(C::INDEX));
    }

    #[inline]
    fn copy_log<T>(&mut self, keeping: &impl Keeping<T>, Accessor(get, get_mut): &Accessor<S::Stores, Log<T>>) {
        let to = get_mut(self.to_stores);
        let from = get(self.from_stores);
        keeping.copy_all(&mut to.items, &from.items);
        to.dropped = from.dropped;
    }
}

/// A copy of the resources in progress.
pub(super) enum CopyingResources<'a, S: Items> {
    /// From a world to a snapshot.
    Take(&'a S::Resources, &'a mut S::SavedResources),
    /// From a snapshot to a world.
    Restore(&'a S::SavedResources, &'a mut S::Resources),
    /// From one snapshot to a new one.
    Duplicate(&'a S::SavedResources, &'a mut S::SavedResources),
}

impl<S: Items> ItemList<S> for CopyingResources<'_, S> {
    #[inline]
    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, keeping: R, member: Resource<S, K::Value>) {
        let Member { field: live, copy: Some(saved), .. } = member else { return };
        match self {
            Self::Take(from, to) => match saved.1(to) {
                Some(to) => keeping.copy_over(to, live.0(from)),
                empty => *empty = Some(keeping.copy(live.0(from))),
            },
            Self::Restore(from, to) => saved.0(from).iter().for_each(|from| keeping.copy_over(live.1(to), from)),
            Self::Duplicate(from, to) => *saved.1(to) = saved.0(from).as_ref().map(|from| keeping.copy(from)),
        }
    }
}
