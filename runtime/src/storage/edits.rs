//! Lending out a run's values as slices to write, and marking afterwards what changed.

use core::borrow::Borrow;

use super::{Column, Layout, Mark, Packed, Place, Store, Stored, Tracked, Values, Watch};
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

    /// The values of a run, to write, for data that is not plain, with a guard that `end_edit` consults.
    #[inline]
    pub fn guarded(&mut self, run: Run<'_>) -> Tracked<'_, [C]>
    where
        C: Stored<S, Column = alloc::vec::Vec<C>>,
    {
        let (column, start) = Self::start_of(run);
        Tracked::wrap(self.columns[column].slices_mut(start, run.indices.len()), &mut self.before_edit.1)
    }

    /// Notes a run's values as they are.
    pub(crate) fn begin_edit(&mut self, run: Run<'_>) {
        let (values, touched) = &mut self.before_edit;
        *touched = false;
        if C::Column::PLAIN && C::WATCHERS.iter().any(|&watch| watch != Watch::Added) {
            let (column, start) = Self::start_of(run);
            let present = self.columns[column].range(start, run.indices.len());
            values.clear();
            values.extend(present.filter_map(|value| C::Column::copy_of(value.borrow())));
        }
    }

    /// Marks those that have changed since.
    pub(crate) fn end_edit(&mut self, run: Run<'_>) {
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
    fn mark_run(&mut self, run: Run<'_>) {
        if C::REQUIRED_IN.contains(run.table) {
            return self.marks.mark_run(C::WATCHERS, run);
        }
        run.indices.iter().for_each(|&index| self.marks.mark(C::WATCHERS, Watch::Changed, Mark::Key(index)));
    }
}

impl<S, C: Stored<S, Column = Packed<L>>, L: Layout> Store<S, C> {
    /// The values of a run, for a loop that takes one at a time.
    #[inline(always)]
    pub fn values(&self, run: Run<'_>) -> Values<'_, L, Read> {
        self.columns[run.table.index()].values(run.start, run.indices.len())
    }

    /// The values of a run, one at a time, to write. The caller sees to the marks.
    #[inline(always)]
    pub fn values_mut(&mut self, run: Run<'_>) -> Values<'_, L, Write> {
        self.columns[run.table.index()].values_mut(run.start, run.indices.len())
    }
}
