//! Access to one store by location, which a system's row and its queries can hold at the same time.
//!
//! Plain data is copied in and out and never referenced in place, so its views may overlap freely, as `Cell`s do, and
//! nothing is checked. For other data each view has a [`Scope`], and no two views reach one value unless both only
//! read. The generator has already shown that no system goes out of scope; the test keeps this module sound by itself.
//!
//! A view makes a reference to its store only for the length of one call, and cannot leave its thread.
#![allow(unsafe_code)]

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

use super::{Column, Place, Ref, Store, Stored, Tracked, Watch};
use crate::structure::{Location, Structure, TableSet};

const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Scope {
    tables: Option<&'static TableSet>,
    /// The entities whose values are lent out.
    lent: [u32; 2],
    /// Rows before this one, in table order, are claimed.
    floor: u64,
}

impl Scope {
    const ALL: Self = Self { tables: None, lent: [NOBODY; 2], floor: 0 };

    #[inline(always)]
    fn covers(&self, at: Location) -> bool {
        self.tables.is_none_or(|tables| tables.contains(at.table))
            && !self.lent.contains(&at.index)
            && at.order() >= self.floor
    }
}

/// Reads a store.
pub struct View<'a, S, C: Stored<S>> {
    store: NonNull<Store<S, C>>,
    structure: &'a Structure,
    scope: Scope,
}

impl<S, C: Stored<S>> Clone for View<'_, S, C> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, C: Stored<S>> Copy for View<'_, S, C> {}

impl<'a, S, C: Stored<S>> View<'a, S, C> {
    /// A view of all of it.
    #[inline(always)]
    pub fn new(store: &'a Store<S, C>, structure: &'a Structure) -> Self {
        Self { store: NonNull::from_ref(store), structure, scope: Scope::ALL }
    }

    #[inline(always)]
    fn place(&self, at: Location) -> Option<Place> {
        if !C::Column::PLAIN {
            // Each entity has one slot, so no two locations that pass this are those of one value.
            let own = self.structure.at(at.index);
            if (own.table, own.row) != (at.table, at.row) || !self.scope.covers(at) {
                return None;
            }
        }
        Store::<S, C>::place(self.structure, at)
    }

    /// The entity's value, if it has one.
    #[inline(always)]
    pub fn get(&self, at: Location) -> Option<Ref<'a, S, C>> {
        let Place { column, row, .. } = self.place(at)?;
        // SAFETY: the store is borrowed for `'a`, and a value in scope has no guard for that long.
        unsafe {
            let columns = &*self.store.as_ref().columns;
            if column < columns.len() { columns[column].get_unbound(row) } else { None }
        }
    }

    /// Whether it has only some tables, since another view writes the rest.
    #[inline(always)]
    pub(crate) fn is_divided(&self) -> bool {
        self.scope.tables.is_some()
    }

    /// Starts to load an entity's value.
    #[inline(always)]
    pub fn prefetch(&self, at: Location) {
        // SAFETY: the store is borrowed for `'a`, and no value is read.
        unsafe { self.store.as_ref() }.prefetch(at);
    }

    /// Reads one of the store's indexes, after `refresh` if it is stale. Neither closure may make or drop a guard.
    #[cfg(target_has_atomic = "8")]
    #[inline(always)]
    pub(crate) fn with_index<R>(
        &self,
        position: usize,
        refresh: impl FnOnce(&mut super::IndexSlot) -> bool,
        read: impl FnOnce(&super::IndexSlot) -> R,
    ) -> R {
        // SAFETY: the store is borrowed for `'a`, and only a guard makes a mutable reference to it.
        unsafe { self.store.as_ref() }.marks.indexes[position].read(refresh, read)
    }
}

/// Writes a store.
pub struct ViewMut<'a, S, C: Stored<S>>(View<'a, S, C>);

impl<'a, S, C: Stored<S>> ViewMut<'a, S, C> {
    /// A view of all of it.
    #[inline(always)]
    pub fn new(store: &'a mut Store<S, C>, structure: &'a Structure) -> Self {
        Self(View { store: NonNull::from_mut(store), structure, scope: Scope::ALL })
    }

