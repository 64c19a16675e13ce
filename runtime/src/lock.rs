//! A lock that needs no operating system, for what searches keep behind `&World`.
#![allow(unsafe_code)]

use core::cell::UnsafeCell;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(crate) fn wait() {
    #[cfg(feature = "std")]
    std::thread::yield_now();
}

/// A lock for many readers or one writer, for a value that goes stale without being written.
#[derive(Default)]
pub(crate) struct Shared<T> {
    /// The number of readers, and `WRITER` once a writer has it or waits for them.
    holders: AtomicUsize,
    value: UnsafeCell<T>,
}

const WRITER: usize = 1 << (usize::BITS - 1);

// SAFETY: it gives any thread `&mut T`, or several `&T`.
unsafe impl<T: Send + Sync> Sync for Shared<T> {}

// Its users keep only what they can make again.
impl<T> UnwindSafe for Shared<T> {}
impl<T> RefUnwindSafe for Shared<T> {}

struct Hold<'a>(&'a AtomicUsize, usize);

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Release);
    }
}

impl<T> Shared<T> {
    pub fn get_mut(&mut self) -> &mut T {
        self.value.get_mut()
    }

    pub fn read<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        let _hold = self.hold(1);
        // SAFETY: no writer had it, and the next waits for this reader.
        read(unsafe { &*self.value.get() })
    }

    pub fn write<R>(&self, write: impl FnOnce(&mut T) -> R) -> R {
        let _hold = self.hold(WRITER);
        while self.holders.load(Acquire) != WRITER {
            wait();
        }
        // SAFETY: the readers have left, and all others wait for this writer.
        write(unsafe { &mut *self.value.get() })
    }

    fn hold(&self, share: usize) -> Hold<'_> {
        let mut holders = self.holders.load(Relaxed) & !WRITER;
        while let Err(present) = self.holders.compare_exchange_weak(holders, holders + share, Acquire, Relaxed) {
            if present & WRITER != 0 {
                wait();
            }
            holders = present & !WRITER;
        }
        Hold(&self.holders, share)
    }
}
