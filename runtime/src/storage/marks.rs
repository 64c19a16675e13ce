//! What each watcher of one component or relation has not seen yet.
//!
//! A watcher has a bit per row rather than a list of changes, so its memory is bounded, several writes are one change,
//! and a loop that writes every row marks 64 at a time.

use alloc::boxed::Box;

use super::lazy::{Erased, Lazy};
use super::{Bits, Followers, pack_flags};
use crate::structure::{Run, Structure, TableId, TableSet};

/// What a watcher looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watch {
    /// `changed`, which includes additions.
    Changed,
    /// `added`.
    Added,
    /// For either component of `changed = ["Handle.Component"]`: changes, additions and removals.
    Followed,
    /// `due`, which no write concerns.
    Due,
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
    /// For [`Watch::Followed`], the indices of the entities whose value has been taken away.
    pub lost: Bits,
    /// For such a watcher of the component with the handle, what each handle led to.
    pub followers: Option<Box<Followers>>,
}

impl Unseen {
    #[inline(always)]
    pub fn put(&mut self, mark: Mark, is_marked: bool) {
        mark.bits(self).put(mark.bit(), is_marked);
    }

    pub fn clear(&mut self) {
        self.rows.iter_mut().for_each(Bits::clear);
        self.by_key.clear();
        self.lost.clear();
    }

    pub fn copy_from(&mut self, from: &Self) {
        self.rows.iter_mut().zip(&from.rows).for_each(|(to, from)| to.copy_from(from));
        self.by_key.copy_from(&from.by_key);
        self.lost.copy_from(&from.lost);
        match &from.followers {
            Some(followers) => self.followers.get_or_insert_default().copy_from(followers),
            None => self.followers = None,
        }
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
    /// The tables of its query, once it has been built. The rows of other tables get no marks, and do not make it
    /// stale.
    pub tables: &'static TableSet,
    /// How many more marks are worth keeping. At zero the slot is stale, its index must be rebuilt, and `unseen` means
    /// nothing.
    pub allowance: usize,
    /// What scans have cost in place of a rebuild. Unless it is zero, that rebuild is still due.
    pub scanned: usize,
    /// The entities in other tables than the query's whose values were out of reach, and the structure's version then.
    pub set_aside: Option<(Bits, u64)>,
    pub index: Option<Erased>,
}

impl Lazy<IndexSlot> {
    #[inline(always)]
    fn records(&mut self, mark: Mark) -> bool {
        match mark {
            Mark::Row(table, _) => self.peek().tables.contains(table),
            Mark::Key(_) => true,
        }
    }

    /// Where to put `count` marks, unless a rebuild is certain.
    #[inline(always)]
    fn spend(&mut self, count: usize) -> Option<&mut Unseen> {
        let slot = self.get_mut();
        slot.allowance = slot.allowance.saturating_sub(count);
        (slot.allowance > 0).then_some(&mut slot.unseen)
    }

    /// Out of line, so that dropping a guard on an indexed value is little enough code to be inlined.
    #[inline(never)]
    fn spend_on(&mut self, count: usize, mark: impl Fn(&mut Unseen)) {
        self.spend(count).into_iter().for_each(mark);
    }

    /// Where to put `count` marks in the table of `first`, unless the index ignores that.
    #[inline(always)]
    fn spend_at(&mut self, first: Mark, count: usize) -> Option<&mut Unseen> {
        if self.peek().allowance > 0 && self.records(first) { self.spend(count) } else { None }
    }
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
        let unseen =
            |&watch| Unseen { watch, rows: rows(), by_key: Bits::default(), lost: Bits::default(), followers: None };
        let (systems, indexes) = watchers.split_at(watchers.partition_point(|&watch| watch != Watch::Index));
        let slot = |watch| {
            let tables = const { &TableSet::new(&[]) };
            Lazy::new(IndexSlot {
                unseen: unseen(watch),
                tables,
                allowance: 0,
                scanned: 0,
                set_aside: None,
                index: None,
            })
        };
        Self { unseen: systems.iter().map(unseen).collect(), indexes: indexes.iter().map(slot).collect() }
    }

