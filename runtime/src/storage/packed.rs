//! The column of a plain component: all its lanes in one allocation, each on a 64-byte boundary.
#![allow(unsafe_code)]

use alloc::alloc::{Layout as Request, alloc, dealloc, handle_alloc_error, realloc};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ptr::NonNull;

use super::column::{Column, sealed};
use super::{Copied, Lane, Lanes, Layout, Read, Whole, Write};

const CACHE_LINE: usize = 64;
/// `realloc` remaps a block this large without copying it. A smaller one it would copy, and aligning would copy again.
const REALLOCATED_FROM: usize = 1 << 20;

/// Plain values, which are read as a [`Copied`].
///
/// ```text
/// | rows of the table | rows that it had before | never written |
///                     ^ kept by the table        ^ written       ^ capacity
/// ```
///
/// Plain data needs no drop, so a removed row can stay where it is. Rows then come and go without a store to any length
/// but the table's.
pub struct Packed<L: Layout> {
    /// Aligned for all lanes, even with no allocation.
    base: NonNull<u8>,
    /// This many rows of every lane are initialised.
    written: usize,
    capacity: usize,
    /// How far `base` lies into the allocation. Aligning by hand keeps `realloc` able to grow in place.
    padding: usize,
    rows: PhantomData<<L::Lanes as Lanes>::Row>,
}

// SAFETY: it owns its rows, as a `Vec` does.
unsafe impl<L: Layout> Send for Packed<L> where <L::Lanes as Lanes>::Row: Send {}
// SAFETY: a shared reference only reads.
unsafe impl<L: Layout> Sync for Packed<L> where <L::Lanes as Lanes>::Row: Sync {}

impl<L: Layout> Packed<L> {
    const ALIGN: usize = if L::Lanes::ALIGN > CACHE_LINE { L::Lanes::ALIGN } else { CACHE_LINE };

    fn request(capacity: usize) -> Option<Request> {
        Request::from_size_align(capacity.checked_mul(L::Lanes::ROW_BYTES)?.checked_add(Self::ALIGN)?, 1).ok()
    }

    fn allocation(&self) -> Option<(*mut u8, Request)> {
        let request = Self::request(self.capacity).filter(|_| self.capacity > 0 && L::Lanes::ROW_BYTES > 0)?;
        Some((self.base.as_ptr().wrapping_sub(self.padding), request))
    }

    #[cold]
    #[inline(never)]
    fn grow_by_one(&mut self) {
        if !self.grow(self.written + 1) {
            handle_alloc_error(Self::request(self.capacity.saturating_mul(2)).unwrap_or(Request::new::<u8>()));
        }
    }

    /// Returns false, with the column unchanged, if there is no memory for `wanted` rows.
    fn grow(&mut self, wanted: usize) -> bool {
        let mut capacity = wanted.max(self.capacity.saturating_mul(2)).clamp(4, usize::MAX / 2);
        if L::Lanes::COUNT > 1 {
            // A multiple of the alignment aligns every lane, and an odd one keeps them out of the same cache sets.
            capacity = (capacity.div_ceil(Self::ALIGN) | 1) * Self::ALIGN;
        }
        let Some(request) = Self::request(capacity).filter(|_| capacity >= wanted) else { return false };
        let old = self.allocation();
        let in_place = old.filter(|(_, old)| L::Lanes::COUNT == 1 && old.size() >= REALLOCATED_FROM);
        // SAFETY: the request is not empty, and `allocation` gives back what was allocated.
        let start = unsafe {
            match in_place {
                Some((start, old)) => realloc(start, old, request.size()),
                None => alloc(request),
            }
        };
        if start.is_null() {
            return false;
        }
        let padding = start.addr().wrapping_neg() % Self::ALIGN;
        // SAFETY: the request left room for the padding, and both the old and the new place hold the rows.
        unsafe {
            let base = start.add(padding);
            if in_place.is_some() {
                if padding != self.padding {
                    core::ptr::copy(start.add(self.padding), base, self.written * L::Lanes::ROW_BYTES);
                }
            } else if let Some((start, old)) = old {
                L::Lanes::copy(self.base.as_ptr(), self.capacity, base, capacity, self.written);
                dealloc(start, old);
            }
            self.base = NonNull::new_unchecked(base);
        }
        (self.capacity, self.padding) = (capacity, padding);
        true
    }

    #[inline(always)]
    fn check(&self, start: usize, len: usize) {
        assert!(start.saturating_add(len) <= self.written, "rows out of range");
    }

