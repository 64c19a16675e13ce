//! All the values of one component: a column in each table that requires it, and one for its optional holders.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::Borrow;

use super::marks::Mark;
use super::packed::Reader;
use super::{Column, Columns, Layout, Log, Marks, Packed, Removed};
use crate::Entity;
use crate::schema::{Component, Interpolated, Kind, Ref, Schema, Watch};
use crate::structure::{Location, Run, Structure, TableId};

/// Where one value is.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub column: usize,
    pub row: usize,
}

pub struct Store<S: Schema, C: Component<S>> {
    /// By table, up to the last that requires it; then, if it is optional anywhere, the holders' column. The column of
    /// a table without the component stays empty.
    pub(crate) columns: C::Columns,
    /// The same values one step earlier, if it is interpolated.
    pub(crate) previous: Box<[C::Column]>,
    /// A run's values before a chunk system wrote them.
    before: Vec<C>,
    pub marks: Marks,
    pub removed: Log<Removed<C>>,
}

impl<S: Schema, C: Component<S>> Default for Store<S, C> {
    fn default() -> Self {
        let count = Self::HOLDERS + usize::from(Self::OPTIONAL);
        Self {
            columns: Columns::new(count),
            previous: if C::INTERPOLATED { Columns::new(count) } else { Box::default() },
            before: Vec::new(),
            marks: Marks::new(C::WATCHERS, Self::HOLDERS),
            removed: Log::default(),
        }
    }
}

impl<S: Schema, C: Component<S>> Store<S, C> {
    /// The position of the holders' column.
    pub(crate) const HOLDERS: usize = C::REQUIRED_IN.end();
    const OPTIONAL: bool = !C::OPTIONAL_IN.is_empty();
    const ONLY_TABLE: Option<TableId> = if Self::OPTIONAL { None } else { C::REQUIRED_IN.only() };
    pub(crate) const WATCHED: bool = !C::WATCHERS.is_empty();

    /// Where the entity's value would be. The column may not exist, or may not have that row.
    #[inline(always)]
    pub(crate) fn place(structure: &Structure, at: Location) -> Option<Place> {
        if let Some(TableId(only)) = Self::ONLY_TABLE {
            return if at.table.0 == only { Some(Place { column: only as usize, row: at.row as usize }) } else { None };
        }
        if !Self::OPTIONAL || C::REQUIRED_IN.contains(at.table) {
            return Some(Place { column: at.table.0 as usize, row: at.row as usize });
        }
        let row = structure.holders[C::KIND.index()].row(at.index)?;
        Some(Place { column: Self::HOLDERS, row })
    }

