//! Who has gone and who has come back, when a world's entities are replaced.

use alloc::vec::Vec;

use crate::Entity;

/// How the last restore or load changed who exists. Deal with those that vanished first: a handle can be in both lists.
#[derive(Clone, Debug, Default)]
pub struct RestoredEntities {
    pub(crate) vanished: Vec<Entity>,
    pub(crate) returned: Vec<Entity>,
}

impl RestoredEntities {
    /// The entities that were alive before and are not now, and those whose despawn a system had yet to read under
    /// `removed`, in the order of their handles. One of those handles may now name another entity.
    pub fn vanished(&self) -> &[Entity] {
        &self.vanished
    }

    /// The entities that are alive now and were not before, in the order of their handles.
    pub fn returned(&self) -> &[Entity] {
        &self.returned
    }

    /// Whether the entity is among those that have [`returned`](Self::returned).
    pub fn has_returned(&self, entity: impl Into<Entity>) -> bool {
        self.returned.binary_search(&entity.into()).is_ok()
    }
}