    /// The same view, for a shorter time.
    #[inline(always)]
    pub fn reborrow(&mut self) -> ViewMut<'_, S, C> {
        ViewMut(self.0)
    }

    /// Starts to load an entity's value.
    #[inline(always)]
    pub fn prefetch(&self, at: Location) {
        self.0.prefetch(at);
    }

    /// The same view, to read.
    #[inline(always)]
    pub fn to_read(&self) -> View<'_, S, C> {
        self.0
    }

    /// The caller takes the value out of this view's scope.
    #[inline(always)]
    fn guard(&mut self, at: Location) -> Option<Mut<'a, S, C>> {
        let place = self.0.place(at)?;
        // SAFETY: the store is borrowed mutably for `'a`, and no other reference to it is live.
        let held = unsafe { self.0.store.as_mut() }.columns.get_mut(place.column)?.hold(place.row)?;
        Some(Mut { held, touched: false, store: self.0.store, place, borrow: PhantomData })
    }

    /// Gives out one value, and gives up every row before it.
    #[inline(always)]
    pub fn claim(&mut self, at: Location) -> Option<Mut<'a, S, C>> {
        let guard = self.guard(at)?;
        self.0.scope.floor = at.order() + 1;
        Some(guard)
    }

    /// Gives out one value and keeps the others. A view can lend twice.
    #[inline(always)]
    pub fn lend(&mut self, at: Location) -> Option<Mut<'a, S, C>> {
        let guard = self.guard(at)?;
        let [first, second] = self.0.scope.lent;
        assert!(second == NOBODY, "a view lends at most two values");
        self.0.scope.lent = [at.index, first];
        Some(guard)
    }

    /// Shares the view out by table.
    #[inline(always)]
    pub fn divide<const W: usize, const R: usize>(self, parts: Division<W, R>) -> ([Self; W], [View<'a, S, C>; R]) {
        assert!(self.0.scope.tables.is_none(), "a view is divided once");
        let part = |tables| View { scope: Scope { tables: Some(tables), ..self.0.scope }, ..self.0 };
        (parts.writers.map(|tables| Self(part(tables))), parts.readers.map(part))
    }
}

/// Sets of tables in which no writer's set overlaps any other.
#[derive(Clone, Copy)]
pub struct Division<const W: usize, const R: usize> {
    writers: [&'static TableSet; W],
    readers: [&'static TableSet; R],
}

impl<const W: usize, const R: usize> Division<W, R> {
    /// Fails to compile, in a constant, if they do overlap.
    pub const fn new(writers: [&'static TableSet; W], readers: [&'static TableSet; R]) -> Self {
        let mut writer = 0;
        while writer < W {
            let mut other = writer + 1;
            while other < W + R {
                let tables = if other < W { writers[other] } else { readers[other - W] };
                assert!(!writers[writer].overlaps(tables), "two queries of one system could alias");
                other += 1;
            }
            writer += 1;
        }
        Self { writers, readers }
    }
}

/// Mutable access to one component. The write, and any change it makes, is recorded when the guard is dropped.
pub struct Mut<'a, S, C: Stored<S>> {
    held: <C::Column as Column>::Held,
    touched: bool,
    store: NonNull<Store<S, C>>,
    place: Place,
    borrow: PhantomData<&'a mut C>,
}

impl<S, C: Stored<S>> Mut<'_, S, C> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn tracked(guard: &mut Self) -> Tracked<'_, C> {
        // SAFETY: the guard has its own copy, or the only way to the value.
        Tracked::wrap(unsafe { &mut *C::Column::pointer_mut(&mut guard.held) }, &mut guard.touched)
    }
}

impl<S, C: Stored<S>> Deref for Mut<'_, S, C> {
    type Target = C;

    #[inline(always)]
    fn deref(&self) -> &C {
        // SAFETY: the guard has its own copy, or the only way to the value.
        unsafe { &*C::Column::pointer(&self.held) }
    }
}

impl<S, C: Stored<S>> DerefMut for Mut<'_, S, C> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut C {
        self.touched = true;
        // SAFETY: the guard has its own copy, or the only way to the value.
        unsafe { &mut *C::Column::pointer_mut(&mut self.held) }
    }
}

impl<S, C: Stored<S>> Drop for Mut<'_, S, C> {
    #[inline(always)]
    fn drop(&mut self) {
        if !self.touched {
            return;
        }
        // SAFETY: the store is still borrowed mutably, and no other reference to it is live.
        let old = unsafe { self.store.as_mut() }.columns[self.place.column].put_back(self.place.row, &self.held);
        if Store::<S, C>::WATCHED && !old.is_some_and(|old| old.is_same(self)) {
            // SAFETY: as above.
            unsafe { self.store.as_mut() }.mark(Watch::Changed, self.place);
        }
    }
}

impl<S, C: Stored<S> + fmt::Debug> fmt::Debug for Mut<'_, S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        C::fmt(self, f)
    }
}
