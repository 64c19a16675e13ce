//! What each watcher of one component or relation has not seen yet.
//!
//! A reader has a bit per row rather than a list of changes, so its memory is bounded, several writes are one change,
//! and a loop that writes every row marks 64 at a time.

use alloc::boxed::Box;

use super::Bits;
use crate::schema::Watch;
use crate::structure::{Run, TableId};

pub(crate) struct Reader {
    pub watch: Watch,
    /// By table, then row.
    pub rows: Box<[Bits]>,
    /// For what lives beside the tables: by entity index for an optional component, by key for a pair.
    pub beside: Bits,
}

impl Reader {
    pub fn clear(&mut self) {
        self.rows.iter_mut().for_each(Bits::clear);
        self.beside.clear();
    }
}

pub struct Marks {
    pub(crate) readers: Box<[Reader]>,
}

impl Marks {
    pub(crate) fn new(watchers: &[Watch], tables: usize) -> Self {
        let rows = || (0..tables).map(|_| Bits::default()).collect();
        Self {
            readers: watchers.iter().map(|&watch| Reader { watch, rows: rows(), beside: Bits::default() }).collect(),
        }
    }

    /// The readers that a change or an addition concerns.
    #[inline(always)]
    fn told_of(&mut self, event: Watch) -> impl Iterator<Item = &mut Reader> {
        self.readers.iter_mut().filter(move |reader| event == Watch::Added || reader.watch == Watch::Changed)
    }

    #[inline(always)]
    pub(crate) fn mark_row(&mut self, event: Watch, table: TableId, row: usize) {
        self.told_of(event).for_each(|reader| reader.rows[table.index()].set(row));
    }

    #[inline(always)]
    pub(crate) fn mark_beside(&mut self, event: Watch, key: u32) {
        self.told_of(event).for_each(|reader| reader.beside.set(key as usize));
    }

    #[inline]
    pub(crate) fn forget_beside(&mut self, key: u32) {
        self.readers.iter_mut().for_each(|reader| _ = reader.beside.take(key as usize));
    }

    pub(crate) fn mark_run(&mut self, run: Run) {
        self.told_of(Watch::Changed).for_each(|reader| reader.rows[run.table.index()].set_range(run.start, run.len));
    }

    /// Marks the rows of the run whose flag is 1.
    #[inline]
    pub(crate) fn mark_flagged(&mut self, run: Run, flags: &[u8]) {
        let mut mark = |block: usize, bits: u64| {
            if bits != 0 {
                for reader in self.told_of(Watch::Changed) {
                    reader.rows[run.table.index()].set_from(run.start + block * 64, bits);
                }
            }
        };
        let (blocks, rest) = flags.as_chunks::<64>();
        blocks.iter().enumerate().for_each(|(block, flags)| mark(block, pack(flags)));
        mark(blocks.len(), rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag)));
    }

    /// Follows a table's last row into a gap, whose own marks go.
    #[inline]
    pub(crate) fn fill_gap(&mut self, table: TableId, gap: usize, last: usize) {
        for reader in &mut self.readers {
            let rows = &mut reader.rows[table.index()];
            let marked = rows.take(last);
            rows.put(gap, marked && gap != last);
        }
    }

    /// Gives the place `to` the marks of the place `from`.
    #[inline]
    pub(crate) fn copy(&mut self, from: Mark, to: Mark) {
        for reader in &mut self.readers {
            let marked = from.bits(reader).get(from.bit());
            to.bits(reader).put(to.bit(), marked);
        }
    }

    pub(crate) fn swap(&mut self, table: TableId, a: usize, b: usize) {
        for reader in &mut self.readers {
            let rows = &mut reader.rows[table.index()];
            let (was_a, was_b) = (rows.get(a), rows.get(b));
            rows.put(a, was_b);
            rows.put(b, was_a);
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Row(TableId, usize),
    Beside(u32),
}

impl Mark {
    #[inline(always)]
    fn bits(self, reader: &mut Reader) -> &mut Bits {
        match self {
            Self::Row(table, _) => &mut reader.rows[table.index()],
            Self::Beside(_) => &mut reader.beside,
        }
    }

    #[inline(always)]
    fn bit(self) -> usize {
        match self {
            Self::Row(_, row) => row,
            Self::Beside(key) => key as usize,
        }
    }
}

/// One bit from each byte, which is 0 or 1. The multiplication gathers eight of them in the top byte.
#[inline(always)]
fn pack(flags: &[u8; 64]) -> u64 {
    let eights = flags.as_chunks::<8>().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
    eights.enumerate().fold(0, |bits, (i, eight)| bits | (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (i * 8))
}
