//! Where each handle's entity is, and which handles are free.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Location, TableId};
use crate::entity::{TABLE_BITS, TABLE_MASK};
use crate::{Entity, Handle};

/// The most entities that a world holds at once.
pub const MAX_ENTITIES: usize = 1 << 30;

/// In place of a table, for a slot with no entity.
const VACANT: u32 = TABLE_MASK;
const FIRST_GENERATION: u32 = 1 << TABLE_BITS;
pub(crate) const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[repr(align(8))]
pub(crate) struct Slot {
    /// The generation above the table. A vacant slot has the generation that its next entity will get.
    pub stamp: u32,
    /// For a vacant slot, the next free one.
    pub row: u32,
}

const UNUSED: Slot = Slot { stamp: FIRST_GENERATION | VACANT, row: NO_SLOT };

#[derive(Default)]
pub(crate) struct Slots(pub Vec<Slot>);

impl Slots {
    #[inline(always)]
    pub fn locate(&self, entity: Entity) -> Option<Location> {
        let (slots, index) = (self.0.as_slice(), entity.index as usize);
        if index >= slots.len() {
            return None;
        }
        let slot = slots[index];
        let table = slot.stamp ^ entity.stamp.get();
        if table < VACANT {
            Some(Location { table: TableId(table as u16), row: slot.row, index: entity.index })
        } else {
            None
        }
    }

    /// The place of an entity that is known to be alive.
    #[inline(always)]
    pub fn at(&self, index: u32) -> Location {
        let slot = self.0.as_slice()[index as usize];
        Location { table: TableId((slot.stamp & TABLE_MASK) as u16), row: slot.row, index }
    }

    /// The handle of an entity that is known to be alive. It cannot panic, so it costs nothing when unused.
    #[inline(always)]
    pub fn entity(&self, index: u32) -> Entity {
        let slots = self.0.as_slice();
        Entity::new(index, if (index as usize) < slots.len() { slots[index as usize].stamp } else { 0 })
    }

    #[inline(always)]
    pub fn place(&mut self, entity: Entity, table: TableId, row: u32) {
        let slot = Slot { stamp: entity.stamp.get() | u32::from(table.0), row };
        let index = entity.index as usize;
        if let Some(old) = self.0.get_mut(index) {
            *old = slot;
            return;
        }
        if index > self.0.len() {
            self.skip_to(index);
        }
        self.0.push(slot);
    }

    #[cold]
    fn skip_to(&mut self, index: usize) {
        self.0.resize(index, UNUSED);
    }

    #[inline(always)]
    pub fn set_row(&mut self, index: u32, row: u32) {
        self.0[index as usize].row = row;
    }

    #[inline(always)]
    pub fn set_place(&mut self, index: u32, table: TableId, row: u32) {
        let slot = &mut self.0[index as usize];
        *slot = Slot { stamp: slot.stamp & !TABLE_MASK | u32::from(table.0), row };
    }
}

/// Hands out handles. It only reads the slots to do so, which lets a system reserve a handle while others look
/// entities up.
#[derive(Clone)]
pub struct Allocator {
    pub(crate) first_free: u32,
    /// The lowest index that was never handed out.
    pub(crate) fresh: u32,
}

impl Default for Allocator {
    fn default() -> Self {
        Self { first_free: NO_SLOT, fresh: 0 }
    }
}

impl Allocator {
    /// The handle is dead until it is placed.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, slots: &Slots) -> Entity {
        let index = self.first_free;
        if let Some(slot) = slots.0.get(index as usize) {
            self.first_free = slot.row;
            return Entity::new(index, slot.stamp);
        }
        assert!((self.fresh as usize) < MAX_ENTITIES, "a world holds at most 2^30 entities");
        self.fresh += 1;
        Entity::new(self.fresh - 1, FIRST_GENERATION)
    }

    /// Makes the lowest fresh index a vacant slot that is not free, whose next entity would be `next`.
    pub(crate) fn pass_over(&mut self, slots: &mut Slots, next: Entity) {
        slots.0.push(Slot { stamp: next.stamp.get() | VACANT, row: NO_SLOT });
        self.fresh += 1;
    }

    /// Makes such a slot the first free one.
    pub(crate) fn offer(&mut self, slots: &mut Slots, index: u32) {
        slots.set_row(index, core::mem::replace(&mut self.first_free, index));
    }

    /// A handle that is alive at once, in this row.
    #[inline(always)]
    pub(crate) fn occupy(&mut self, slots: &mut Slots, table: TableId, row: u32) -> Entity {
        let index = self.first_free;
        let Some(slot) = slots.0.get_mut(index as usize) else {
            let entity = self.reserve(slots);
            slots.place(entity, table, row);
            return entity;
        };
        let Slot { stamp, row: next } = *slot;
        (self.first_free, *slot) = (next, Slot { stamp: stamp & !TABLE_MASK | u32::from(table.0), row });
        Entity::new(index, stamp)
    }

    /// [`occupy`](Self::occupy) for each of these rows.
    #[inline]
    pub(crate) fn occupy_all<H: Handle>(&mut self, slots: &mut Slots, table: TableId, mut rows: Range<u32>) -> Vec<H> {
        let (mut handles, mut first_free) = (alloc::vec![H::assume(Entity::new(0, 0)); rows.len()], self.first_free);
        let (mut unset, free) = (handles.as_mut_slice(), slots.0.as_mut_slice());
        while let Some(slot) = free.get_mut(first_free as usize)
            && let Some(handle) = unset.split_off_first_mut()
        {
            *handle = H::assume(Entity::new(first_free, slot.stamp));
            first_free = slot.row;
            *slot = Slot { stamp: slot.stamp & !TABLE_MASK | u32::from(table.0), row: rows.start };
            rows.start += 1;
        }
        self.first_free = first_free;
        if !rows.is_empty() {
            assert!(self.fresh as usize + rows.len() <= MAX_ENTITIES, "a world holds at most 2^30 entities");
            for (handle, index) in unset.iter_mut().zip(self.fresh..self.fresh + rows.len() as u32) {
                *handle = H::assume(Entity::new(index, FIRST_GENERATION));
            }
            slots.skip_to(self.fresh as usize);
            self.fresh += rows.len() as u32;
            slots.0.extend(rows.map(|row| Slot { stamp: FIRST_GENERATION | u32::from(table.0), row }));
        }
        handles
    }

    #[inline(always)]
    pub(crate) fn release(&mut self, slots: &mut Slots, entity: Entity) {
        let slot = &mut slots.0[entity.index as usize];
        if let Some(next) = entity.stamp.get().checked_add(FIRST_GENERATION) {
            *slot = Slot { stamp: next | VACANT, row: self.first_free };
            self.first_free = entity.index;
        } else {
            // Its generations have run out, so it stays off the free list for good.
            *slot = Slot { stamp: entity.stamp.get() | VACANT, row: NO_SLOT };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_whose_generation_runs_out_is_retired() {
        let (mut slots, mut allocator) = (Slots::default(), Allocator::default());
        let first = allocator.reserve(&slots);
        let mut entity = first;
        let mut lives = 0;
        while entity.index == 0 {
            slots.place(entity, TableId(0), 0);
            assert_eq!(slots.locate(first).is_some(), lives == 0);
            allocator.release(&mut slots, entity);
            assert!(slots.locate(entity).is_none());
            entity = allocator.reserve(&slots);
            lives += 1;
        }
        assert_eq!(lives, (1 << 20) - 1);
        assert_eq!((entity.index(), entity.generation()), (1, 1));
    }
}
