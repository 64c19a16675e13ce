//! What a loop leaves for after its last row. A guard does that when it is dropped, and so also after a panic.

use super::{Column, Store, Stored};
use crate::structure::Run;

impl<S, C: Stored<S>> Store<S, C> {
    /// Lends the store to a chunk system, and marks what that changes in the run.
    #[inline]
    pub fn editing<'a>(&'a mut self, run: Run<'a>) -> Editing<'a, S, C> {
        self.begin_edit(run);
        Editing { store: self, run, is_touched: false }
    }

    /// Lends the store to a loop that sets a flag for each row that it changes.
    #[inline(always)]
    pub fn marking<'a>(&'a mut self, run: Run<'a>, flags: &'a mut [u8]) -> Marking<'a, S, C> {
        let flags = &mut flags[..run.indices.len()];
        flags.fill(0);
        Marking { store: self, run, flags }
    }

    /// Takes a run's column out for a while, so that a chunk can hold its slices while queries reach other tables.
    pub fn detach<'a>(&'a mut self, run: Run<'a>) -> Detached<'a, S, C> {
        Detached { column: core::mem::take(&mut self.columns[run.table.index()]), store: self, run }
    }
}

/// Marks what a chunk system has changed.
pub struct Editing<'a, S, C: Stored<S>> {
    store: &'a mut Store<S, C>,
    run: Run<'a>,
    is_touched: bool,
}

impl<S, C: Stored<S>> Editing<'_, S, C> {
    /// The store, and the flag that says whether data which is not plain was used mutably.
    #[inline]
    pub fn parts(&mut self) -> (&mut Store<S, C>, &mut bool) {
        (self.store, &mut self.is_touched)
    }
}

impl<S, C: Stored<S>> Drop for Editing<'_, S, C> {
    #[inline]
    fn drop(&mut self) {
        self.store.before_edit.1 = self.is_touched;
        self.store.end_edit(self.run);
    }
}

/// Marks the rows whose flag a loop has set to 1.
pub struct Marking<'a, S, C: Stored<S>> {
    store: &'a mut Store<S, C>,
    run: Run<'a>,
    flags: &'a mut [u8],
}

impl<S, C: Stored<S>> Marking<'_, S, C> {
    /// The store, and the flags.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut Store<S, C>, &mut [u8]) {
        (self.store, self.flags)
    }

    /// Does what dropping does, but inline, and so at the vector level of the loop.
    #[inline(always)]
    pub fn finish(self) {
        self.store.marks.mark_flagged(C::WATCHERS, self.run, self.flags);
        core::mem::forget(self);
    }
}

impl<S, C: Stored<S>> Drop for Marking<'_, S, C> {
    #[inline(always)]
    fn drop(&mut self) {
        // No call takes the address of `self`, which can so stay in registers.
        #[cold]
        #[inline(never)]
        fn mark<S, C: Stored<S>>(store: &mut Store<S, C>, run: Run<'_>, flags: &[u8]) {
            store.marks.mark_flagged(C::WATCHERS, run, flags);
        }

        mark(self.store, self.run, self.flags);
    }
}

/// A copy of a resource, which a vector loop can keep in registers.
pub struct Cached<'a, T: Copy> {
    /// The copy.
    pub value: T,
    resource: &'a mut T,
}

impl<'a, T: Copy> Cached<'a, T> {
    /// Makes the copy.
    #[inline(always)]
    pub fn new(resource: &'a mut T) -> Self {
        Self { value: *resource, resource }
    }
}

impl<T: Copy> Drop for Cached<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.resource = self.value;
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

    /// The rest of the store, and the run's values to write.
    pub fn slices_mut(&mut self) -> (&mut Store<S, C>, <C::Column as Column>::SlicesMut<'_>) {
        (self.store, self.column.slices_mut(self.run.start, self.run.indices.len()))
    }
}

impl<S, C: Stored<S>> Drop for Detached<'_, S, C> {
    fn drop(&mut self) {
        core::mem::swap(&mut self.store.columns[self.run.table.index()], &mut self.column);
    }
}
