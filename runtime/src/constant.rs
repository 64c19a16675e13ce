//! The holder of a resource with `constant = true`.

#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc as Shared;
use core::fmt;
use core::ops::Deref;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A value that can be read and never written: the field of a `constant` resource. Make one with `into()`.
///
/// Clones share the value, so any number of worlds can have one set of tables. To reload those, assign another
/// `Constant` to the field.
pub struct Constant<T> {
    value: Shared<T>,
    checksum: KeptChecksum,
}

impl<T> Constant<T> {
    /// Takes the value in.
    pub fn new(value: T) -> Self {
        Self { value: Shared::new(value), checksum: KeptChecksum::default() }
    }

    /// Not a method, so that it hides none of the value's.
    pub(crate) fn kept_checksum(this: &Self) -> &KeptChecksum {
        &this.checksum
    }
}

impl<T> Deref for Constant<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> From<T> for Constant<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T> Clone for Constant<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), checksum: KeptChecksum::default() }
    }
}

impl<T: Default> Default for Constant<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: fmt::Debug> fmt::Debug for Constant<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: PartialEq> PartialEq for Constant<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// A checksum that is kept once it has been computed.
#[derive(Default)]
pub(crate) struct KeptChecksum {
    /// Not every target has atomics of 64 bits.
    halves: [AtomicU32; 2],
    /// How it was computed, or 0. A value can move to a world whose schema hashes a module's type in another way.
    method: AtomicU32,
}

impl KeptChecksum {
    /// Calls `compute` only the first time. Threads that race for that have one world, and so store the same numbers.
    pub fn get(&self, method: u32, compute: impl FnOnce() -> u64) -> u64 {
        let ([low, high], method) = (&self.halves, method.max(1));
        if self.method.load(Acquire) != method {
            let checksum = compute();
            low.store(checksum as u32, Relaxed);
            high.store((checksum >> 32) as u32, Relaxed);
            self.method.store(method, Release);
        }
        u64::from(high.load(Relaxed)) << 32 | u64::from(low.load(Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checksum_is_kept_until_another_method_asks() {
        let kept = KeptChecksum::default();
        assert_eq!([(0, 5), (0, 6), (9, u64::MAX)].map(|(method, sum)| kept.get(method, || sum)), [5, 5, u64::MAX]);
    }
}
