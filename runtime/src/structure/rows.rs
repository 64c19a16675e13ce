//! The entity and the flags of each table's rows. A table's length is kept here, and nowhere else.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Structure, TableId, TableIds, TableSet};
use crate::{Entity, copy::copy_vec};

/// Where a living entity is.
#[derive(Clone, Copy)]
pub struct Location {
    /// Its table.
    pub table: TableId,
    pub(crate) row: u32,
    /// Its index.
    pub index: u32,
}

impl Location {
    /// A number that rises in table order.
    #[inline(always)]
    pub(crate) fn order(self) -> u64 {
        u64::from(self.table.0) << 32 | u64::from(self.row)
    }

    /// The place that has this number.
    #[inline(always)]
    pub(crate) fn in_order(structure: &Structure, order: u64) -> Self {
        structure.table(TableId((order >> 32) as u16)).at(order as u32 as usize)
    }
}

/// Adjacent rows of one table.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The structure that has them.
    pub structure: &'a Structure,
    pub(crate) table: TableId,
    pub(crate) start: usize,
    /// The index of each row's entity.
    pub indices: &'a [u32],
}

impl<'a> Run<'a> {
    /// The `len` rows from `offset` on.
    #[inline(always)]
    #[must_use]
    pub fn piece(self, offset: usize, len: usize) -> Self {
        Self { start: self.start + offset, indices: &self.indices[offset..][..len], ..self }
    }

    /// The entity `offset` rows into the run.
    #[inline(always)]
    pub fn at(&self, offset: usize) -> Location {
        Location { table: self.table, row: (self.start + offset) as u32, index: self.indices[offset] }
    }

    #[inline(always)]
    pub(crate) fn locations(self) -> impl Iterator<Item = Location> + Clone + use<'a> {
        (self.start as u32..).zip(self.indices).map(move |(row, &index)| Location { table: self.table, row, index })
    }

    /// The handle of each row.
    #[inline]
    pub fn entities(self) -> impl ExactSizeIterator<Item = Entity> + use<'a> {
        self.indices.iter().map(move |&index| self.structure.entity(index))
    }

    /// The state of each row, in a flag partition that the table has.
    #[inline(always)]
    pub fn states(&self, partition: impl crate::Kind) -> &'a [u8] {
        &self.structure.flag(self.table, partition.index())[self.start..][..self.indices.len()]
    }

    /// The longest parts in which every row passes the test.
    #[inline]
    pub fn passing(self, test: impl Fn(Location) -> bool) -> impl Iterator<Item = Self> {
        let mut next = 0;
        core::iter::from_fn(move || {
            let (passes, len) = (|&row: &usize| test(self.at(row)), self.indices.len());
            let start = (next..len).find(passes)?;
            next = start + (start..len).take_while(passes).count();
            Some(self.piece(start, next - start))
        })
    }

    /// The longest parts in which each of these optional components is absent throughout, or lies in row order.
    pub fn stretches(mut self, components: impl IntoIterator<Item = usize> + Clone) -> impl Iterator<Item = Self> {
        core::iter::from_fn(move || {
            let first = *self.indices.first()?;
            let follows = |&offset: &usize| {
                let mut sets = components.clone().into_iter().map(|component| self.structure.optional(component));
                sets.all(|set| set.row(self.indices[offset]) == set.row(first).map(|row| row + offset))
            };
            let len = (0..self.indices.len()).take_while(follows).count();
            let stretch = self.piece(0, len);
            self = self.piece(len, self.indices.len() - len);
            Some(stretch)
        })
    }
}

pub(crate) struct Table {
    pub(super) entities: Vec<u32>,
    /// For each partition with `storage = "flag"`, the state of each row.
    pub(super) flags: Box<[(usize, Vec<u8>)]>,
    /// The relations that keep something by row of this table, and so must hear when one moves.
    relations: Box<[usize]>,
    /// The one among them that orders the rows.
    grouped_by: Option<usize>,
}

/// What must be done when a row of a table comes or goes. A caller that knows the archetype has it as a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bookkeeping {
    /// The table has no flags, and no relation keeps anything by its rows.
    None,
    /// It has either.
    FlagsAndRelations,
}

impl Table {
    pub fn new(flags: impl Iterator<Item = usize>, relations: Box<[usize]>, grouped_by: Option<usize>) -> Self {
        let flags: Box<[_]> = flags.map(|partition| (partition, Vec::new())).collect();
        Self { entities: Vec::new(), flags, relations, grouped_by }
    }

    pub(super) fn copy_from(&mut self, from: &Self) {
        copy_vec(&mut self.entities, &from.entities);
        self.flags.iter_mut().zip(&from.flags).for_each(|(to, from)| to.1.clone_from(&from.1));
    }
}

impl Structure {
    /// The index of each row's entity.
    #[inline(always)]
    pub(crate) fn rows(&self, table: TableId) -> &[u32] {
        self.tables[table.index()].entities.as_slice()
    }

