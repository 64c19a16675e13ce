//! The short records of this tick, so that clients which lag alike share the work of writing each.

use alloc::vec::Vec;

use ecsgen_runtime::Replicates;

use super::table::Table;
use super::views::{View, Views};
use super::writing::{nearness, write_record};
use crate::bits::Bits;
use crate::catalog::Catalog;

const ENTRIES: usize = 1 << 13;

/// A record for one who is not the owner.
#[derive(Clone, Copy, Default)]
struct Entry {
    bits: u64,
    tick: u64,
    slot: u32,
    /// The same leaves follow for every client whose acknowledged version is from this to that many ticks old.
    ages: [u32; 2],
    nearness: u8,
    len: u8,
}

/// A record displaces whichever has its place.
pub(super) struct Shared(Vec<Entry>);

impl Default for Shared {
    fn default() -> Self {
        Self(alloc::vec![Entry::default(); ENTRIES])
    }
}

impl Shared {
    /// Does what [`write_record`] does.
    #[inline]
    pub fn write<S: Replicates>(
        &mut self,
        (catalog, table, views): (&Catalog<S>, &Table, &Views),
        slot: u32,
        view: &View,
        out: &mut Bits,
    ) {
        let (record, start) = (&table.records[slot as usize], out.len());
        let is_usual = view.is_present && !view.is_owner && view.acknowledged >= view.since.max(view.targets_changed);
        let Some(age) = u32::try_from(table.tick - view.acknowledged).ok().filter(|_| is_usual) else {
            return write_record((catalog, table, views), slot, view, out);
        };
        let nearness = nearness(record, view) as u8;
        let place = (slot << 4 | u32::from(nearness)).wrapping_mul(0x9E37_79B9) >> (32 - ENTRIES.ilog2());
        let entry = &mut self.0[place as usize];
        let [least, most] = entry.ages;
        if (entry.tick, entry.slot, entry.nearness) == (table.tick, slot, nearness) && (least..=most).contains(&age) {
            return out.put(entry.bits, entry.len.into());
        }

        write_record((catalog, table, views), slot, view, out);
        let (len, mut ages) = (out.len() - start, [0, u32::MAX]);
        if len > 64 {
            return;
        }
        let mut note = |tick: u64| match u32::try_from(table.tick - tick).unwrap_or(u32::MAX) {
            changed if changed < age => ages[0] = ages[0].max(changed + 1),
            changed => ages[1] = ages[1].min(changed),
        };
        for part in record.layout.iter().flat_map(|&it| &catalog.layouts[it].parts).filter(|part| !part.to_owner) {
            let (item, whole) = (&catalog.items[part.item], record.cells[part.cell]);
            note(whole.changed);
            if whole.changed > view.acknowledged {
                note(whole.came_or_went());
                record.cells[part.cell + 1..][..item.leaves.len()].iter().for_each(|cell| note(cell.changed));
            }
        }
        *entry = Entry { bits: out.last_bits(len as u32), tick: table.tick, slot, ages, nearness, len: len as u8 };
    }
}
