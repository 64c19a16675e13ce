//! `changed = ["Handle.Component"]`: from the marks of two components to the followers that a system is to visit.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::schema::{Component, ComponentOp, Schema, Subject, WatchedFollow};
use crate::storage::{Followers, Sight, Store, Unseen};
use crate::structure::{Location, Structure};

/// It is quicker to look at every follower once the changes outnumber them by this factor.
const CHANGES_PER_FOLLOWER: usize = 4;

impl<S: Schema> WatchedFollow<S> {
    /// The marks of the component that holds the handle, with which the followers are kept.
    pub(crate) fn handles<'a>(&self, stores: &'a mut S::Stores) -> &'a mut Unseen {
        &mut Subject::<S>::Component(self.holder.0).marks(stores).unseen[self.holder.1]
    }

    fn values<'a>(&self, stores: &'a mut S::Stores) -> &'a mut Unseen {
        &mut Subject::<S>::Component(self.component.0).marks(stores).unseen[self.component.1]
    }

    /// Adds the index of each entity that has the handle's component.
    pub(crate) fn list_holders(&self, structure: &Structure, indices: &mut Vec<u32>) {
        struct Holders<'a>(&'a Structure, &'a mut Vec<u32>);

        impl<S: Schema> ComponentOp<S> for Holders<'_> {
            type Output = ();

            fn apply<C: Component<S>>(self) {
                Store::<S, C>::extents(self.0).for_each(|(_, indices)| self.1.extend(indices));
            }
        }

        S::with_component(self.holder.0, Holders(structure, indices));
    }

    /// What the handle of the entity at this index leads to now, and whether that value is marked.
    #[inline]
    pub(crate) fn look(&self, structure: &Structure, stores: &S::Stores, index: u32) -> (Sight, bool) {
        struct IsMarked<'a, Stores>(&'a Structure, &'a Stores, Location, usize);

        impl<S: Schema> ComponentOp<S> for IsMarked<'_, S::Stores> {
            type Output = Option<bool>;

            #[inline]
            fn apply<C: Component<S>>(self) -> Option<bool> {
                let Self(structure, stores, at, watcher) = self;
                structure.has::<S, C>(at).then(|| C::store(stores).is_unseen(watcher, structure, at))
            }
        }

        let Some(handle) = structure.occupant(index).and_then(|at| (self.handle)(stores, structure, at)) else {
            return (Sight::UNSEEN, false);
        };
        let (named, (component, watcher)) = (handle.and_then(|handle| structure.locate(handle)), self.component);
        let is_marked = named.and_then(|at| S::with_component(component, IsMarked(structure, stores, at, watcher)));
        (Sight::new(handle, is_marked.is_some()), is_marked == Some(true))
    }

    /// Takes the marks, and gives the indices of the followers that they concern. One may come twice.
    pub(super) fn wake<'a>(&self, structure: &Structure, stores: &'a mut S::Stores) -> &'a [u32] {
        let mut followers: Box<Followers> = self.handles(stores).followers.take().unwrap_or_default();
        let mut pending = core::mem::take(&mut followers.pending);
        pending.clear();
        followers.woken.clear();
        followers.cover(structure.slot_count());

        // What lost its handle is new to the system if it has one again.
        self.handles(stores).lost.drain(|index| _ = followers.note(index as u32, Sight::UNSEEN));
        let is_unchecked = core::mem::take(&mut followers.is_unchecked);
        if is_unchecked {
            followers.retain(|index| self.look(structure, stores, index).0 != Sight::UNSEEN);
        }
        self.handles(stores).drain(structure, |index| pending.push(index));
        let enough = (followers.count() + pending.len()) * CHANGES_PER_FOLLOWER;
        let looks_at_all = is_unchecked || enough < structure.slot_count() && enough < self.values(stores).count();
        if looks_at_all {
            pending.clear();
            self.list_holders(structure, &mut pending);
        }
        for &index in &pending {
            let (sight, is_marked) = self.look(structure, stores, index);
            if followers.note(index, sight) || is_marked {
                followers.woken.push(index);
            }
        }

        let values = self.values(stores);
        if looks_at_all {
            values.clear();
        }
        // A note that was just made may be of a later value at the index. That one is marked, which mends the note.
        values.lost.drain(|index| followers.wake_for_loss(index as u32));
        pending.clear();
        followers.listing.take_entities(values, structure, &mut pending);
        followers.prefetch_lists(&pending);
        pending.iter().for_each(|&index| followers.wake_for_change(index, || structure.entity(index).generation()));
        followers.pending = pending;
        &self.handles(stores).followers.insert(followers).woken
    }
}
