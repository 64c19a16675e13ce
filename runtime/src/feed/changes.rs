//! What a cursor is told in one round.

use alloc::vec::Vec;
use core::fmt;

use super::cursor::{Known, Moving};
use super::journal::Journal;
use super::paged::Paged;
use super::{Feed, Feeds};
use crate::storage::Ref;
use crate::world::schema::{Component, Interpolated, Relation, Subject};
use crate::{Entity, Kind, World};

/// The difference between a world and what a [`Cursor`](super::Cursor) had seen of it. No list names an entity twice.
///
/// Deal with [`gone`](Self::gone) before [`appeared`](Self::appeared): after a restore or a load, one handle can be in
/// both, for two entities. What has changed and changed back may be listed too.
pub struct Changes<'a, S: Feeds> {
    pub(super) world: &'a World<S>,
    pub(super) feed: &'a Feed,
    pub(super) known: &'a Paged<Known>,
    pub(super) appeared: &'a [Entity],
    pub(super) gone: &'a [Entity],
    pub(super) moving: &'a mut Vec<Moving>,
    pub(super) since: u64,
}

impl<'a, S: Feeds> Changes<'a, S> {
    /// The world, to read.
    pub fn world(&self) -> &'a World<S> {
        self.world
    }

    /// The entities that the cursor knew, and that have died or no longer match its query.
    pub fn gone(&self) -> &'a [Entity] {
        self.gone
    }

    /// The entities that are new to the cursor. One that came and went between two looks is in no list.
    pub fn appeared(&self) -> &'a [Entity] {
        self.appeared
    }

    /// Each value of a component or tag that has changed, has been added, or belongs to an entity that has appeared.
    pub fn changed<C: Component<S>>(&self) -> impl Iterator<Item = (Entity, Ref<'a, S, C>)> + use<'a, S, C> {
        let world = self.world;
        let entities = self.appeared().iter().copied().chain(self.stayed(self.journal_of::<C>()));
        entities.filter_map(move |entity| Some((entity, world.get::<C>(entity)?)))
    }

    /// Each [`blended`](World::blended) value that may differ from the one that this method last gave.
    ///
    /// An entity is listed when it appears, and from a change until frames show it at rest. So a renderer never
    /// touches what stands still. A look at which this is not called loses nothing.
    pub fn blended<C: Interpolated<S>>(&mut self) -> impl Iterator<Item = (Entity, C)> {
        let journals = [self.journal_of::<C>(), &self.feed.steered];
        if self.moving.len() <= C::INDEX {
            self.moving.resize_with(C::INDEX + 1, Moving::default);
        }
        let Moving { indices: moving, round } = &mut self.moving[C::INDEX];
        let since = core::mem::replace(round, self.feed.round).min(self.since);
        // The journal of shapes has those that appeared at the looks which were passed over.
        for journal in journals.into_iter().chain((since < self.since).then_some(&self.feed.shape)) {
            moving.set_all(journal.since_with_repeats(since));
        }
        moving.set_all(self.appeared.iter().map(|entity| entity.index()));

        let (known, structure) = (self.known, &self.world.structure);
        let (store, alpha) = (C::store(&self.world.stores), self.world.clock.alpha());
        moving.retain_map(move |index| {
            let entity = known.get(index as u32).entity?;
            let at = structure.at(entity.index());
            let (value, is_moving) = store.blend_in_motion(structure, at, |from, to| C::blend(from, to, alpha))?;
            Some(((entity, value), is_moving))
        })
    }

    /// The entities that have stayed, and have lost a component or tag.
    pub fn removed<C: Component<S>>(&self) -> impl Iterator<Item = Entity> + use<'a, S, C> {
        let world = self.world;
        self.stayed(self.journal_of::<C>()).filter(move |&entity| !world.has::<C>(entity))
    }

    /// The entities that have stayed, and have changed their state in some partition, or their archetype.
    pub fn moved(&self) -> impl Iterator<Item = Entity> + use<'a, S> {
        self.stayed(&self.feed.moved)
    }

    /// The entities that have stayed, and for which [`skip_blending`](World::skip_blending) has been called.
    pub fn teleported(&self) -> impl Iterator<Item = Entity> + use<'a, S> {
        self.stayed(&self.feed.jumped)
    }

    /// The sources that have gained or lost a pair of a relation, or have one whose payload has changed, and the sources
    /// that have appeared.
    pub fn relinked<R: Relation<S>>(&self) -> impl Iterator<Item = Entity> + use<'a, S, R> {
        let structure = &self.world.structure;
        let is_source = move |entity: &Entity| structure.is_source::<S, R>(structure.at(entity.index()));
        self.appeared().iter().copied().filter(is_source).chain(self.stayed(&self.feed.relations[R::KIND.index()]))
    }

    /// The entities that have stayed, and whose component, pairs as a source or states have changed in any way.
    #[doc(hidden)]
    pub fn touched(&self, subject: Subject<S>) -> impl Iterator<Item = Entity> + use<'a, S> {
        self.stayed(match subject {
            Subject::Component(component) => &self.feed.components[component.index()].journal,
            Subject::Relation(relation) => &self.feed.relations[relation.index()],
            Subject::Partition(_) => &self.feed.moved,
        })
    }

    /// The entities that have stayed, and may have come to match a query or ceased to.
    #[doc(hidden)]
    pub fn reshaped(&self) -> impl Iterator<Item = Entity> + use<'a, S> {
        self.stayed(&self.feed.shape)
    }

    fn journal_of<C: Component<S>>(&self) -> &'a Journal {
        const {
            assert!(
                S::COMPONENTS[C::INDEX].is_some(),
                "the feed lacks this component: it has `feed = false`, or the schema lacks the \"feed\" feature"
            );
        };
        &self.feed.components[C::INDEX].journal
    }

    fn stayed(&self, journal: &'a Journal) -> impl Iterator<Item = Entity> + use<'a, S> {
        let known = self.known;
        journal.since(self.since).filter_map(move |index| {
            let known = known.get(index);
            known.entity.filter(|_| !known.is_new)
        })
    }
}

impl<S: Feeds> fmt::Debug for Changes<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Changes")
            .field("gone", &self.gone())
            .field("appeared", &self.appeared())
            .finish_non_exhaustive()
    }
}
