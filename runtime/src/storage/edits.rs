//! Lending out a run's values as slices to write, and marking afterwards what changed.

use core::borrow::Borrow;

use super::{Column, Mark, Place, Store, Stored, Tracked, Watch};
use crate::structure::{Location, Run, Structure};

/// Whether a table's columns are lent to [`Read`] or to [`Write`].
pub trait Access: 'static {
    /// A column of plain data.
    type Slice<'a, T: 'a>;
    /// A column of other data.
    type Guarded<'a, T: 'a>;
}

/// Every column is a `&[T]`.
pub enum Read {}

/// A column is a `&mut [T]` for plain data, and otherwise a [`Tracked`] slice.
pub enum Write {}

impl Access for Read {
    type Slice<'a, T: 'a> = &'a [T];
    type Guarded<'a, T: 'a> = &'a [T];
}

impl Access for Write {
    type Slice<'a, T: 'a> = &'a mut [T];
    type Guarded<'a, T: 'a> = Tracked<'a, [T]>;
}

impl<S, C: Stored<S>> Store<S, C> {
    /// The values of a run, to write. The caller sees to the marks.
    #[inline(always)]
    pub fn slices_mut(&mut self, run: Run<'_>) -> <C::Column as Column>::SlicesMut<'_> {
        let (column, start) = Self::start_of(run);
        self.columns[column].slices_mut(start, run.indices.len())
    }

    /// The same for data that is not plain, with a guard that [`end_edit`](Self::end_edit) consults.
    #[inline]
    pub fn guarded(&mut self, run: Run<'_>) -> Tracked<'_, [C]>
    where
        C: Stored<S, Column = alloc::vec::Vec<C>>,
    {
        let (column, start) = Self::start_of(run);
        Tracked::wrap(self.columns[column].slices_mut(start, run.indices.len()), &mut self.before_edit.1)
    }

    /// Notes a run's values as they are.
    pub fn begin_edit(&mut self, run: Run<'_>) {
        let (values, touched) = &mut self.before_edit;
        *touched = false;
        if C::Column::PLAIN && (Self::INDEXED || C::WATCHERS.contains(&Watch::Changed)) {
            let (column, start) = Self::start_of(run);
            let present = self.columns[column].range(start, run.indices.len());
            values.clear();
            values.extend(present.filter_map(|value| C::Column::copy_of(value.borrow())));
        }
    }

    /// Marks those that have changed since.
    pub fn end_edit(&mut self, run: Run<'_>) {
        if self.before_edit.1 {
            self.mark_run(run);
        }
        let (column, start) = Self::start_of(run);
        let present = self.columns[column].range(start, run.indices.len());
        for (((row, &index), old), new) in (start..).zip(run.indices).zip(&self.before_edit.0).zip(present) {
            if !old.is_same(new.borrow()) {
                self.marks.mark(C::WATCHERS, Watch::Changed, Self::mark_of(Place { column, row, index }));
            }
        }
    }

    /// Marks the rows of the run whose flag is 1 as changed.
    #[inline(always)]
    pub fn mark_flagged(&mut self, run: Run<'_>, flags: &[u8]) {
        self.marks.mark_flagged(C::WATCHERS, run, &flags[..run.indices.len()]);
    }

    /// Whether a watcher has yet to see the entity's value.
    #[inline(always)]
    pub fn is_unseen(&self, watcher: usize, structure: &Structure, at: Location) -> bool {
        Self::place(structure, at).is_some_and(|place| self.marks.is_set(watcher, Self::mark_of(place)))
    }

    /// Marks an entity's value, unless it is the same as before.
    #[inline(always)]
    pub fn mark_unless(&mut self, is_same: bool, structure: &Structure, at: Location) {
        if !is_same && let Some(place) = Self::place(structure, at) {
            self.mark(Watch::Changed, place);
        }
    }

    /// Marks a whole run.
    pub fn mark_run(&mut self, run: Run<'_>) {
        if C::REQUIRED_IN.contains(run.table) {
            return self.marks.mark_run(C::WATCHERS, run);
        }
        run.indices.iter().for_each(|&index| self.marks.mark(C::WATCHERS, Watch::Changed, Mark::Key(index)));
    }

    /// Takes a run's column out for a while, so that a chunk can hold its slices while queries reach other tables.
    pub fn detach<'a>(&'a mut self, run: Run<'a>) -> Detached<'a, S, C> {
        Detached { column: core::mem::take(&mut self.columns[run.table.index()]), store: self, run }
    }
}

/// A store without one of its columns, which goes back when this is dropped.
pub struct Detached<'a, S, C: Stored<S>> {
    store: &'a mut Store<S, C>,
    column: C::Column,
    run: Run<'a>,
}

impl<S, C: Stored<S>> Detached<'_, S, C> {
    /// The rest of the store, and the run's values.
    pub fn slices(&mut self) -> (&mut Store<S, C>, <C::Column as Column>::Slices<'_>) {
        (self.store, self.column.slices(self.run.start, self.run.indices.len()))
    }

    /// The same, to write.
    pub fn slices_mut(&mut self) -> (&mut Store<S, C>, <C::Column as Column>::SlicesMut<'_>) {
        (self.store, self.column.slices_mut(self.run.start, self.run.indices.len()))
    }
}

impl<S, C: Stored<S>> Drop for Detached<'_, S, C> {
    fn drop(&mut self) {
        core::mem::swap(&mut self.store.columns[self.run.table.index()], &mut self.column);
    }
}
