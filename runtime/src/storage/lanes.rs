//! How a plain component maps onto columns of scalars.
//!
//! One allocation holds all the lanes of a column, one after another: a lane starts `capacity` times the row size of
//! the lanes before it into the allocation.
#![allow(unsafe_code)]

use core::any::TypeId;
use core::marker::PhantomData;
use core::mem::transmute_copy;

use super::column::sealed;

/// The columns that a component is stored in, and how to take it apart and put it together.
pub trait Layout: 'static {
    /// The component.
    type Item: Copy + 'static;
    /// Its lanes.
    type Lanes: Lanes;

    /// Takes a value apart.
    fn split(item: Self::Item) -> <Self::Lanes as Lanes>::Row;
    /// Puts one together.
    fn join(row: <Self::Lanes as Lanes>::Row) -> Self::Item;
}

/// The layout with one lane, of whole values.
pub struct Whole<T>(PhantomData<T>);

impl<T: Copy + 'static> Layout for Whole<T> {
    type Item = T;
    type Lanes = Lane<T>;

    #[inline(always)]
    fn split(item: T) -> T {
        item
    }

    #[inline(always)]
    fn join(row: T) -> T {
        row
    }
}

/// One column of `T`.
pub struct Lane<T>(PhantomData<T>);

/// A [`Lane`], or a tuple of lanes.
///
/// In every unsafe method, `base` must point to an allocation of `capacity * ROW_BYTES` bytes in which each lane is
/// aligned, and the rows named must lie below `capacity`. Rows that are read must have been written.
#[allow(clippy::missing_safety_doc, reason = "the contract above holds for all of them")]
pub trait Lanes: sealed::Sealed + 'static {
    /// A value of each lane.
    type Row: Copy;
    /// A slice of each.
    type Slices<'a>: Copy;
    /// A slice of each lane, to write.
    type SlicesMut<'a>;

    /// How many lanes there are.
    const COUNT: usize;
    /// Their sizes, summed.
    const ROW_BYTES: usize;
    /// The greatest of their alignments.
    const ALIGN: usize;

    /// Starts to load a row, which need not exist.
    fn prefetch(base: *const u8, capacity: usize, row: usize);
    /// Reads a row.
    unsafe fn read(base: *const u8, capacity: usize, row: usize) -> Self::Row;
    /// Writes a row.
    unsafe fn write(base: *mut u8, capacity: usize, row: usize, value: Self::Row);
    /// Writes a row that holds `old`. A lane of numbers is not touched if the compiler sees that it is the same in both.
    unsafe fn rewrite(base: *mut u8, capacity: usize, row: usize, old: Self::Row, new: Self::Row);
    /// Borrows some rows.
    unsafe fn slices<'a>(base: *const u8, capacity: usize, start: usize, len: usize) -> Self::Slices<'a>;
    /// Borrows some rows, to write.
    unsafe fn slices_mut<'a>(base: *mut u8, capacity: usize, start: usize, len: usize) -> Self::SlicesMut<'a>;
    /// Copies the first `len` rows between two separate allocations.
    unsafe fn copy(from: *const u8, from_capacity: usize, to: *mut u8, to_capacity: usize, len: usize);
}

impl<T> sealed::Sealed for Lane<T> {}

