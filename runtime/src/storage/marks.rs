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

    /// Calls `mark` on the readers that a change or an addition concerns. The caller passes its constant list of
    /// `watchers`, which unrolls the loop.
    #[inline(always)]
    fn tell(&mut self, watchers: &[Watch], event: Watch, mut mark: impl FnMut(&mut Reader)) {
        let mut reader = 0;
        while reader < watchers.len() {
            if matches!((event, watchers[reader]), (Watch::Added, _) | (_, Watch::Changed)) {
                mark(&mut self.readers[reader]);
            }
            reader += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn mark_row(&mut self, watchers: &[Watch], event: Watch, table: TableId, row: usize) {
        self.tell(
            watchers,
            event,
            #[inline(always)]
            |reader| reader.rows[table.index()].set(row),
        );
    }

    #[inline(always)]
    pub(crate) fn mark_beside(&mut self, watchers: &[Watch], event: Watch, key: u32) {
        self.tell(
            watchers,
            event,
            #[inline(always)]
            |reader| reader.beside.set(key as usize),
        );
    }

    #[inline]
    pub(crate) fn forget_beside(&mut self, key: u32) {
        self.readers.iter_mut().for_each(|reader| _ = reader.beside.take(key as usize));
    }

    pub(crate) fn mark_run(&mut self, watchers: &[Watch], run: Run) {
        self.tell(watchers, Watch::Changed, |reader| reader.rows[run.table.index()].set_range(run.start, run.len));
    }

    /// Marks the rows of the run whose flag is 1.
    #[inline(always)]
    pub(crate) fn mark_flagged(&mut self, watchers: &[Watch], run: Run, flags: &[u8]) {
        let (mut any, mut all) = (0, 1);
        for flag in flags {
            (any, all) = (any | flag, all & flag);
        }
        if all == 1 {
            self.mark_run(watchers, run);
        } else if any == 1 {
            self.mark_some(watchers, run, flags);
        }
    }

    fn mark_some(&mut self, watchers: &[Watch], run: Run, flags: &[u8]) {
        let (blocks, rest) = flags.as_chunks::<64>();
        let last = rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
        for (block, bits) in blocks.iter().map(pack).chain([last]).enumerate().filter(|(_, bits)| *bits != 0) {
            self.tell(watchers, Watch::Changed, |reader| {
                reader.rows[run.table.index()].set_from(run.start + block * 64, bits)
            });
        }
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