    /// All of a table's rows.
    #[inline(always)]
    pub(crate) fn table(&self, table: TableId) -> Run<'_> {
        Run { structure: self, table, start: 0, indices: self.rows(table) }
    }

    /// [`table`](Self::table) for the tables before `end`, with one check of bounds for them all.
    #[inline(always)]
    pub(crate) fn tables_below<'a>(&'a self, end: usize) -> impl Fn(TableId) -> Run<'a> {
        let tables = &self.tables[..end];
        #[inline(always)]
        move |table| Run { structure: self, table, start: 0, indices: &tables[table.index()].entities }
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = TableId> + Clone + use<> {
        (0..self.tables.len() as u16).map(TableId)
    }

    #[inline]
    pub(crate) fn count(&self, tables: &TableSet) -> usize {
        tables.iter().map(|table| self.rows(table).len()).sum()
    }

    /// Every row of the tables, in order.
    #[inline]
    pub(crate) fn scan<'a>(&'a self, tables: &'a TableSet) -> Scan<'a> {
        Scan { structure: self, tables: tables.iter(), table: TableId(0), rows: &[], row: 0 }
    }

    /// Each of the table's flag partitions, with the state of each row.
    pub(crate) fn flags(&self, table: TableId) -> &[(usize, Vec<u8>)] {
        &self.tables[table.index()].flags
    }

    /// Empty unless the table has the partition as a flag.
    #[inline(always)]
    pub(crate) fn flag(&self, table: TableId, partition: usize) -> &[u8] {
        self.tables[table.index()].flags.iter().find(|flag| flag.0 == partition).map_or(&[], |flag| &flag.1)
    }

    /// Does nothing unless the table has the partition as a flag.
    #[inline(always)]
    pub(crate) fn set_flag(&mut self, at: Location, partition: usize, state: u8) {
        if let Some(flag) = self.tables[at.table.index()].flags.iter_mut().find(|flag| flag.0 == partition) {
            flag.1[at.row as usize] = state;
            self.version += 1;
        }
    }

    /// Adds a last row, in the first state of every flag. The caller updates the slot.
    #[inline(always)]
    pub(super) fn push_row(&mut self, table: TableId, index: u32, bookkeeping: Bookkeeping) -> Location {
        let rows = &mut self.tables[table.index()];
        let row = rows.entities.len() as u32;
        rows.entities.push(index);
        if bookkeeping != Bookkeeping::None {
            rows.flags.iter_mut().for_each(|flag| flag.1.push(0));
            self.note_moved(table, index);
        }
        Location { table, row, index }
    }

    /// [`push_row`](Self::push_row) for many entities.
    #[inline]
    pub(super) fn push_rows(&mut self, table: TableId, indices: impl Iterator<Item = u32> + Clone) {
        let rows = &mut self.tables[table.index()];
        rows.entities.extend(indices.clone());
        rows.flags.iter_mut().for_each(|flag| flag.1.resize(rows.entities.len(), 0));
        if !rows.relations.is_empty() || rows.grouped_by.is_some() {
            indices.for_each(|index| self.note_moved(table, index));
        }
    }

    /// Fills the row with the table's last, whose number it returns. The caller updates the slot of the one that left.
    #[inline(always)]
    pub(crate) fn swap_remove_row(&mut self, at: Location, bookkeeping: Bookkeeping) -> usize {
        let (rows, row) = (&mut self.tables[at.table.index()], at.row as usize);
        let last = rows.entities.len() - 1;
        let moved = rows.entities[last];
        rows.entities.swap_remove(row);
        self.slots[moved as usize].row = at.row;
        self.version += 1;
        if bookkeeping != Bookkeeping::None {
            rows.flags.iter_mut().for_each(|flag| _ = flag.1.swap_remove(row));
            self.note_moved(at.table, moved);
        }
        last
    }

    /// Starts to load the slot of an entity that will soon fill a gap, if rows go on leaving the table.
    #[inline(always)]
    pub(crate) fn prefetch_filler(&self, table: TableId) {
        const AHEAD: usize = 16;
        let rows = self.rows(table);
        if let Some(&index) = rows.get(rows.len().wrapping_sub(AHEAD)) {
            self.prefetch(index);
        }
    }

    /// Moves a row, with its flags, to the end of another table of its archetype.
    #[inline(always)]
    pub(crate) fn move_row(&mut self, from: Location, table: TableId, bookkeeping: Bookkeeping) -> Location {
        let to = self.push_row(table, from.index, bookkeeping);
        for flag in 0..if bookkeeping == Bookkeeping::None { 0 } else { self.tables[table.index()].flags.len() } {
            let state = self.tables[from.table.index()].flags[flag].1[from.row as usize];
            self.tables[table.index()].flags[flag].1[to.row as usize] = state;
        }
        self.swap_remove_row(from, bookkeeping);
        self.slots[from.index as usize].move_to(table, to.row);
        to
    }

    #[inline]
    fn note_moved(&mut self, table: TableId, index: u32) {
        let table = &self.tables[table.index()];
        table.relations.iter().for_each(|&relation| self.relations[relation].note_moved(index));
        if let Some(relation) = table.grouped_by {
            self.relations[relation].groups.invalidate();
        }
    }

    /// Returns whether there was memory for this many more rows.
    pub(crate) fn reserve_rows(&mut self, table: TableId, additional: usize) -> bool {
        let Table { entities, flags, .. } = &mut self.tables[table.index()];
        entities.try_reserve(additional).is_ok() && flags.iter_mut().all(|flag| flag.1.try_reserve(additional).is_ok())
    }

    pub(crate) fn allocated_bytes(&self, table: TableId) -> usize {
        let Table { entities, flags, .. } = &self.tables[table.index()];
        entities.capacity() * size_of::<u32>() + flags.iter().map(|flag| flag.1.capacity()).sum::<usize>()
    }
}

#[derive(Clone)]
pub(crate) struct Scan<'a> {
    structure: &'a Structure,
    tables: TableIds<'a>,
    table: TableId,
    rows: &'a [u32],
    row: usize,
}

impl Iterator for Scan<'_> {
    type Item = Location;

    #[inline(always)]
    fn next(&mut self) -> Option<Location> {
        while self.row >= self.rows.len() {
            self.table = self.tables.next()?;
            (self.rows, self.row) = (self.structure.rows(self.table), 0);
        }
        self.row += 1;
        Some(Location { table: self.table, row: self.row as u32 - 1, index: self.rows[self.row - 1] })
    }
}
