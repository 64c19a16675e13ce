//! The holder of a resource with `constant = true`.

#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc as Shared;
use core::fmt;
use core::ops::Deref;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU32};

/// A value that can be read and never written: the field of a `constant` resource. Make one with `into()`.
///
/// Clones share the value, so any number of worlds can have one set of tables.
pub struct Constant<T> {
    value: Shared<T>,
    seal: Seal,
}

impl<T> Constant<T> {
    /// Takes the value in.
    pub fn new(value: T) -> Self {
        Self { value: Shared::new(value), seal: Seal::of(Identity(Shared::new(()))) }
    }

    /// Not a method, so that it hides none of the value's.
    #[doc(hidden)]
    pub fn seal(this: &Self) -> &Seal {
        &this.seal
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
        Self { value: self.value.clone(), seal: Seal::of(self.seal.identity.clone()) }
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

/// Tells a constant and its clones from all others. No other can have its address while a world holds this.
#[derive(Clone)]
pub(crate) struct Identity(Shared<()>);

impl PartialEq for Identity {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Shared::ptr_eq(&self.0, &other.0)
    }
}

/// The part of a [`Constant`] that is the same for every type.
pub struct Seal {
    pub(crate) identity: Identity,
    /// In halves, since not every target has atomics of 64 bits.
    checksum: [AtomicU32; 2],
    has_checksum: AtomicBool,
}

impl Seal {
    fn of(identity: Identity) -> Self {
        Self { identity, checksum: Default::default(), has_checksum: AtomicBool::new(false) }
    }

    /// Calls `compute` only the first time. Threads that race for that store the same number.
    pub(crate) fn checksum(&self, compute: impl FnOnce() -> u64) -> u64 {
        let [low, high] = &self.checksum;
        if !self.has_checksum.load(Acquire) {
            let checksum = compute();
            low.store(checksum as u32, Relaxed);
            high.store((checksum >> 32) as u32, Relaxed);
            self.has_checksum.store(true, Release);
        }
        u64::from(high.load(Relaxed)) << 32 | u64::from(low.load(Relaxed))
    }

    /// For a new world, whose schema may hash a module's type in another way than the last one did.
    pub(crate) fn forget_checksum(&self) {
        self.has_checksum.store(false, Relaxed);
    }
}