    #[inline(always)]
    fn read(&self, row: usize) -> L::Item {
        assert!(row < self.written, "row out of range");
        // SAFETY: the row is initialised.
        L::join(unsafe { L::Lanes::read(self.base.as_ptr(), self.capacity, row) })
    }

    #[inline(always)]
    fn write(&mut self, row: usize, item: L::Item) {
        assert!(row < self.written, "row out of range");
        // SAFETY: the row is within the capacity.
        unsafe { L::Lanes::write(self.base.as_ptr(), self.capacity, row, L::split(item)) }
    }
}

impl<T: Copy + 'static> Packed<Whole<T>> {
    /// Every row that has been written.
    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[T] {
        // SAFETY: the rows of the one lane are initialised, and borrowed with `self`.
        unsafe { Lane::<T>::slices(self.base.as_ptr(), self.capacity, 0, self.written) }
    }

    #[inline(always)]
    pub(super) fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: the rows of the one lane are initialised, and borrowed with `self`.
        unsafe { Lane::<T>::slices_mut(self.base.as_ptr(), self.capacity, 0, self.written) }
    }
}

impl<L: Layout> Default for Packed<L> {
    fn default() -> Self {
        let base = NonNull::new(core::ptr::without_provenance_mut(Self::ALIGN)).unwrap_or(NonNull::dangling());
        let capacity = if L::Lanes::ROW_BYTES == 0 { usize::MAX } else { 0 };
        Self { base, written: 0, capacity, padding: 0, rows: PhantomData }
    }
}

impl<L: Layout> Drop for Packed<L> {
    fn drop(&mut self) {
        if let Some((start, request)) = self.allocation() {
            // SAFETY: `allocation` gives back what was allocated.
            unsafe { dealloc(start, request) }
        }
    }
}

impl<L: Layout> sealed::Sealed for Packed<L> {}

impl<L: Layout> Column for Packed<L> {
    type Item = L::Item;
    type Ref<'a> = Copied<L::Item>;
    type Held = L::Item;
    type Slices<'a> = <L::Lanes as Lanes>::Slices<'a>;
    type SlicesMut<'a> = <L::Lanes as Lanes>::SlicesMut<'a>;

    const PLAIN: bool = true;
    const ROW_BYTES: usize = L::Lanes::ROW_BYTES;

    fn allocated_bytes(&self) -> usize {
        self.allocation().map_or(0, |(_, request)| request.size())
    }

    fn try_reserve(&mut self, rows: usize) -> bool {
        rows <= self.capacity || self.grow(rows)
    }

    #[inline(always)]
    fn push(&mut self, row: usize, item: L::Item) {
        if row >= self.written {
            assert!(row == self.written, "row out of range");
            if row == self.capacity {
                self.grow_by_one();
            }
            self.written = row + 1;
        }
        // SAFETY: the row is within the capacity.
        unsafe { L::Lanes::write(self.base.as_ptr(), self.capacity, row, L::split(item)) }
    }

    #[inline(always)]
    fn push_reserved(&mut self, row: usize, item: L::Item) {
        if row >= self.written {
            assert!(row == self.written && row < self.capacity, "row out of range");
            self.written = row + 1;
        }
        // SAFETY: the row is within the capacity.
        unsafe { L::Lanes::write(self.base.as_ptr(), self.capacity, row, L::split(item)) }
    }

    #[inline(always)]
    fn swap_remove(&mut self, row: usize, last: usize) -> L::Item {
        assert!(row <= last && last < self.written, "row out of range");
        let (base, capacity) = (self.base.as_ptr(), self.capacity);
        // SAFETY: both rows are initialised.
        unsafe {
            let item = L::Lanes::read(base, capacity, row);
            L::Lanes::write(base, capacity, row, L::Lanes::read(base, capacity, last));
            L::join(item)
        }
    }

