//! Scattered rows as a list of their numbers: making it from marks, and marking those that a loop has changed.
//!
//! Whether a word has another bit, or a row has changed, is a toss-up. So neither is a branch here.

use alloc::vec::Vec;
use core::borrow::Borrow;

use super::{Bits, Column, Follow, Mark, Store, Stored, Unseen, Watch};
use crate::structure::{Location, Run, Structure, TableId};

/// The space in which the bits of a set are listed.
#[derive(Default)]
pub(crate) struct Listing {
    /// The list, and then room for more.
    numbers: Vec<u32>,
    len: usize,
}

impl Listing {
    #[inline(always)]
    pub fn numbers(&self) -> &[u32] {
        &self.numbers[..self.len]
    }

    /// Clears the set, and gives its bits in order.
    pub fn take(&mut self, set: &mut Bits) -> &[u32] {
        let (numbers, mut len) = (&mut self.numbers, 0);
        set.drain_words(|word, mut bits| {
            if numbers.len() < len + 64 {
                numbers.resize(2 * len + 64, 0);
            }
            let (room, mut count) = (&mut numbers[len..][..64], 0);
            loop {
                // Few words have more. What is written past the last bit is not counted.
                for _ in 0..4 {
                    room[count % 64] = word as u32 * 64 + bits.trailing_zeros();
                    count += usize::from(bits != 0);
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
            len += count;
        });
        self.len = len;
        self.numbers()
    }

    /// Clears a watcher's marks, and adds the entity index of each.
    #[inline]
    pub fn take_entities(&mut self, unseen: &mut Unseen, structure: &Structure, indices: &mut Vec<u32>) {
        for (table, marked) in structure.tables().zip(&mut unseen.rows) {
            let rows = structure.rows(table);
            indices.extend(self.take(marked).iter().map(|&row| rows[row as usize]));
        }
        indices.extend_from_slice(self.take(&mut unseen.by_key));
    }

    /// Keeps those of the last list that pass a test.
    #[inline(always)]
    pub fn retain(&mut self, test: impl Fn(u32) -> bool) -> &[u32] {
        let (numbers, mut count) = (&mut self.numbers[..self.len], 0);
        for position in 0..numbers.len() {
            let number = numbers[position];
            numbers[count] = number;
            count += usize::from(test(number));
        }
        self.len = count;
        self.numbers()
    }
}

impl<S, C: Stored<S>> Store<S, C> {
    /// Lends the store to a loop over these rows of a table, which sets a flag for each that it changes.
    #[inline(always)]
    pub fn marking_rows<'a>(
        &'a mut self,
        table: Run<'_>,
        rows: &'a [u32],
        flags: &'a mut [u8],
    ) -> MarkingRows<'a, S, C> {
        let flags = &mut flags[..rows.len()];
        flags.fill(0);
        MarkingRows { store: self, table: table.table, rows, flags }
    }

    /// Passes on the entity that a handle names, for each of these rows of a table, so that `load` can start to load its
    /// values. In the loop itself each row would wait for its handle, then for the slot, and then for the value.
    #[inline(always)]
    pub fn prefetch_behind<H: Follow>(
        &self,
        table: Run<'_>,
        rows: &[u32],
        handle: impl Fn(&C) -> H,
        load: impl Fn(Location),
    ) {
        let column = &self.columns[table.table.index()];
        let named = || rows.iter().filter_map(|&row| handle(column.get(row as usize)?.borrow()).entity());
        named().for_each(|entity| table.structure.prefetch(entity.index));
        named().filter_map(|entity| table.structure.locate(entity)).for_each(load);
    }

    #[inline(never)]
    fn mark_rows(&mut self, table: TableId, rows: &[u32], flags: &[u8]) {
        const BATCH: usize = 256;
        let mut changed = [0; BATCH];
        for (rows, flags) in rows.chunks(BATCH).zip(flags.chunks(BATCH)) {
            let mut count = 0;
            for (&row, &flag) in rows.iter().zip(flags) {
                changed[count % BATCH] = row;
                count += usize::from(flag);
            }
            for &row in &changed[..count] {
                self.marks.mark(C::WATCHERS, Watch::Changed, Mark::Row(table, row as usize));
            }
        }
    }
}

/// Marks the listed rows whose flag a loop has set to 1, even if that panics.
pub struct MarkingRows<'a, S, C: Stored<S>> {
    store: &'a mut Store<S, C>,
    table: TableId,
    rows: &'a [u32],
    flags: &'a mut [u8],
}

impl<S, C: Stored<S>> MarkingRows<'_, S, C> {
    /// The store, and the flags.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut Store<S, C>, &mut [u8]) {
        (self.store, self.flags)
    }

    /// Drops it.
    #[inline(always)]
    pub fn finish(self) {}
}

impl<S, C: Stored<S>> Drop for MarkingRows<'_, S, C> {
    #[inline(always)]
    fn drop(&mut self) {
        self.store.mark_rows(self.table, self.rows, self.flags);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn a_listing_has_the_set_bits_in_order() {
        let (mut rng, mut bits, mut listing) = (Rng::new(3), Bits::default(), Listing::default());
        for _ in 0..100 {
            for _ in 0..rng.below(12) {
                bits.set_range(rng.below(10_000), [1, 2, 300][rng.below(3)]);
                let cleared = bits.iter().nth(rng.below(5));
                bits.take(cleared.unwrap_or(0));
            }
            let expected = Vec::from_iter(bits.iter().map(|bit| bit as u32));
            assert_eq!(listing.take(&mut bits), expected);
            assert_eq!(bits.count(), 0);
        }
    }
}
