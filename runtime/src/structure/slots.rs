//! Where each handle's entity is, and which handles are free.
//!
//! ```text
//!            stamp                      row
//! alive    | generation | table  |    | its row            |
//! vacant   | next one   | VACANT |    | the next free slot |  <- Allocator::first_free
//! ```
//!
//! A handle's stamp is its generation alone, so one exclusive-or checks the generation and leaves the table.

use alloc::vec::Vec;

use super::{Bookkeeping, Location, Structure, TableId, grown};
use crate::copy::prefetch;
use crate::entity::{TABLE_BITS, TABLE_MASK};
use crate::{Entity, Error, Handle, MAX_ENTITIES, Site};

const VACANT: u32 = TABLE_MASK;
const FIRST_GENERATION: u32 = 1 << TABLE_BITS;
const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Slot {
    stamp: u32,
    pub row: u32,
}

const UNUSED: Slot = Slot { stamp: FIRST_GENERATION | VACANT, row: NO_SLOT };

impl Slot {
    #[inline(always)]
    pub fn move_to(&mut self, table: TableId, row: u32) {
        *self = Self { stamp: self.stamp & !TABLE_MASK | u32::from(table.0), row };
    }
}

/// A column and a row in one word. If there is no such value, the column's number is greater than that of any table.
#[derive(Clone, Copy)]
pub(crate) struct MaybePlace(u64);

impl MaybePlace {
    pub const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(column: usize, row: usize) -> Self {
        Self(column as u64 | (row as u64) << 32)
    }

    #[inline(always)]
    pub fn column(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        (self.0 >> 32) as usize
    }
}

/// The slots alone, for a loop to keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Slots<'a>(&'a [Slot]);

impl Slots<'_> {
    /// The entity's table and row, for a caller whose test of the table's number will also tell whether it is alive.
    #[inline(always)]
    pub fn place(self, entity: Option<Entity>) -> MaybePlace {
        let Some(entity) = entity else { return MaybePlace::NONE };
        let Some(slot) = self.0.get(entity.index as usize) else { return MaybePlace::NONE };
        MaybePlace(MaybePlace::new(slot.stamp as usize, slot.row as usize).0 ^ u64::from(entity.stamp.get()))
    }
}

impl Structure {
    #[inline(always)]
    pub(crate) fn slots(&self) -> Slots<'_> {
        Slots(&self.slots)
    }

    /// Where the entity is, if it is alive.
    #[inline(always)]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        let (slots, index) = (self.slots.as_slice(), entity.index as usize);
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

    /// The entity's row, if it is alive and in this table.
    #[inline(always)]
    pub(crate) fn row_in(&self, table: TableId, entity: Entity) -> Option<u32> {
        let slot = self.slots.get(entity.index as usize)?;
        (slot.stamp == entity.stamp.get() | u32::from(table.0)).then_some(slot.row)
    }

    /// Starts to load the slot of the entity with this index.
    #[inline(always)]
    pub(crate) fn prefetch(&self, index: u32) {
        prefetch(self.slots.as_ptr().wrapping_add(index as usize).cast());
    }

    #[inline(always)]
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<Location, Error> {
        match self.locate(entity) {
            Some(at) => Ok(at),
            None => Err(Error::Dead { entity, despawned: self.despawn_site(entity) }),
        }
    }

    #[cold]
    fn despawn_site(&self, entity: Entity) -> Option<Site> {
        let (dead, site) = (*self.despawn_sites.get(entity.index as usize)?)?;
        (dead == entity).then_some(site)
    }

    pub(crate) fn set_despawn_site(&mut self, entity: Entity, site: Option<Site>) {
        *grown(&mut self.despawn_sites, entity.index, || None) = site.map(|site| (entity, site));
    }

    /// The place of an entity that is known to be alive.
    #[inline(always)]
    pub(crate) fn at(&self, index: u32) -> Location {
        let slot = self.slots.as_slice()[index as usize];
        Location { table: TableId((slot.stamp & TABLE_MASK) as u16), row: slot.row, index }
    }

    /// The place of the entity that has this index, if any has.
    #[inline(always)]
    pub(crate) fn occupant(&self, index: u32) -> Option<Location> {
        (self.slots.get(index as usize)?.stamp & TABLE_MASK != VACANT).then(|| self.at(index))
    }

    /// The handle of an entity that is known to be alive. It cannot panic, so it costs nothing when unused.
    #[inline(always)]
    pub fn entity(&self, index: u32) -> Entity {
        let slots = self.slots.as_slice();
        Entity::new(index, if (index as usize) < slots.len() { slots[index as usize].stamp } else { 0 })
    }

    /// One more than the highest index that an entity has had.
    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn reserve_slots(&mut self, total: usize) -> bool {
        self.slots.try_reserve(total.saturating_sub(self.slots.len())).is_ok()
    }

    /// Gives a reserved handle, or one that has left its table, the last row of this one.
    #[inline(always)]
    pub(crate) fn place(&mut self, entity: Entity, table: TableId, bookkeeping: Bookkeeping) -> Location {
        let (at, index) = (self.push_row(table, entity.index, bookkeeping), entity.index as usize);
        let slot = Slot { stamp: entity.stamp.get() | u32::from(table.0), row: at.row };
        match self.slots.get_mut(index) {
            Some(old) => *old = slot,
            None => {
                self.skip_to(index);
                self.slots.push(slot);
            }
        }
        at
    }

    /// Covers the handles that are reserved and not yet placed.
    #[inline(always)]
    fn skip_to(&mut self, index: usize) {
        if index > self.slots.len() {
            self.slots.resize(index, UNUSED);
        }
    }
}

