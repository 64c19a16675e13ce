//! Who exists, in which row, with which optional components and linked to whom: all of a world but its values.
//!
//! It does not change while systems run, so any number of them can share it. Entities go by index here, and
//! components, partitions and relations by their positions in the schema.

mod graph;
mod groups;
mod holders;
#[cfg(any(feature = "snapshot", feature = "save", feature = "trees"))]
pub(crate) mod link_order;
mod lists;
mod order;
mod relations;
mod restored;
mod rows;
mod slots;
mod sparse_set;
mod subtrees;
mod table_set;
mod target_rows;
mod walk;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(crate) use graph::Graph;
pub use graph::PairKey;
pub(crate) use groups::Sorter;
pub use holders::Held;
pub(crate) use lists::Items;
pub use order::Order;
pub(crate) use order::Ordered;
pub use restored::RestoredEntities;
pub(crate) use rows::Table;
pub use rows::{Bookkeeping, Location, Run};
pub use slots::Allocator;
pub(crate) use slots::MaybePlace;
pub(crate) use sparse_set::SparseSet;
pub(crate) use subtrees::{Branch, Subtrees};
pub(crate) use table_set::TableIds;
pub use table_set::{TableId, TableRange, TableSet};
pub(crate) use target_rows::NO_TARGET;
pub(crate) use walk::{Toward, Walk};

use crate::{Entity, Site, copy::copy_vec};

/// All of a world but its values.
pub struct Structure {
    /// By entity.
    slots: Vec<slots::Slot>,
    tables: Box<[Table]>,
    /// By component: the entities that have it as an optional one.
    optional: Box<[SparseSet]>,
    holders: holders::Holders,
    relations: Box<[relations::RelationIndex]>,
    /// By entity: the last one to die at that index, and where. Only debug builds fill it.
    despawn_sites: Vec<Option<(Entity, Site)>>,
    /// Rises whenever an entity changes its row, its optional components, its states or its links. What an index has
    /// learnt of those holds until then.
    pub(crate) version: u64,
    /// Whether a client is making it like its server's. States then need no pairs, which may be hidden or yet to come.
    pub(crate) is_mirroring: bool,
    /// Empty unless some system has `restored = true`.
    pub restored: RestoredEntities,
    /// The points that searches have sorted, for other searches of the same. The box keeps the lock out of the structure,
    /// of which loops may then assume that it does not change.
    #[cfg(all(feature = "spatial", target_has_atomic = "ptr"))]
    pub(crate) sortings: Box<crate::lock::Shared<Vec<alloc::sync::Arc<dyn core::any::Any + Send + Sync>>>>,
}

impl Structure {
    pub(crate) fn new(tables: Box<[Table]>, components: usize, graphs: impl Iterator<Item = Graph>) -> Self {
        Self {
            slots: Vec::new(),
            tables,
            optional: (0..components).map(|_| SparseSet::default()).collect(),
            holders: holders::Holders::default(),
            relations: graphs.map(Into::into).collect(),
            despawn_sites: Vec::new(),
            version: 0,
            is_mirroring: false,
            restored: RestoredEntities::default(),
            #[cfg(all(feature = "spatial", target_has_atomic = "ptr"))]
            sortings: Box::default(),
        }
    }

    /// Takes on the other's entities, rows and flags, in its own memory.
    pub(crate) fn copy_entities(&mut self, from: &Self) {
        self.version += 1;
        copy_vec(&mut self.slots, &from.slots);
        self.tables.iter_mut().zip(&from.tables).for_each(|(to, from)| to.copy_from(from));
        self.relations.iter_mut().for_each(|relation| relation.note_all_moved());
    }

    #[inline(always)]
    pub(crate) fn optional(&self, component: usize) -> &SparseSet {
        &self.optional[component]
    }

    #[inline(always)]
    pub(crate) fn optional_mut(&mut self, component: usize) -> &mut SparseSet {
        self.version += 1;
        &mut self.optional[component]
    }
}

/// The item at `index`, after filling the vector up to it if need be.
#[inline(always)]
pub(crate) fn grown<T>(items: &mut Vec<T>, index: u32, filler: impl FnMut() -> T) -> &mut T {
    #[cold]
    #[inline(never)]
    fn grow<T>(items: &mut Vec<T>, index: usize, filler: impl FnMut() -> T) -> &mut T {
        // Filling ahead saves a call for each of a row of new entities.
        items.resize_with((index + 1).next_multiple_of(256), filler);
        &mut items[index]
    }

    let index = index as usize;
    if index < items.len() { &mut items[index] } else { grow(items, index, filler) }
}
