//! Telling whether a handle still means what it did in an earlier frame.

use core::sync::atomic::{AtomicUsize, Ordering};

use super::Inspectable;
use crate::world::schema::Hook;
use crate::{Entity, World};

/// Which world, and which of the entities that have had a handle there. A load, or a restore to before an entity's
/// spawn, can give its handle to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    world: WorldId,
    birth: Option<(Entity, u32)>,
}

/// Each new one differs from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct WorldId(usize);

impl WorldId {
    pub fn new() -> Self {
        static WORLDS: AtomicUsize = AtomicUsize::new(0);
        Self(WORLDS.fetch_add(1, Ordering::Relaxed))
    }
}

impl<S: Inspectable> World<S> {
    /// That of an entity, or with `None` that of the world itself. An entity keeps it through a restore that it is
    /// alive on both sides of.
    pub fn identity(&self, entity: Option<Entity>) -> Identity {
        Identity { world: self.monitor.world, birth: entity.map(|entity| (entity, self.extension.era_of(entity))) }
    }

    /// Whether it is a network client's, whose clock and entities are its server's to move.
    pub fn is_client(&self) -> bool {
        self.owned.is_some()
    }
}
