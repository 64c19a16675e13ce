//! Whole values of a split component, put together ahead of a function that is not inlined.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// Up to `N` values on the stack.
pub struct Staged<T, const N: usize> {
    values: [MaybeUninit<T>; N],
    len: usize,
}

impl<T: Copy, const N: usize> Staged<T, N> {
    /// With no values.
    pub const EMPTY: Self = Self { values: [const { MaybeUninit::uninit() }; N], len: 0 };

    /// Replaces the contents with `value(0..len)`.
    #[inline(always)]
    pub fn fill(&mut self, len: usize, mut value: impl FnMut(usize) -> T) {
        self.len = 0;
        let values = &mut self.values[..len];
        let mut i = 0;
        while i < len {
            values[i] = MaybeUninit::new(value(i));
            i += 1;
        }
        self.len = len;
    }
}

impl<T, const N: usize> Deref for Staged<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `fill` wrote the first `len` values.
        unsafe { core::slice::from_raw_parts(self.values.as_ptr().cast(), self.len) }
    }
}

impl<T, const N: usize> DerefMut for Staged<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: `fill` wrote the first `len` values.
        unsafe { core::slice::from_raw_parts_mut(self.values.as_mut_ptr().cast(), self.len) }
    }
}
