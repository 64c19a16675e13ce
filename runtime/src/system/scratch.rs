//! Per-row space for one run: request words, change flags and shares of a sum.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::marker::PhantomData;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::runs::SHORT;
use crate::structure::{Run, grown};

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
    /// Cells on the stack, for a short run.
    fn on_stack(stack: &mut Self::Stack, len: usize) -> Self::Slices<'_>;
}

/// Keeps what a system's loops need between its runs, in numbered slots. A slot always holds the same type.
#[derive(Default)]
pub struct Scratch(Vec<Option<Box<dyn Any + Send + Sync + UnwindSafe + RefUnwindSafe>>>);

impl Scratch {
    /// A slot that holds columns.
    #[inline(always)]
    pub fn slot<C: Cells>(&mut self, slot: usize) -> Slot<'_, C> {
        Slot(self, slot, PhantomData)
    }

    /// The value in a slot, which starts as its default.
    #[inline]
    pub fn kept<T: Any + Default + Send + Sync + UnwindSafe + RefUnwindSafe>(&mut self, slot: usize) -> &mut T {
        let kept = grown(&mut self.0, slot as u32, || None).get_or_insert_with(|| Box::new(T::default()));
        let kept: &mut dyn Any = &mut **kept;
        kept.downcast_mut().expect("a slot holds one type")
    }
}

/// Where the columns for the cells `C` are kept. A loop over short tables never opens it.
pub struct Slot<'a, C>(&'a mut Scratch, usize, PhantomData<C>);

impl<'a, C: Cells> Slot<'a, C> {
    /// The columns.
    #[inline(always)]
    pub fn columns(self) -> &'a mut ScratchColumns<C> {
        self.0.kept(self.1)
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

    /// A cell of each for every row of a list.
    #[inline(always)]
    pub fn for_rows(&mut self, rows: &[u32]) -> C::Slices<'_> {
        C::on_heap(&mut self.0, rows.len())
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

numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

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
