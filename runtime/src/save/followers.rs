//! What a system that watches a component behind a handle has yet to see of the handles.
//!
//! A file lists only the followers whose handle does not lead to what it did when the system last ran. A load makes the
//! notes of the others from their values.
//!
//! A path has two lists of marks. Under `(named)` and the path are the entities whose component has changed. Under
//! `(followers)` and the path are three numbers for each listed follower: its index, the index that it named, and 4 ×
//! that generation + 2 if that entity had the component + 1. The last two are 0 for a new handle.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Saves;
use super::document::Marked;
use crate::Kind;
use crate::renames::{Namespace, present_name};
use crate::resume::Watcher;
use crate::storage::Sight;
use crate::structure::Structure;
use crate::world::schema::WatchedFollow;

/// What comes before the path, in the name of the followed component's marks.
pub(super) const NAMED: &str = "(named)";
/// What comes before it in the name of the followers' notes.
pub(super) const FOLLOWERS: &str = "(followers)";

/// The two components of a name with this prefix, and the fields between them with their dots.
pub(super) fn split<'a>(prefix: &str, name: &'a str) -> Option<[&'a str; 3]> {
    let path = name.strip_prefix(prefix)?;
    let (first, last) = (path.find('.')?, path.rfind('.')?);
    Some([&path[..first], &path[first..last], &path[last + 1..]])
}

impl<S: Saves> WatchedFollow<S> {
    pub(super) fn saved_name(&self, prefix: &str) -> String {
        format!("{prefix}{}{}.{}", self.holder.0.name(), self.fields, self.component.0.name())
    }

    pub(super) fn is_named(&self, prefix: &str, saved: &str) -> bool {
        let is = |saved, component: S::Component| present_name::<S>(Namespace::Component, saved) == component.name();
        split(prefix, saved).is_some_and(|[holder, fields, component]| {
            is(holder, self.holder.0) && fields == self.fields && is(component, self.component.0)
        })
    }

    /// Each follower's index, and then the two words of what the system saw.
    pub(super) fn save_followers(&self, structure: &Structure, stores: &S::Stores, watcher: &Watcher<S>) -> Marked {
        let (mut holders, mut items) = (Vec::new(), Vec::new());
        self.list_holders(structure, &mut holders);
        let handles = watcher.of_handles(self).unseen(stores);
        for index in holders {
            let followers = handles.followers.as_ref().filter(|_| !handles.lost.get(index as usize));
            let seen = followers.map_or(Sight::UNSEEN, |followers| followers.sight(index));
            // A load cannot tell what was seen from values that have yet to be rebuilt.
            if self.is_derived() || seen != self.look(structure, stores, index).0 {
                items.extend([index, seen.index, seen.word]);
            }
        }
        Marked { subject: self.saved_name(FOLLOWERS), is_added: false, items }
    }

    pub(super) fn load_followers(&self, structure: &Structure, stores: &mut S::Stores, saved: &Marked) {
        let mut holders = Vec::new();
        self.list_holders(structure, &mut holders);
        let mut followers = self.handles(stores).followers.take().unwrap_or_default();
        followers.forget();
        followers.cover(structure.slot_count());
        holders.into_iter().for_each(|index| _ = followers.note(index, self.look(structure, stores, index).0));
        for &[follower, index, word] in saved.items.as_chunks().0 {
            if structure.occupant(follower).is_some() {
                followers.note(follower, Sight { index, word });
            }
        }
        self.handles(stores).clear();
        self.handles(stores).followers = Some(followers);
    }
}
