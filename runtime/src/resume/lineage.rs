//! Telling whether one handle, in a world and in a snapshot, is one entity.
//!
//! A restore winds the handles back, so those given out after it are given out a second time, perhaps to other
//! entities. Each stretch between two restores is an era, and a handle is unique among the births of one era. No
//! two worlds have an era in common, since a snapshot may be restored into any of them.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering};

use crate::Entity;
use crate::structure::Structure;

pub(crate) struct Lineage {
    era: u32,
    /// By index: the generation and the era of the entity that was there when this era began, or zeros.
    elders: Vec<(u32, u32)>,
}

impl Default for Lineage {
    fn default() -> Self {
        Self { era: new_era(), elders: Vec::new() }
    }
}

fn new_era() -> u32 {
    static ERAS: AtomicU32 = AtomicU32::new(0);
    #[cfg(target_has_atomic = "32")]
    let era = ERAS.fetch_add(1, Ordering::Relaxed);
    // A Cortex-M0 has no atomic addition.
    #[cfg(not(target_has_atomic = "32"))]
    let era = ERAS.load(Ordering::Relaxed);
    #[cfg(not(target_has_atomic = "32"))]
    ERAS.store(era.wrapping_add(1), Ordering::Relaxed);
    era
}

impl Lineage {
    #[inline]
    pub fn era_of(&self, entity: Entity) -> u32 {
        let elder =
            self.elders.get(entity.index() as usize).filter(|(generation, _)| *generation == entity.generation());
        elder.map_or(self.era, |(_, era)| *era)
    }

    /// Begins an era in which every entity is new.
    pub fn start_era(&mut self) {
        self.era = new_era();
        self.elders.clear();
    }

    /// Begins an era with the entities of a snapshot.
    pub fn fork(&mut self, from: &Self, structure: &Structure) {
        self.start_era();
        self.elders.resize(structure.slot_count(), (0, 0));
        for entity in structure.tables().flat_map(|table| structure.table(table).entities()) {
            self.elders[entity.index() as usize] = (entity.generation(), from.era_of(entity));
        }
    }

    pub fn copy_from(&mut self, from: &Self) {
        self.era = from.era;
        self.elders.clone_from(&from.elders);
    }
}
