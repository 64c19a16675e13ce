//! What an index is kept in: values that the first to read them through `&` brings up to date.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use core::any::{Any, TypeId};
use core::cell::UnsafeCell;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::sync::atomic::AtomicU8;

const STALE: u8 = 0;

/// A box of any type, which is checked without the virtual call that `dyn Any` makes.
pub(crate) struct Erased {
    type_id: TypeId,
    value: Box<dyn Any + Send + Sync>,
}

impl Erased {
    pub fn new<T: Any + Send + Sync>(value: Box<T>) -> Self {
        Self { type_id: TypeId::of::<T>(), value }
    }

    #[inline(always)]
    pub fn get<T: Any>(&self) -> Option<&T> {
        // SAFETY: `new` has noted the value's type.
        (self.type_id == TypeId::of::<T>()).then(|| unsafe { &*(&raw const *self.value).cast::<T>() })
    }

    pub fn into_box<T: Any>(self) -> Option<Box<T>> {
        self.value.downcast().ok()
    }
}

/// A value that is written through `&mut`, and is then stale.
pub(crate) struct Lazy<T> {
    state: AtomicU8,
    value: UnsafeCell<T>,
}

// SAFETY: as for a lock that gives any thread `&mut T`, or several `&T`.
unsafe impl<T: Send + Sync> Sync for Lazy<T> {}

// A panic leaves it stale.
impl<T> UnwindSafe for Lazy<T> {}
impl<T> RefUnwindSafe for Lazy<T> {}

impl<T> Lazy<T> {
    pub fn new(value: T) -> Self {
        Self { state: AtomicU8::new(STALE), value: UnsafeCell::new(value) }
    }

    /// Reads it, stale or not.
    #[inline(always)]
    pub fn peek(&mut self) -> &T {
        self.value.get_mut()
    }

    /// Makes it stale.
    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut T {
        *self.state.get_mut() = STALE;
        self.value.get_mut()
    }
}

#[cfg(target_has_atomic = "8")]
mod reading {
    use core::sync::atomic::Ordering::{Acquire, Release};

    use super::{AtomicU8, Lazy, STALE};
    use crate::lock::wait;

    const LOCKED: u8 = 1;
    /// Only `get_mut` ends this state, so it lasts as long as any `&Lazy`.
    const FRESH: u8 = 2;

    struct Lock<'a>(&'a AtomicU8, u8);

    impl Drop for Lock<'_> {
        fn drop(&mut self) {
            self.0.store(self.1, Release);
        }
    }

    impl<T> Lazy<T> {
        /// Calls `read`, after `refresh` if it is stale. It stays stale unless that returns true.
        #[inline(always)]
        pub fn read<R>(&self, refresh: impl FnOnce(&mut T) -> bool, read: impl FnOnce(&T) -> R) -> R {
            #[allow(clippy::redundant_closure, reason = "what it captures is then put in memory only in that branch")]
            let _lock = if self.state.load(Acquire) == FRESH { None } else { self.refresh(move |it| refresh(it)) };
            // SAFETY: it is fresh or this call has the lock, so nothing writes it.
            read(unsafe { &*self.value.get() })
        }

        #[inline(never)]
        fn refresh(&self, refresh: impl FnOnce(&mut T) -> bool) -> Option<Lock<'_>> {
            while let Err(state) = self.state.compare_exchange_weak(STALE, LOCKED, Acquire, Acquire) {
                if state == FRESH {
                    return None;
                }
                wait();
            }
            let mut lock = Lock(&self.state, STALE);
            // SAFETY: it was not fresh, so all others wait for the lock.
            if !refresh(unsafe { &mut *self.value.get() }) {
                return Some(lock);
            }
            lock.1 = FRESH;
            None
        }
    }
}