impl<T: Copy + 'static> Lanes for Lane<T> {
    type Row = T;
    type Slices<'a> = &'a [T];
    type SlicesMut<'a> = &'a mut [T];

    const COUNT: usize = 1;
    const ROW_BYTES: usize = size_of::<T>();
    const ALIGN: usize = align_of::<T>();

    #[inline(always)]
    fn prefetch(base: *const u8, _: usize, row: usize) {
        crate::copy::prefetch(base.wrapping_add(row.wrapping_mul(size_of::<T>())));
    }

    #[inline(always)]
    unsafe fn read(base: *const u8, _: usize, row: usize) -> T {
        // SAFETY: the caller keeps the trait's contract.
        unsafe { *(base as *const T).add(row) }
    }

    #[inline(always)]
    unsafe fn write(base: *mut u8, _: usize, row: usize, value: T) {
        // SAFETY: the caller keeps the trait's contract, and a `Copy` type has no old value to drop.
        unsafe { *(base as *mut T).add(row) = value }
    }

    #[inline(always)]
    unsafe fn rewrite(base: *mut u8, capacity: usize, row: usize, old: T, new: T) {
        // The compiler drops a flip of no bits. It would keep a plain store, since it cannot tell the lanes apart.
        macro_rules! flip {
            ($bits:ty: $($number:ty),+) => {
                if !cfg!(debug_assertions) && ($(TypeId::of::<T>() == TypeId::of::<$number>())||+) {
                    // SAFETY: the caller keeps the trait's contract, and these types have one layout and no invalid bits.
                    return unsafe {
                        *base.cast::<$bits>().add(row) ^= transmute_copy::<T, $bits>(&old) ^ transmute_copy::<T, $bits>(&new);
                    };
                }
            };
        }

        flip!(u32: f32, u32, i32);
        flip!(u64: f64, u64, i64);
        // SAFETY: the caller keeps the trait's contract.
        unsafe { Self::write(base, capacity, row, new) }
    }

    #[inline(always)]
    unsafe fn slices<'a>(base: *const u8, _: usize, start: usize, len: usize) -> &'a [T] {
        // SAFETY: the caller keeps the trait's contract.
        unsafe { &*core::ptr::slice_from_raw_parts((base as *const T).add(start), len) }
    }

    #[inline(always)]
    unsafe fn slices_mut<'a>(base: *mut u8, _: usize, start: usize, len: usize) -> &'a mut [T] {
        // SAFETY: the caller keeps the trait's contract.
        unsafe { &mut *core::ptr::slice_from_raw_parts_mut((base as *mut T).add(start), len) }
    }

    #[inline(always)]
    unsafe fn copy(from: *const u8, _: usize, to: *mut u8, _: usize, len: usize) {
        // SAFETY: the caller keeps the trait's contract.
        unsafe { crate::copy::copy_bytes(from, to, len * size_of::<T>()) }
    }
}