    /// The marks of the systems, and then those of the indexes.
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
        self.indexes.iter_mut().map(Lazy::get_mut).for_each(|slot| (slot.index, slot.allowance) = (None, 0));
    }

    /// For a part of a store, whose marks go back to the whole.
    pub(super) fn stand_in_for(&mut self, whole: &mut Self) {
        for (part, whole) in self.indexes.iter_mut().map(Lazy::get_mut).zip(&mut whole.indexes) {
            (part.tables, part.allowance) = (whole.peek().tables, usize::MAX);
        }
    }

    /// Tells the indexes that two rows have changed places.
    pub(super) fn swap_for_indexes(&mut self, table: TableId, rows: [usize; 2]) {
        for unseen in self.indexes.iter_mut().filter_map(|slot| slot.spend_at(Mark::Row(table, 0), 2)) {
            rows.into_iter().for_each(|row| unseen.rows[table.index()].set(row));
        }
    }

    /// Tells the indexes that the value of entity `index` has left `from`, which the row `last` fills.
    #[inline(always)]
    pub(super) fn move_for_indexes(&mut self, index: u32, from: Mark, last: usize, to: Option<Mark>) {
        #[inline(never)]
        fn mark(slot: &mut Lazy<IndexSlot>, index: u32, from: Mark, last: usize, to: Option<Mark>) {
            let to = to.filter(|&to| slot.records(to));
            let has_left = slot.records(from);
            if !has_left && to.is_none() {
                return;
            }
            let Some(unseen) = slot.spend(2) else { return };
            if let (Mark::Row(table, row), true) = (from, has_left) {
                unseen.rows[table.index()].set(row);
                unseen.rows[table.index()].take(last);
            }
            let to = to.unwrap_or(Mark::Key(index));
            to.bits(unseen).set(to.bit());
        }

        for slot in &mut self.indexes {
            if slot.peek().allowance > 0 && (to.is_some() || slot.records(from)) {
                mark(slot, index, from, last, to);
            }
        }
    }

    /// Calls `mark` for the watchers that a change or an addition concerns. The caller passes its constant list of
    /// them, which unrolls the loop. `mark` sets `count` marks, in the table of `first`.
    #[inline(always)]
    fn tell(
        &mut self,
        watchers: &[Watch],
        event: Watch,
        (first, count): (Mark, usize),
        mark: impl Fn(&mut Unseen) + Copy,
    ) {
        let mut watcher = 0;
        while watcher < watchers.len() {
            match (event, watchers[watcher]) {
                (Watch::Due, Watch::Due) => mark(&mut self.unseen[watcher]),
                (Watch::Due, _) | (_, Watch::Due) => {}
                (_, Watch::Index) => {
                    let slot = &mut self.indexes[watcher - self.unseen.len()];
                    if slot.peek().allowance > 0 && slot.records(first) {
                        slot.spend_on(count, mark);
                    }
                }
                (Watch::Added, _) | (_, Watch::Changed | Watch::Followed) => mark(&mut self.unseen[watcher]),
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
            (mark, 1),
            #[inline(always)]
            move |unseen| mark.bits(unseen).set(mark.bit()),
        );
    }

    /// Tells the watchers of handles that the value of entity `index` has been taken away.
    #[inline(always)]
    pub(super) fn mark_lost(&mut self, watchers: &[Watch], index: u32) {
        let mut watcher = 0;
        while watcher < watchers.len() {
            if let Watch::Followed = watchers[watcher] {
                self.unseen[watcher].lost.set(index as usize);
            }
            watcher += 1;
        }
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
        let marks = (Mark::Row(run.table, run.start), len);
        self.tell(watchers, Watch::Changed, marks, |unseen| unseen.rows[run.table.index()].set_range(run.start, len));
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
            let marks = (Mark::Row(run.table, run.start), bits.count_ones() as usize);
            self.tell(watchers, Watch::Changed, marks, |unseen| {
                unseen.rows[run.table.index()].set_from(run.start + block * 64, bits)
            });
        }
    }

    /// Moves the systems' marks of one place to another, or with `None` drops them.
    #[inline]
    pub(crate) fn transfer(&mut self, from: Mark, to: Option<Mark>) {
        self.unseen.iter_mut().for_each(|unseen| {
            let marked = from.bits(unseen).take(from.bit());
            to.into_iter().for_each(|to| to.bits(unseen).put(to.bit(), marked));
        });
    }

    pub(crate) fn swap(&mut self, table: TableId, a: usize, b: usize) {
        for unseen in &mut self.unseen {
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