/// Hands out handles. Reserving one only reads the slots, so a system can do that while others look entities up.
#[derive(Clone)]
pub struct Allocator {
    first_free: u32,
    /// The lowest index that was never handed out.
    fresh: u32,
    /// On a client, the indices below this are the server's to hand out.
    floor: u32,
}

impl Default for Allocator {
    fn default() -> Self {
        Self { first_free: NO_SLOT, fresh: 0, floor: 0 }
    }
}

impl Allocator {
    /// How many indices it has handed out.
    pub(crate) fn issued(&self) -> u32 {
        self.fresh
    }

    /// The handles that it gives out before any fresh one, in that order.
    pub(crate) fn free<'a>(&self, structure: &'a Structure) -> impl Iterator<Item = Entity> + use<'a> {
        let mut index = self.first_free;
        core::iter::from_fn(move || {
            let next = structure.slots.get(index as usize)?.row;
            Some(structure.entity(core::mem::replace(&mut index, next)))
        })
    }

    /// The handle is dead until it is placed.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, structure: &Structure) -> Entity {
        let index = self.first_free;
        if let Some(slot) = structure.slots.get(index as usize) {
            self.first_free = slot.row;
            return Entity::new(index, slot.stamp);
        }
        self.reserve_fresh()
    }

    #[inline(always)]
    fn reserve_fresh(&mut self) -> Entity {
        assert!((self.fresh as usize) < MAX_ENTITIES, "a world holds at most 2^30 entities");
        self.fresh += 1;
        Entity::new(self.fresh - 1, FIRST_GENERATION)
    }

    /// Reserves a handle and places it.
    #[inline(always)]
    pub(crate) fn place_new(
        &mut self,
        structure: &mut Structure,
        table: TableId,
        bookkeeping: Bookkeeping,
    ) -> (Entity, Location) {
        let (index, row) = (self.first_free, structure.rows(table).len() as u32);
        let Some(slot) = structure.slots.get_mut(index as usize) else {
            let entity = self.reserve_fresh();
            return (entity, structure.place(entity, table, bookkeeping));
        };
        self.first_free = slot.row;
        slot.move_to(table, row);
        (Entity::new(index, slot.stamp), structure.push_row(table, index, bookkeeping))
    }

    /// Reserves and places this many handles.
    #[inline(never)]
    pub(crate) fn place_all<H: Handle>(&mut self, structure: &mut Structure, table: TableId, count: usize) -> Vec<H> {
        let first = structure.rows(table).len() as u32;
        let (mut handles, mut rows) = (alloc::vec![H::assume(Entity::new(0, 0)); count], first..first + count as u32);
        let (mut unset, slots, mut next) = (handles.as_mut_slice(), structure.slots.as_mut_slice(), self.first_free);
        while let Some(slot) = slots.get_mut(next as usize)
            && let Some(handle) = unset.split_off_first_mut()
        {
            *handle = H::assume(Entity::new(core::mem::replace(&mut next, slot.row), slot.stamp));
            slot.move_to(table, rows.start);
            rows.start += 1;
        }
        self.first_free = next;
        if !rows.is_empty() {
            assert!(self.fresh as usize + rows.len() <= MAX_ENTITIES, "a world holds at most 2^30 entities");
            for (handle, index) in unset.iter_mut().zip(self.fresh..self.fresh + rows.len() as u32) {
                *handle = H::assume(Entity::new(index, FIRST_GENERATION));
            }
            structure.skip_to(self.fresh as usize);
            self.fresh += rows.len() as u32;
            structure.slots.extend(rows.map(|row| Slot { stamp: FIRST_GENERATION | u32::from(table.0), row }));
        }
        structure.push_rows(table, handles.iter().map(|&handle| handle.into().index));
        handles
    }

    /// Ends a handle's life. A slot whose generations have run out stays off the free list for good.
    #[inline(always)]
    pub(crate) fn release(&mut self, structure: &mut Structure, entity: Entity) {
        let (slot, stamp) = (&mut structure.slots[entity.index as usize], entity.stamp.get());
        *slot = match stamp.checked_add(FIRST_GENERATION) {
            Some(next) => Slot { stamp: next | VACANT, row: core::mem::replace(&mut self.first_free, entity.index) },
            None => Slot { stamp: stamp | VACANT, row: NO_SLOT },
        };
    }

    /// Takes the slot that was released last off the free list again, if it is the server's.
    #[inline(always)]
    pub(crate) fn withhold(&mut self, structure: &mut Structure) {
        if self.first_free < self.floor {
            self.first_free = core::mem::replace(&mut structure.slots[self.first_free as usize].row, NO_SLOT);
        }
    }

    /// Hands out no index below `floor` from now on.
    pub(crate) fn raise_floor(&mut self, structure: &mut Structure, floor: u32) {
        let free = Vec::from_iter(self.free(structure).map(Entity::index).filter(|&index| index >= floor));
        (self.first_free, self.fresh, self.floor) = (NO_SLOT, self.fresh.max(floor), floor);
        for index in free.into_iter().rev() {
            structure.slots[index as usize].row = core::mem::replace(&mut self.first_free, index);
        }
    }

    /// Releases every handle that was reserved and will not be placed.
    #[cold]
    pub(crate) fn release_reserved(&mut self, structure: &mut Structure) {
        structure.skip_to(self.fresh as usize);
        let mut reserved: Vec<_> = structure.slots.iter().map(|slot| slot.stamp & TABLE_MASK == VACANT).collect();
        self.free(structure).for_each(|entity| reserved[entity.index as usize] = false);
        for (index, _) in (0..).zip(reserved).skip(self.floor as usize).filter(|(_, is_reserved)| *is_reserved) {
            self.release(structure, structure.entity(index));
        }
    }

    /// An allocator for an empty structure, to which it gives a vacant slot for each of these handles. It hands out
    /// those at the `free` indices, and the others count as reserved.
    pub(crate) fn of(structure: &mut Structure, handles: &[Entity], free: &[u32]) -> Self {
        structure.slots.extend(handles.iter().map(|next| Slot { stamp: next.stamp.get() | VACANT, row: NO_SLOT }));
        let link = |next, &index: &u32| {
            structure.slots[index as usize].row = next;
            index
        };
        Self { first_free: free.iter().rfold(NO_SLOT, link), fresh: handles.len() as u32, floor: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::structure::Table;

    #[test]
    fn a_slot_whose_generation_runs_out_is_retired() {
        let table = Table::new([].into_iter(), [].into(), None);
        let (mut structure, mut allocator) = (Structure::new([table].into(), 0, [].into_iter()), Allocator::default());
        let first = allocator.reserve(&structure);
        let (mut entity, mut lives) = (first, 0);
        while entity.index == 0 {
            let at = structure.place(entity, TableId(0), Bookkeeping::None);
            assert_eq!(structure.locate(first).is_some(), lives == 0);
            structure.swap_remove_row(at, Bookkeeping::None);
            allocator.release(&mut structure, entity);
            assert!(structure.locate(entity).is_none());
            (entity, lives) = (allocator.reserve(&structure), lives + 1);
        }
        assert_eq!((lives, entity.index(), entity.generation()), ((1 << 20) - 1, 1, 1));
    }
}
