//! Where a store keeps its columns.

use alloc::boxed::Box;
use core::ops::{Deref, DerefMut};

use super::column::sealed::Sealed;

/// An [`Inline`] or a boxed slice.
pub trait Columns<T>: Sealed + DerefMut<Target = [T]> + 'static {
    /// This many empty columns.
    fn new(count: usize) -> Self;
}

/// Within the store, so that a table known at build time is at a known address. The count is always `N`.
pub struct Inline<T, const N: usize>([T; N]);

impl<T, const N: usize> Sealed for Inline<T, N> {}

impl<T: Default + 'static, const N: usize> Columns<T> for Inline<T, N> {
    fn new(count: usize) -> Self {
        assert_eq!(count, N, "a store has a column for each table up to its last");
        Self(core::array::from_fn(|_| T::default()))
    }
}

impl<T, const N: usize> Deref for Inline<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Inline<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Sealed for Box<[T]> {}

impl<T: Default + 'static> Columns<T> for Box<[T]> {
    fn new(count: usize) -> Self {
        (0..count).map(|_| T::default()).collect()
    }
}
