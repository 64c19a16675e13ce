//! What one reader of the feed has been told.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::paged::Paged;
use super::{Changes, Feeds, collect};
use crate::storage::Bits;
use crate::structure::{Location, Structure};
use crate::world::schema::Hook;
use crate::{Entity, NamedQuery, World};

/// A place in the feed of changes, for [`World::changes`]. A new one has seen nothing, so every entity appears to it.
///
/// It takes 16 bytes for each entity, however long it waits. The world keeps nothing for it, so a game can make and drop
/// any number. The feed itself takes up to about 20 bytes for each value and each entity.
pub struct Cursor<S> {
    covers: fn(&Structure, Location) -> bool,
    /// The identity of the feed that it last read, and that round.
    feed: usize,
    round: u64,
    known: Paged<Known>,
    appeared: Vec<Entity>,
    gone: Vec<Entity>,
    /// By component.
    moving: Vec<Moving>,
    schema: PhantomData<fn() -> S>,
}

/// The entity that a cursor knows at one index.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    pub entity: Option<Entity>,
    /// Tells it from another that has its handle after a restore.
    era: u32,
    /// Whether it appeared in the latest round.
    pub is_new: bool,
}

/// What [`Changes::blended`] remembers of one component.
#[derive(Clone, Default)]
pub(super) struct Moving {
    /// Those that it has yet to show at rest.
    pub indices: Bits,
    /// The round in which it was last called.
    pub round: u64,
}

impl<S: Feeds> Cursor<S> {
    /// A cursor over every entity.
    pub fn new() -> Self {
        Self::covering(|_, _| true)
    }

    /// A cursor over the matches of a named query. An entity appears when it comes to match, and is gone when it
    /// ceases to.
    pub fn of<Q: NamedQuery<Schema = S>>() -> Self {
        Self::covering(|structure, at| Q::TABLES.contains(at.table) && Q::matches(structure, at))
    }

    fn covering(covers: fn(&Structure, Location) -> bool) -> Self {
        let (known, appeared, gone, moving) = Default::default();
        Self { covers, feed: 0, round: 0, known, appeared, gone, moving, schema: PhantomData }
    }
}

impl<S: Feeds> Default for Cursor<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> Clone for Cursor<S> {
    fn clone(&self) -> Self {
        let Self { known, appeared, moving, .. } = self;
        Self { known: known.clone(), appeared: appeared.clone(), gone: Vec::new(), moving: moving.clone(), ..*self }
    }
}

impl<S> fmt::Debug for Cursor<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cursor").finish_non_exhaustive()
    }
}

impl<S: Feeds> World<S> {
    /// What has happened since the cursor was last given to this method. It changes nothing that a system, a checksum
    /// or a save can see.
    ///
    /// After a restore, the entities that have stayed count as changed in every way. After a load, or with another
    /// world, all that the cursor knew are gone and all that there are appear.
    pub fn changes<'a>(&'a mut self, cursor: &'a mut Cursor<S>) -> Changes<'a, S> {
        collect::<S>(&self.structure, &mut self.stores);
        let feed = S::FEED.0(&self.stores);
        cursor.appeared.drain(..).for_each(|entity| cursor.known.get_mut(entity.index()).is_new = false);
        cursor.gone.clear();
        if core::mem::replace(&mut cursor.feed, feed.identity) != feed.identity {
            cursor.gone.extend(core::mem::take(&mut cursor.known).values().filter_map(|known| known.entity));
            cursor.round = 0;
            cursor.moving.clear();
        }
        let since = core::mem::replace(&mut cursor.round, feed.round);
        for index in feed.shape.since(since) {
            let at = self.structure.occupant(index).filter(|&at| (cursor.covers)(&self.structure, at));
            let entity = at.map(|_| self.structure.entity(index));
            let era = entity.map_or(0, |entity| self.extension.era_of(entity));
            let known = cursor.known.get(index);
            if (known.entity, known.era) != (entity, era) {
                cursor.gone.extend(known.entity);
                cursor.appeared.extend(entity);
                *cursor.known.get_mut(index) = Known { entity, era, is_new: true };
            }
        }
        let Cursor { known, appeared, gone, moving, .. } = cursor;
        Changes { world: self, feed, known, appeared, gone, moving, since }
    }
}
