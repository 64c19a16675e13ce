//! One component's values in one table. Plain data goes in a [`Packed`](super::Packed), and all else in a `Vec`.
#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

pub(super) mod sealed {
    pub trait Sealed {}
}

pub trait Column: sealed::Sealed + Default + 'static {
    type Item: 'static;
    /// A copy of plain data, or a reference.
    type Ref<'a>: Borrow<Self::Item> + Copy;
    /// What a guard holds: a copy of plain data, or a pointer.
    type Held;
    type Slices<'a>: Copy;
    type SlicesMut<'a>;

    const PLAIN: bool;
    const ROW_BYTES: usize;

    fn rows(&self) -> usize;
    fn allocated_bytes(&self) -> usize;
    fn try_reserve(&mut self, additional: usize) -> bool;
    fn push(&mut self, item: Self::Item);
    /// May panic if there is no room.
    fn push_reserved(&mut self, item: Self::Item);
    fn swap_remove(&mut self, row: usize) -> Self::Item;
    fn replace(&mut self, row: usize, item: Self::Item) -> Self::Item;
    fn swap(&mut self, a: usize, b: usize);
    fn slices(&self, start: usize, len: usize) -> Self::Slices<'_>;
    fn slices_mut(&mut self, start: usize, len: usize) -> Self::SlicesMut<'_>;

    fn range(&self, start: usize, len: usize) -> impl Iterator<Item = Self::Ref<'_>>;

    /// `None` unless the data is plain.
    fn copy_of(item: &Self::Item) -> Option<Self::Item>;
    /// Does nothing unless the data is plain.
    fn copy_from(&mut self, source: &Self);

    #[inline(always)]
    fn get(&self, row: usize) -> Option<Self::Ref<'_>> {
        // SAFETY: the result borrows `self`.
        unsafe { self.get_unbound(row) }
    }

    /// Reads one row and touches no other.
    ///
    /// # Safety
    /// Unless the data is plain, the row must stay in place and unchanged for `'a`.
    unsafe fn get_unbound<'a>(&self, row: usize) -> Option<Self::Ref<'a>>;

    fn hold(&mut self, row: usize) -> Option<Self::Held>;
    fn pointer(held: &Self::Held) -> *const Self::Item;
    fn pointer_mut(held: &mut Self::Held) -> *mut Self::Item;
    /// Writes a copy back, and returns the value that it replaces.
    fn put_back(&mut self, row: usize, held: &Self::Held) -> Option<Self::Item>;
}

impl<T> sealed::Sealed for Vec<T> {}

impl<T: 'static> Column for Vec<T> {
    type Item = T;
    type Ref<'a> = &'a T;
    type Held = NonNull<T>;
    type Slices<'a> = &'a [T];
    type SlicesMut<'a> = &'a mut [T];

    const PLAIN: bool = false;
    const ROW_BYTES: usize = size_of::<T>();

    #[inline(always)]
    fn rows(&self) -> usize {
        self.len()
    }

    fn allocated_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }

    fn try_reserve(&mut self, additional: usize) -> bool {
        Vec::try_reserve(self, additional).is_ok()
    }

    #[inline(always)]
    fn push(&mut self, item: T) {
        Vec::push(self, item);
    }

    #[inline(always)]
    fn push_reserved(&mut self, item: T) {
        Vec::push(self, item);
    }

    #[inline(always)]
    fn swap_remove(&mut self, row: usize) -> T {
        Vec::swap_remove(self, row)
    }

    #[inline(always)]
    fn replace(&mut self, row: usize, item: T) -> T {
        core::mem::replace(&mut self[row], item)
    }

    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        self.as_mut_slice().swap(a, b);
    }

    #[inline(always)]
    fn slices(&self, start: usize, len: usize) -> &[T] {
        &self[start..][..len]
    }

    #[inline(always)]
    fn slices_mut(&mut self, start: usize, len: usize) -> &mut [T] {
        &mut self[start..][..len]
    }

    #[inline(always)]
    fn range(&self, start: usize, len: usize) -> impl Iterator<Item = &T> {
        self[start..][..len].iter()
    }

    fn copy_of(_: &T) -> Option<T> {
        None
    }

    fn copy_from(&mut self, _: &Self) {}

    #[inline(always)]
    unsafe fn get_unbound<'a>(&self, row: usize) -> Option<Self::Ref<'a>> {
        // SAFETY: the row exists, and the caller vouches for `'a`. No slice is made, since other rows may be lent out.
        if row < self.len() { Some(unsafe { &*self.as_ptr().add(row) }) } else { None }
    }

    #[inline(always)]
    fn hold(&mut self, row: usize) -> Option<NonNull<T>> {
        if row < self.len() { NonNull::new(self.as_mut_ptr().wrapping_add(row)) } else { None }
    }

    #[inline(always)]
    fn pointer(held: &NonNull<T>) -> *const T {
        held.as_ptr()
    }

    #[inline(always)]
    fn pointer_mut(held: &mut NonNull<T>) -> *mut T {
        held.as_ptr()
    }

    #[inline(always)]
    fn put_back(&mut self, _: usize, _: &NonNull<T>) -> Option<T> {
        None
    }
}

/// A system's mutable access to a value that is not plain data. Only a mutable use counts as a change.
pub struct Tracked<'a, T: ?Sized> {
    value: &'a mut T,
    touched: &'a mut bool,
}

impl<'a, T: ?Sized> Tracked<'a, T> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn wrap(value: &'a mut T, touched: &'a mut bool) -> Self {
        Self { value, touched }
    }
}

impl<T: ?Sized> Deref for Tracked<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T: ?Sized> DerefMut for Tracked<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        *self.touched = true;
        self.value
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Tracked<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
