//! Listing the entities that a restore or a load takes away and brings back, for systems with `restored = true`.

use super::Resumable;
use crate::structure::Structure;
use crate::{Entity, RestoredEntities, World};

impl<S: Resumable> World<S> {
    /// The entities that the last restore or load took away and brought back. It builds only if some load system has
    /// `restored = true`.
    pub fn restored_entities(&self) -> &RestoredEntities {
        const { assert!(S::LISTS_RESTORED, "give a system of a load stage `restored = true` in the schema") };
        &self.structure.restored
    }
}

/// An entity that is in both structures has stayed if it passes `is_same`. The lists reuse the memory of the last ones.
pub(crate) fn turnover<S: Resumable>(
    (old, stores): (&mut Structure, &S::Stores),
    new: &Structure,
    is_same: &dyn Fn(Entity) -> bool,
) -> RestoredEntities {
    let mut lists = core::mem::take(&mut old.restored);
    if S::LISTS_RESTORED {
        let RestoredEntities { vanished, returned } = &mut lists;
        vanished.clear();
        returned.clear();
        // The logs are about to be replaced, so nothing else would tell of these.
        S::unread_removals(stores, vanished);
        vanished.retain(|&entity| old.locate(entity).is_none());
        for (list, here, there) in [(vanished, &*old, new), (returned, new, old)] {
            let entities = here.tables().flat_map(|table| here.table(table).entities());
            list.extend(entities.filter(|&entity| there.locate(entity).is_none() || !is_same(entity)));
            list.sort_unstable();
            list.dedup();
        }
    }
    lists
}
