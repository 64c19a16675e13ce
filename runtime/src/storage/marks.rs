//! What each watcher of one component or relation has not seen yet.
//!
//! A watcher has a bit per row rather than a list of changes, so its memory is bounded, several writes are one change,
//! and a loop that writes every row marks 64 at a time.

use alloc::boxed::Box;
use core::any::Any;

use super::lazy::Lazy;
use super::{Bits, pack_flags};
use crate::structure::{Run, Structure, TableId};

/// What a watcher looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watch {
    /// `changed`, which includes additions.
    Changed,
    /// `added`.
    Added,
    /// For an index: changes, additions, removals, and values that change row. These watchers come last.
    Index,
}

/// The marks of one watcher.
pub(crate) struct Unseen {
    pub watch: Watch,
    /// By table, then row.
    pub rows: Box<[Bits]>,
    /// By entity index for an optional component, and by key for a pair.
    pub by_key: Bits,
}

impl Unseen {
    pub fn clear(&mut self) {
        self.rows.iter_mut().for_each(Bits::clear);
        self.by_key.clear();
    }

    pub fn count(&self) -> usize {
        self.rows.iter().map(Bits::count).sum::<usize>() + self.by_key.count()
    }

    /// Clears the marks, and passes on the entity index, or the key, of each.
    pub fn drain(&mut self, structure: &Structure, mut each: impl FnMut(u32)) {
        for (table, marked) in structure.tables().zip(&mut self.rows) {
            marked.drain(|row| each(structure.rows(table)[row]));
        }
        self.by_key.drain(|key| each(key as u32));
    }
}

/// An index of a component, and what it has not seen yet. A removal is marked by key.
pub(crate) struct IndexSlot {
    pub unseen: Unseen,
    /// `None` if it must be built anew.
    pub index: Option<Box<dyn Any + Send + Sync>>,
}

/// What each watcher has not seen yet.
pub struct Marks {
    /// For the systems.
    pub(crate) unseen: Box<[Unseen]>,
    pub(super) indexes: Box<[Lazy<IndexSlot>]>,
}

/// The marks of a partition that `N` systems watch, by entity.
pub struct StateMarks<const N: usize>(pub Marks);

impl<const N: usize> Default for StateMarks<N> {
    fn default() -> Self {
        Self(Marks::new(&[Watch::Changed; N], 0))
    }
}

impl Marks {
    pub(crate) fn new(watchers: &[Watch], tables: usize) -> Self {
        let rows = || (0..tables).map(|_| Bits::default()).collect();
        let unseen = |&watch| Unseen { watch, rows: rows(), by_key: Bits::default() };
        let (systems, indexes) = watchers.split_at(watchers.partition_point(|&watch| watch != Watch::Index));
        let indexes = indexes.iter().map(|watch| Lazy::new(IndexSlot { unseen: unseen(watch), index: None }));
        Self { unseen: systems.iter().map(unseen).collect(), indexes: indexes.collect() }
    }

    /// Those of the systems, and then those of the indexes.
    #[inline(always)]
    pub(super) fn all(&mut self) -> impl Iterator<Item = &mut Unseen> {
        self.unseen.iter_mut().chain(self.indexes.iter_mut().map(|slot| &mut slot.get_mut().unseen))
    }

    /// Sets or clears the mark of one key, for every system.
    #[inline]
    pub(crate) fn put_key(&mut self, key: u32, is_marked: bool) {
        self.unseen.iter_mut().for_each(|unseen| unseen.by_key.put(key as usize, is_marked));
    }

    /// For when the values have been replaced without marks.
    pub(crate) fn drop_indexes(&mut self) {
        self.indexes.iter_mut().for_each(|slot| slot.get_mut().index = None);
    }

    pub(super) fn mark_for_indexes(&mut self, mark: Mark) {
        self.indexes.iter_mut().for_each(|slot| mark.bits(&mut slot.get_mut().unseen).set(mark.bit()));
    }

    /// Calls `mark` for the watchers that a change or an addition concerns. The caller passes its constant list of
    /// them, which unrolls the loop.
    #[inline(always)]
    fn tell(&mut self, watchers: &[Watch], event: Watch, mut mark: impl FnMut(&mut Unseen)) {
        let mut watcher = 0;
        while watcher < watchers.len() {
            match (event, watchers[watcher]) {
                (_, Watch::Index) => mark(&mut self.indexes[watcher - self.unseen.len()].get_mut().unseen),
                (Watch::Added, _) | (_, Watch::Changed) => mark(&mut self.unseen[watcher]),
                _ => {}
            }
            watcher += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn mark(&mut self, watchers: &[Watch], event: Watch, mark: Mark) {
        self.tell(
            watchers,
            event,
            #[inline(always)]
            |unseen| mark.bits(unseen).set(mark.bit()),
        );
    }

    #[inline(always)]
    pub(crate) fn is_set(&self, watcher: usize, mark: Mark) -> bool {
        match mark {
            Mark::Row(table, row) => self.unseen[watcher].rows[table.index()].get(row),
            Mark::Key(key) => self.unseen[watcher].by_key.get(key as usize),
        }
    }

    pub(crate) fn mark_run(&mut self, watchers: &[Watch], run: Run<'_>) {
        let len = run.indices.len();
        self.tell(watchers, Watch::Changed, |unseen| unseen.rows[run.table.index()].set_range(run.start, len));
    }

    /// Marks the rows of the run whose flag is 1.
    #[inline(always)]
    pub(crate) fn mark_flagged(&mut self, watchers: &[Watch], run: Run<'_>, flags: &[u8]) {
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

    fn mark_some(&mut self, watchers: &[Watch], run: Run<'_>, flags: &[u8]) {
        for (block, bits) in flags.chunks(64).map(pack_flags).enumerate().filter(|(_, bits)| *bits != 0) {
            self.tell(watchers, Watch::Changed, |unseen| {
                unseen.rows[run.table.index()].set_from(run.start + block * 64, bits)
            });
        }
    }

    /// Moves the marks of one place to another, or with `None` drops them.
    #[inline]
    pub(crate) fn transfer(&mut self, from: Mark, to: Option<Mark>) {
        self.all().for_each(|unseen| {
            let marked = from.bits(unseen).take(from.bit());
            to.into_iter().for_each(|to| to.bits(unseen).put(to.bit(), marked));
        });
    }

    pub(crate) fn swap(&mut self, table: TableId, a: usize, b: usize) {
        for unseen in self.all() {
            let rows = &mut unseen.rows[table.index()];
            let (was_a, was_b) = (rows.get(a), rows.get(b));
            rows.put(a, was_b);
            rows.put(b, was_a);
        }
    }
}

/// Where the marks of one value are.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Row(TableId, usize),
    Key(u32),
}

impl Mark {
    #[inline(always)]
    fn bits(self, unseen: &mut Unseen) -> &mut Bits {
        match self {
            Self::Row(table, _) => &mut unseen.rows[table.index()],
            Self::Key(_) => &mut unseen.by_key,
        }
    }

    #[inline(always)]
    fn bit(self) -> usize {
        match self {
            Self::Row(_, row) => row,
            Self::Key(key) => key as usize,
        }
    }
}