/// Each member works on its own part of the allocation, so the contract passes down to it.
macro_rules! tuples {
    ($last:ident $old:ident) => {};
    ($first:ident $old:ident $($rest:ident)+) => {
        tuples!(@impl $first $old $($rest)+);
        tuples!($($rest)+);
    };
    (@impl $($lane:ident $old:ident)+) => {
        impl<$($lane),+> sealed::Sealed for ($($lane,)+) {}

        #[allow(non_snake_case, unused_assignments)]
        impl<$($lane: Lanes),+> Lanes for ($($lane,)+) {
            type Row = ($($lane::Row,)+);
            type Slices<'a> = ($($lane::Slices<'a>,)+);
            type SlicesMut<'a> = ($($lane::SlicesMut<'a>,)+);

            const COUNT: usize = 0 $(+ $lane::COUNT)+;
            const ROW_BYTES: usize = 0 $(+ $lane::ROW_BYTES)+;
            const ALIGN: usize = (0 $(| ($lane::ALIGN - 1))+) + 1;

            #[inline(always)]
            fn prefetch(mut base: *const u8, capacity: usize, row: usize) {
                $(
                    $lane::prefetch(base, capacity, row);
                    base = base.wrapping_add(capacity * $lane::ROW_BYTES);
                )+
            }

            #[inline(always)]
            unsafe fn read(mut base: *const u8, capacity: usize, row: usize) -> Self::Row {
                // SAFETY: see the macro.
                unsafe { ($({
                    let value = $lane::read(base, capacity, row);
                    base = base.add(capacity * $lane::ROW_BYTES);
                    value
                },)+) }
            }

            #[inline(always)]
            unsafe fn write(mut base: *mut u8, capacity: usize, row: usize, ($($lane,)+): Self::Row) {
                // SAFETY: see the macro.
                unsafe { $(
                    $lane::write(base, capacity, row, $lane);
                    base = base.add(capacity * $lane::ROW_BYTES);
                )+ }
            }

            #[inline(always)]
            unsafe fn rewrite(mut base: *mut u8, capacity: usize, row: usize, ($($old,)+): Self::Row, ($($lane,)+): Self::Row) {
                // SAFETY: see the macro.
                unsafe { $(
                    $lane::rewrite(base, capacity, row, $old, $lane);
                    base = base.add(capacity * $lane::ROW_BYTES);
                )+ }
            }

            #[inline(always)]
            unsafe fn slices<'a>(mut base: *const u8, capacity: usize, start: usize, len: usize) -> Self::Slices<'a> {
                // SAFETY: see the macro.
                unsafe { ($({
                    let slices = $lane::slices(base, capacity, start, len);
                    base = base.add(capacity * $lane::ROW_BYTES);
                    slices
                },)+) }
            }

            #[inline(always)]
            unsafe fn slices_mut<'a>(mut base: *mut u8, capacity: usize, start: usize, len: usize) -> Self::SlicesMut<'a> {
                // SAFETY: see the macro.
                unsafe { ($({
                    let slices = $lane::slices_mut(base, capacity, start, len);
                    base = base.add(capacity * $lane::ROW_BYTES);
                    slices
                },)+) }
            }

            #[inline(always)]
            unsafe fn copy(mut from: *const u8, from_capacity: usize, mut to: *mut u8, to_capacity: usize, len: usize) {
                // SAFETY: see the macro.
                unsafe { $(
                    $lane::copy(from, from_capacity, to, to_capacity, len);
                    from = from.add(from_capacity * $lane::ROW_BYTES);
                    to = to.add(to_capacity * $lane::ROW_BYTES);
                )+ }
            }
        }
    };
}

tuples!(A a B b C c D d E e F f G g H h);

/// Declares the layout of a split component, as a struct with a slice for each field.
///
/// After the struct come the component's type, a value of it in terms of the fields, and the fields as lanes. If that
/// value is no pattern, there follows a way to take one apart.
#[doc(hidden)]
#[macro_export]
macro_rules! __split {
    ($(#[$doc:meta])* pub struct $name:ident $fields:tt $item:ty = $value:tt; $lanes:ty = $row:tt;) => {
        $crate::__split!($(#[$doc])* pub struct $name $fields $item = $value; $lanes = $row; $value => $row;);
    };
    (
        $(#[$doc:meta])* pub struct $name:ident { $($field:ident: $type:ty),* $(,)? }
        $item:ty = $value:tt;
        $lanes:ty = $row:tt;
        $whole:tt => $parts:tt;
    ) => {
        $(#[$doc])*
        pub struct $name<'a, A_: $crate::internal::Access = $crate::internal::Read> {
            $(#[doc = ::core::concat!("The `", ::core::stringify!($field), "` of each row.")]
            pub $field: <A_ as $crate::internal::Access>::Slice<'a, $type>),*
        }

        #[allow(unused_parens)]
        impl $crate::internal::Layout for $name<'static> {
            type Item = $item;
            type Lanes = $lanes;

            #[inline(always)]
            fn split($whole: $item) -> <$lanes as $crate::internal::Lanes>::Row {
                $parts
            }

            #[inline(always)]
            fn join($row: <$lanes as $crate::internal::Lanes>::Row) -> $item {
                $value
            }
        }

        #[doc(hidden)]
        impl<'a> $name<'a> {
            pub fn read($row: <$lanes as $crate::internal::Lanes>::Slices<'a>) -> Self {
                Self { $($field),* }
            }
        }

        #[doc(hidden)]
        impl<'a> $name<'a, $crate::internal::Write> {
            pub fn write($row: <$lanes as $crate::internal::Lanes>::SlicesMut<'a>) -> Self {
                Self { $($field),* }
            }
        }
    };
}