    #[inline(always)]
    pub fn get(&self, structure: &Structure, at: Location) -> Option<Ref<'_, S, C>> {
        let Place { column, row } = Self::place(structure, at)?;
        if column < self.columns.len() { self.columns[column].get(row) } else { None }
    }

    /// The value blended with that of the step before.
    #[inline]
    pub fn blended(&self, structure: &Structure, at: Location, alpha: f32) -> Option<C>
    where
        C: Interpolated<S>,
    {
        let Place { column, row } = Self::place(structure, at)?;
        let (from, to) = (self.previous.get(column)?.get(row)?, self.columns.get(column)?.get(row)?);
        Some(C::blend(from.borrow(), to.borrow(), alpha))
    }

    #[inline(always)]
    pub fn slices(&self, run: Run) -> <C::Column as Column>::Slices<'_> {
        self.columns[run.table.index()].slices(run.start, run.len)
    }

    /// The plain values of a whole table, for reading in any order.
    #[inline(always)]
    pub fn reader<L: Layout>(&self, table: Run) -> Reader<'_, L>
    where
        C: Component<S, Column = Packed<L>>,
    {
        self.columns[table.table.index()].reader(table.len)
    }

    /// The caller marks what it changes.
    #[inline(always)]
    pub fn slices_mut(&mut self, run: Run) -> <C::Column as Column>::SlicesMut<'_> {
        self.columns[run.table.index()].slices_mut(run.start, run.len)
    }

    /// Takes a run's column out for a while, so that a chunk can hold its slices while queries reach other tables.
    pub fn column_apart(&mut self, run: Run) -> ColumnApart<'_, S, C> {
        ColumnApart { column: core::mem::take(&mut self.columns[run.table.index()]), store: self, run }
    }

    /// Marks the rows of the run whose flag is 1 as changed.
    #[inline(always)]
    pub fn mark_flagged(&mut self, run: Run, flags: &[u8]) {
        self.marks.mark_flagged(C::WATCHERS, run, flags);
    }

    pub fn mark_run(&mut self, run: Run) {
        self.marks.mark_run(C::WATCHERS, run);
    }

    /// Copies the plain values of a run, so that [`mark_differences`](Self::mark_differences) can find the changes.
    pub fn remember(&mut self, run: Run) {
        let (column, values) = (&self.columns[run.table.index()], &mut self.before);
        values.clear();
        values.extend((run.start..run.start + run.len).filter_map(|row| C::Column::copy_of(column.get(row)?.borrow())));
    }

    pub fn mark_differences(&mut self, run: Run) {
        for (row, old) in (run.start..).zip(&self.before) {
            if self.columns[run.table.index()].get(row).is_some_and(|new| !old.same_bits(new.borrow())) {
                self.marks.mark_row(C::WATCHERS, Watch::Changed, run.table, row);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn mark(&mut self, event: Watch, place: Place, index: u32) {
        if Self::OPTIONAL && place.column == Self::HOLDERS {
            self.marks.mark_beside(C::WATCHERS, event, index);
        } else {
            self.marks.mark_row(C::WATCHERS, event, TableId(place.column as u16), place.row);
        }
    }

    #[inline(always)]
    fn push_to(&mut self, column: usize, value: C) {
        if C::INTERPOLATED
            && let Some(copy) = C::Column::copy_of(&value)
        {
            self.previous[column].push(copy);
        }
        self.columns[column].push(value);
    }

    #[inline(always)]
    fn take_from(&mut self, place: Place) -> C {
        if C::INTERPOLATED {
            self.previous[place.column].swap_remove(place.row);
        }
        self.columns[place.column].swap_remove(place.row)
    }

    /// Adds the value of a table's new last row.
    #[inline(always)]
    pub fn push(&mut self, table: TableId, value: C) {
        self.push_to(table.index(), value);
        if Self::WATCHED {
            self.marks.mark_row(C::WATCHERS, Watch::Added, table, self.columns[table.index()].rows() - 1);
        }
    }

    /// For pushing many values to a table that has room for them.
    #[inline(always)]
    pub fn appender(&mut self, table: TableId) -> Appender<'_, S, C> {
        let is_apart = Appender::<S, C>::IS_APART;
        let column = if is_apart { core::mem::take(&mut self.columns[table.index()]) } else { C::Column::default() };
        Appender { store: self, table, column }
    }

    /// Takes a row's value out, and fills the gap with the last.
    #[inline(always)]
    pub(crate) fn take(&mut self, table: TableId, row: usize) -> C {
        let value = self.take_from(Place { column: table.index(), row });
        if Self::WATCHED {
            self.marks.fill_gap(table, row, self.columns[table.index()].rows());
        }
        value
    }

    /// Takes a row's value out for good. It comes back, to be dropped, unless the log of removals keeps it.
    #[inline(always)]
    pub fn discard(&mut self, at: Location, entity: Entity) -> Option<C> {
        let value = self.take(at.table, at.row as usize);
        self.log_removal(entity, value)
    }

    #[inline(always)]
    pub(crate) fn log_removal(&mut self, entity: Entity, value: C) -> Option<C> {
        if C::LOGS_REMOVALS {
            self.removed.push(Removed { entity, value });
            return None;
        }
        Some(value)
    }

    /// Adds the value of the last holder.
    #[inline(always)]
    pub(crate) fn push_optional(&mut self, index: u32, value: C) {
        self.push_to(Self::HOLDERS, value);
        if Self::WATCHED {
            self.marks.mark_beside(C::WATCHERS, Watch::Added, index);
        }
    }

    #[inline(always)]
    pub(crate) fn take_optional(&mut self, index: u32, row: usize) -> C {
        if Self::WATCHED {
            self.marks.forget_beside(index);
        }
        self.take_from(Place { column: Self::HOLDERS, row })
    }

    /// Overwrites a value and returns the old one.
    #[inline(always)]
    pub(crate) fn replace(&mut self, place: Place, index: u32, value: C) -> C {
        let unchanged = || self.columns[place.column].get(place.row).is_some_and(|old| value.same_bits(old.borrow()));
        if Self::WATCHED && !unchanged() {
            self.mark(Watch::Changed, place, index);
        }
        self.columns[place.column].replace(place.row, value)
    }

    /// Moves a value, with its marks and its past, to the end of another column.
    #[inline(always)]
    pub(crate) fn transfer(&mut self, from: Place, to: usize, index: u32) {
        if Self::WATCHED {
            let mark = |place: Place| match place.column == Self::HOLDERS {
                true => Mark::Beside(index),
                false => Mark::Row(TableId(place.column as u16), place.row),
            };
            self.marks.copy(mark(from), mark(Place { column: to, row: self.columns[to].rows() }));
            match mark(from) {
                Mark::Row(table, row) => self.marks.fill_gap(table, row, self.columns[from.column].rows() - 1),
                Mark::Beside(index) => self.marks.forget_beside(index),
            }
        }
        if C::INTERPOLATED {
            let past = self.previous[from.column].swap_remove(from.row);
            self.previous[to].push(past);
        }
        let value = self.columns[from.column].swap_remove(from.row);
        self.columns[to].push(value);
    }

    /// Moves rows of one table to another, one after the other.
    #[inline]
    pub(crate) fn transfer_rows(&mut self, from: TableId, to: TableId, rows: &[u32]) {
        if Self::WATCHED || C::INTERPOLATED {
            for &row in rows {
                self.transfer(Place { column: from.index(), row: row as usize }, to.index(), 0);
            }
        } else if let Ok([from, to]) = self.columns.get_disjoint_mut([from.index(), to.index()]) {
            transfer_values(from, to, rows);
        }
    }

    pub(crate) fn swap_rows(&mut self, table: TableId, swaps: &[(u32, u32)]) {
        for &(a, b) in swaps {
            let (a, b) = (a as usize, b as usize);
            self.columns[table.index()].swap(a, b);
            if C::INTERPOLATED {
                self.previous[table.index()].swap(a, b);
            }
            if Self::WATCHED {
                self.marks.swap(table, a, b);
            }
        }
    }

    pub(crate) fn try_reserve(&mut self, table: TableId, additional: usize) -> bool {
        self.columns[table.index()].try_reserve(additional)
            && (!C::INTERPOLATED || self.previous[table.index()].try_reserve(additional))
    }

    /// Makes the present values those of the step before.
    pub(crate) fn remember_step(&mut self) {
        if C::INTERPOLATED {
            self.previous.iter_mut().zip(self.columns.iter()).for_each(|(past, present)| past.copy_from(present));
        }
    }
}

pub struct ColumnApart<'a, S: Schema, C: Component<S>> {
    store: &'a mut Store<S, C>,
    column: C::Column,
    run: Run,
}

