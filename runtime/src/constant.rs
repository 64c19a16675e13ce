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
///
/// A reload is no part of the simulation: a restore does not undo it, and a recording under way does not hear of it.
/// Other worlds keep the old value, and a server drops the clients that have the old value of a replicated constant.
///
/// # Types of yours
///
/// With the `"save"` feature, a type of yours in a constant needs `Serialize` for its checksum, so use a `BTreeSet` and
/// no `HashSet`. It may hold references. It must be `Send` and `Sync` if the world, or a system that reads it, goes to
/// another thread.
///
/// # When the data differs
///
/// - A load lists the resource in its report's `changed_constants`.
/// - A restore of another world's snapshot keeps this world's value.
/// - A replay gives `ReplayError::ChangedConstants` and leaves the world untouched. After the recording's
///   `allow_changed_constants` it plays up to the first difference.
/// - A system with the resource under `changed` visits every entity once, and so can bring saved values up to date.
///
/// If a resource has become constant, a load passes over its saved value, and needs no `allow_dropping`. If one has
/// stopped being constant, a load keeps the world's value, unless the game gives one with `supply`. Either counts as a
/// difference if the saved world had another value.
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
