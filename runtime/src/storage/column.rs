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

/// A column does not know how many rows its table has: its callers say so.
pub trait Column: sealed::Sealed + Default + 'static {
    /// The component.
    type Item: 'static;
    /// A copy of plain data, or a reference.
    type Ref<'a>: Borrow<Self::Item> + Copy;
    /// What a guard holds: a copy of plain data, or a pointer.
    type Held;
    /// A slice, or a tuple with one for each lane.
    type Slices<'a>: Copy;
    /// A slice for each lane, to write.
    type SlicesMut<'a>;

    /// Whether the data is plain.
    const PLAIN: bool;
    /// The size of a value, without the padding of one that is split.
    const ROW_BYTES: usize = size_of::<Self::Item>();

    /// The size of its allocation.
    fn allocated_bytes(&self) -> usize;
    /// Returns whether there was memory for this many rows in all.
    fn try_reserve(&mut self, rows: usize) -> bool;
    /// Adds `row`, the one after the last.
    fn push(&mut self, row: usize, item: Self::Item);
    /// Adds `row` where there is room for it. It makes no call, so a loop can keep the column in registers.
    #[inline(always)]
    fn push_reserved(&mut self, row: usize, item: Self::Item) {
        self.push(row, item);
    }
    /// Takes a value out, and fills the gap with that of the `last` row.
    fn swap_remove(&mut self, row: usize, last: usize) -> Self::Item;
    /// Returns the old value.
    fn replace(&mut self, row: usize, item: Self::Item) -> Self::Item;
    /// Exchanges two rows.
    fn swap(&mut self, a: usize, b: usize);
    /// Some adjacent rows.
    fn slices(&self, start: usize, len: usize) -> Self::Slices<'_>;
    /// Some adjacent rows, to write.
    fn slices_mut(&mut self, start: usize, len: usize) -> Self::SlicesMut<'_>;
    /// Some adjacent rows, value by value.
    fn range(&self, start: usize, len: usize) -> impl Iterator<Item = Self::Ref<'_>>;
    /// Starts to load a row, which need not exist.
    fn prefetch(&self, row: usize);
    /// `None` unless the data is plain.
    fn copy_of(_item: &Self::Item) -> Option<Self::Item> {
        None
    }
    /// Takes on the values of another column, which has this many. `clone` does it for data that is not plain.
    fn copy_from(&mut self, source: &Self, rows: usize, clone: impl FnOnce(&mut Vec<Self::Item>, &Vec<Self::Item>));

    /// One value, if the column has ever had that row.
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

    /// What a guard on the row holds.
    fn hold(&mut self, row: usize) -> Option<Self::Held>;
    /// The value that a guard reads.
    fn pointer(held: &Self::Held) -> *const Self::Item;
    /// The value that it writes.
    fn pointer_mut(held: &mut Self::Held) -> *mut Self::Item;
    /// Writes a copy back, and returns the value that it replaces.
    #[inline(always)]
    fn put_back(&mut self, _row: usize, _held: &Self::Held) -> Option<Self::Item> {
        None
    }
}

impl<T> sealed::Sealed for Vec<T> {}

impl<T: 'static> Column for Vec<T> {
    type Item = T;
    type Ref<'a> = &'a T;
    type Held = NonNull<T>;
    type Slices<'a> = &'a [T];
    type SlicesMut<'a> = &'a mut [T];

    const PLAIN: bool = false;

    fn allocated_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }

    fn try_reserve(&mut self, rows: usize) -> bool {
        Vec::try_reserve(self, rows.saturating_sub(self.len())).is_ok()
    }

    #[inline(always)]
    fn push(&mut self, _: usize, item: T) {
        Vec::push(self, item);
    }

    #[inline(always)]
    fn swap_remove(&mut self, row: usize, _: usize) -> T {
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

    #[inline(always)]
    fn prefetch(&self, row: usize) {
        crate::copy::prefetch(self.as_ptr().wrapping_add(row).cast());
    }

    fn copy_from(&mut self, source: &Self, _: usize, clone: impl FnOnce(&mut Self, &Self)) {
        clone(self, source);
    }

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
}

/// Mutable access to a value that is not plain data. Only a mutable use counts as a change.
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