impl<S: Schema, C: Component<S>> ColumnApart<'_, S, C> {
    pub fn slices(&mut self) -> (&mut Store<S, C>, <C::Column as Column>::Slices<'_>) {
        (self.store, self.column.slices(self.run.start, self.run.len))
    }

    pub fn slices_mut(&mut self) -> (&mut Store<S, C>, <C::Column as Column>::SlicesMut<'_>) {
        (self.store, self.column.slices_mut(self.run.start, self.run.len))
    }
}

impl<S: Schema, C: Component<S>> Drop for ColumnApart<'_, S, C> {
    fn drop(&mut self) {
        core::mem::swap(&mut self.store.columns[self.run.table.index()], &mut self.column);
    }
}

/// Holds its column by value, so that a loop keeps the column's length in a register.
pub struct Appender<'a, S: Schema, C: Component<S>> {
    store: &'a mut Store<S, C>,
    table: TableId,
    column: C::Column,
}

impl<S: Schema, C: Component<S>> Appender<'_, S, C> {
    const IS_APART: bool = !Store::<S, C>::WATCHED && !C::INTERPOLATED;

    #[inline(always)]
    pub fn push(&mut self, value: C) {
        if Self::IS_APART { self.column.push_reserved(value) } else { self.store.push(self.table, value) }
    }
}

impl<S: Schema, C: Component<S>> Drop for Appender<'_, S, C> {
    #[inline(always)]
    fn drop(&mut self) {
        if Self::IS_APART {
            // What it replaces is empty. With no drop for that, this is small enough to inline on a panic's path too.
            core::mem::forget(core::mem::replace(
                &mut self.store.columns[self.table.index()],
                core::mem::take(&mut self.column),
            ));
        }
    }
}

/// A function of its own, so that the compiler knows the two columns apart and keeps their lengths in registers.
#[inline(never)]
fn transfer_values<T: Column>(from: &mut T, to: &mut T, rows: &[u32]) {
    for &row in rows {
        to.push(from.swap_remove(row as usize));
    }
}
