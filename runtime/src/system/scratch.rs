//! Per-row space for one run: request words, change flags, shares of a sum and values fetched ahead.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::runs::SHORT;
use crate::structure::Run;

/// What a row has in scratch space: a number, or a tuple of them. A cell starts at zero, and keeps what it is given.
pub trait Cells: 'static {
    /// A vector of each.
    type Heap: Default + Send + Sync + UnwindSafe + RefUnwindSafe;
    /// An array of each, for a short run. The compiler removes one that the loop turns out not to need.
    type Stack: Default;
    /// A slice of each.
    type Slices<'a>;

    /// Cells for `len` rows.
    fn on_heap(heap: &mut Self::Heap, len: usize) -> Self::Slices<'_>;
    /// The same, for a short run.
    fn on_stack(stack: &mut Self::Stack, len: usize) -> Self::Slices<'_>;
}

/// Keeps one system's cells between its runs.
#[derive(Default)]
pub struct Scratch(Option<Box<dyn Any + Send + Sync + UnwindSafe + RefUnwindSafe>>);

impl Scratch {
    /// Its columns. A system always wants the same ones.
    #[inline]
    pub fn of<C: Cells>(&mut self) -> &mut ScratchColumns<C> {
        self.kept()
    }

    /// Any other value, which is the same one each time.
    #[inline]
    pub fn kept<T: Any + Default + Send + Sync + UnwindSafe + RefUnwindSafe>(&mut self) -> &mut T {
        let kept: &mut dyn Any = &mut **self.0.get_or_insert_with(|| Box::new(T::default()));
        kept.downcast_mut().expect("a system has one kind of scratch space")
    }
}

/// A column for each of the cells `C`.
pub struct ScratchColumns<C: Cells>(C::Heap);

impl<C: Cells> Default for ScratchColumns<C> {
    fn default() -> Self {
        Self(C::Heap::default())
    }
}

impl<C: Cells> ScratchColumns<C> {
    /// A cell of each for every row of the run.
    #[inline(always)]
    pub fn for_run(&mut self, run: Run<'_>) -> C::Slices<'_> {
        C::on_heap(&mut self.0, run.indices.len())
    }
}

#[cold]
fn grow<T: Copy + Default>(column: &mut Vec<T>, len: usize) {
    // Zeroed memory that is never written to takes up no pages.
    *column = alloc::vec![T::default(); len.next_power_of_two()];
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Cells for $number {
            type Heap = Vec<Self>;
            type Stack = [Self; SHORT];
            type Slices<'a> = &'a mut [Self];

            #[inline(always)]
            fn on_heap(heap: &mut Vec<Self>, len: usize) -> &mut [Self] {
                if heap.len() < len {
                    grow(heap, len);
                }
                &mut heap[..len]
            }

            #[inline(always)]
            fn on_stack(stack: &mut Self::Stack, len: usize) -> &mut [Self] {
                &mut stack[..len]
            }
        }
    )*};
}

numbers!(bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

macro_rules! tuples {
    ($([$($cell:ident)*])*) => {$(
        #[allow(non_snake_case, clippy::unused_unit)]
        impl<$($cell: Cells),*> Cells for ($($cell,)*) {
            type Heap = ($($cell::Heap,)*);
            type Stack = ($($cell::Stack,)*);
            type Slices<'a> = ($($cell::Slices<'a>,)*);

            #[inline(always)]
            fn on_heap(($($cell,)*): &mut Self::Heap, _len: usize) -> Self::Slices<'_> {
                ($($cell::on_heap($cell, _len),)*)
            }

            #[inline(always)]
            fn on_stack(($($cell,)*): &mut Self::Stack, _len: usize) -> Self::Slices<'_> {
                ($($cell::on_stack($cell, _len),)*)
            }
        }
    )*};
}

tuples!([] [A B] [A B C] [A B C D] [A B C D E] [A B C D E F] [A B C D E F G] [A B C D E F G H]);