    #[inline(always)]
    fn replace(&mut self, row: usize, item: L::Item) -> L::Item {
        let old = self.read(row);
        self.write(row, item);
        old
    }

    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        let item = self.replace(a, self.read(b));
        self.write(b, item);
    }

    #[inline(always)]
    fn slices(&self, start: usize, len: usize) -> Self::Slices<'_> {
        self.check(start, len);
        // SAFETY: the rows are initialised, and borrowed with `self`.
        unsafe { L::Lanes::slices(self.base.as_ptr(), self.capacity, start, len) }
    }

    #[inline(always)]
    fn slices_mut(&mut self, start: usize, len: usize) -> Self::SlicesMut<'_> {
        self.check(start, len);
        // SAFETY: the rows are initialised, and borrowed with `self`; lanes do not overlap.
        unsafe { L::Lanes::slices_mut(self.base.as_ptr(), self.capacity, start, len) }
    }

    #[inline(always)]
    fn range(&self, start: usize, len: usize) -> impl Iterator<Item = Copied<L::Item>> {
        self.check(start, len);
        // SAFETY: the rows are initialised, and borrowed with `self`.
        (start..start + len)
            .map(|row| L::join(unsafe { L::Lanes::read(self.base.as_ptr(), self.capacity, row) }).into())
    }

    #[inline(always)]
    fn prefetch(&self, row: usize) {
        L::Lanes::prefetch(self.base.as_ptr(), self.capacity, row);
    }

    #[inline(always)]
    fn copy_of(item: &L::Item) -> Option<L::Item> {
        Some(*item)
    }

    fn copy_from(&mut self, source: &Self, rows: usize, _: impl FnOnce(&mut Vec<L::Item>, &Vec<L::Item>)) {
        source.check(0, rows);
        self.written = 0;
        assert!(self.try_reserve(rows), "out of memory");
        // SAFETY: both have room for the rows, and they are two allocations.
        unsafe { L::Lanes::copy(source.base.as_ptr(), source.capacity, self.base.as_ptr(), self.capacity, rows) }
        self.written = rows;
    }

    #[inline(always)]
    unsafe fn get_unbound<'a>(&self, row: usize) -> Option<Self::Ref<'a>> {
        if row < self.written { Some(self.read(row).into()) } else { None }
    }

    #[inline(always)]
    fn hold(&mut self, row: usize) -> Option<L::Item> {
        if row < self.written { Some(self.read(row)) } else { None }
    }

    #[inline(always)]
    fn pointer(held: &L::Item) -> *const L::Item {
        held
    }

    #[inline(always)]
    fn pointer_mut(held: &mut L::Item) -> *mut L::Item {
        held
    }

    #[inline(always)]
    fn put_back(&mut self, row: usize, held: &L::Item) -> Option<L::Item> {
        if L::Lanes::COUNT == 1 {
            return Some(self.replace(row, *held));
        }
        let old = self.read(row);
        // SAFETY: `read` has checked the row.
        unsafe { L::Lanes::rewrite(self.base.as_ptr(), self.capacity, row, L::split(old), L::split(*held)) };
        Some(old)
    }
}

/// Adjacent rows of a plain column, whole values whatever its layout. `A` is [`Read`] or [`Write`].
pub struct Values<'a, L: Layout, A> {
    base: NonNull<u8>,
    capacity: usize,
    start: usize,
    len: usize,
    column: PhantomData<(&'a mut L::Item, A)>,
}

// SAFETY: it stands for a slice of rows, which may be shared or mutable.
unsafe impl<L: Layout<Item: Send + Sync>, A> Send for Values<'_, L, A> {}
// SAFETY: a shared reference only reads.
unsafe impl<L: Layout<Item: Sync>, A> Sync for Values<'_, L, A> {}

impl<L: Layout> Packed<L> {
    #[inline(always)]
    pub(super) fn values(&self, start: usize, len: usize) -> Values<'_, L, Read> {
        self.check(start, len);
        Values { base: self.base, capacity: self.capacity, start, len, column: PhantomData }
    }

    #[inline(always)]
    pub(super) fn values_mut(&mut self, start: usize, len: usize) -> Values<'_, L, Write> {
        self.check(start, len);
        Values { base: self.base, capacity: self.capacity, start, len, column: PhantomData }
    }
}

impl<L: Layout, A> Values<'_, L, A> {
    /// The value in a row.
    #[inline(always)]
    pub fn get(&self, row: usize) -> L::Item {
        assert!(row < self.len, "row out of range");
        // SAFETY: the row is initialised, and the column is borrowed.
        L::join(unsafe { L::Lanes::read(self.base.as_ptr(), self.capacity, self.start + row) })
    }

    /// The rows before this one, and the rest.
    #[cfg(feature = "parallel")]
    pub(crate) fn split_at(self, row: usize) -> (Self, Self) {
        assert!(row <= self.len, "row out of range");
        (Self { len: row, ..self }, Self { start: self.start + row, len: self.len - row, ..self })
    }
}

impl<L: Layout> Values<'_, L, Write> {
    /// Overwrites the value in a row.
    #[inline(always)]
    pub fn set(&mut self, row: usize, value: L::Item) {
        assert!(row < self.len, "row out of range");
        // SAFETY: the row is within the capacity, and no other `Values` has it.
        unsafe { L::Lanes::write(self.base.as_ptr(), self.capacity, self.start + row, L::split(value)) }
    }
}
