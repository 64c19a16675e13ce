//! The vector instructions that systems use, chosen at run time.
//!
//! Every level gives the same results, since Rust neither fuses nor reorders float arithmetic. The environment variable
//! `ECSGEN_SIMD` (`baseline`, `avx2` or `avx512`) caps the level. Without the `std` feature, and on processors other
//! than x86-64, there is only the baseline: whatever the build's target has.
#![allow(unsafe_code)]

mod write_back;

use core::sync::atomic::{AtomicU8, Ordering};

#[doc(hidden)]
pub use write_back::WriteBack;

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// What the build's target guarantees.
    Baseline = 1,
    /// 256-bit vectors.
    Avx2,
    /// 512-bit vectors.
    Avx512,
}

/// Zero, or a level that this processor has.
static LEVEL: AtomicU8 = AtomicU8::new(0);

/// The level in use.
#[inline(always)]
pub fn level() -> Level {
    match LEVEL.load(Ordering::Relaxed) {
        3 => Level::Avx512,
        2 => Level::Avx2,
        1 => Level::Baseline,
        _ => cap(cap_from_environment()),
    }
}

/// Uses the best level up to `limit` that this processor has, in every world, and returns it.
#[cold]
pub fn cap(limit: Level) -> Level {
    let level = supported().min(limit);
    LEVEL.store(level as u8, Ordering::Relaxed);
    level
}

#[cold]
fn cap_from_environment() -> Level {
    #[cfg(feature = "std")]
    match std::env::var("ECSGEN_SIMD").as_deref() {
        Ok("baseline") => return Level::Baseline,
        Ok("avx2") => return Level::Avx2,
        Ok("avx512" | "") | Err(_) => {}
        Ok(other) => std::eprintln!("warning: ECSGEN_SIMD is {other:?}, which is not baseline, avx2 or avx512"),
    }
    Level::Avx512
}

fn supported() -> Level {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    {
        use std::is_x86_feature_detected as has;
        if has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") {
            let wide = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
            return if wide { Level::Avx512 } else { Level::Avx2 };
        }
    }
    Level::Baseline
}

/// Compiles an `#[inline(always)]` closure once for each level, and calls the one in use.
#[doc(hidden)]
#[inline(always)]
pub fn vectorized<T>(body: impl FnOnce(WriteBack) -> T) -> T {
    vectorized_for(owner(&body), body)
}

/// Stands for a closure's type, and takes no room.
#[inline(always)]
pub(crate) fn owner<F>(_: &F) -> [F; 0] {
    []
}

/// Files the copies with the closure of an [`owner`], for a `body` of the runtime's that wraps one of a system's.
#[inline(always)]
pub(crate) fn vectorized_for<O, T>(owner: [O; 0], body: impl FnOnce(WriteBack) -> T) -> T {
    let body = (owner, body);
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    match level() {
        // SAFETY: the level is one that `supported` found.
        Level::Avx512 => return unsafe { body.avx512() },
        // SAFETY: as above.
        Level::Avx2 => return unsafe { body.avx2() },
        Level::Baseline => {}
    }
    body.baseline()
}

/// The compiler files methods with their type, so each copy is built with its own system's module. As free functions
/// they would share one unit, and an edit to any system would rebuild every loop.
trait AtEachLevel<T>: Sized {
    fn call(self, write_back: WriteBack) -> T;

    #[inline(never)]
    fn baseline(self) -> T {
        self.call(WriteBack::PLAIN)
    }

    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    #[target_feature(enable = "avx2,fma,bmi1,bmi2")]
    unsafe fn avx2(self) -> T {
        self.call(WriteBack::without_masks())
    }

    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    #[target_feature(enable = "avx2,fma,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn avx512(self) -> T {
        self.call(WriteBack::PLAIN)
    }
}

impl<O, T, F: FnOnce(WriteBack) -> T> AtEachLevel<T> for ([O; 0], F) {
    #[inline(always)]
    fn call(self, write_back: WriteBack) -> T {
        self.1(write_back)
    }
}
