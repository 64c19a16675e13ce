//! The vector instructions that systems use, chosen at run time.
//!
//! Every level gives the same results, since Rust neither fuses nor reorders float arithmetic. The environment variable
//! `ECSGEN_SIMD` (`baseline`, `avx2` or `avx512`) caps the level. Without the `std` feature, and on processors other
//! than x86-64, there is only the baseline: whatever the build's target has.
#![allow(unsafe_code)]

mod masks;
mod write_back;

use core::sync::atomic::{AtomicU8, Ordering};

pub(crate) use masks::nonzero;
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
#[inline(always)]
pub(crate) fn vectorized<T>(body: impl FnOnce(WriteBack) -> T) -> T {
    vectorized_as(Runtime, body)
}

/// Calls a closure as `vectorized` does, with the copies named after a type.
#[doc(hidden)]
#[inline(always)]
pub fn vectorized_as<L: Levels, T>(_: L, body: impl FnOnce(WriteBack) -> T) -> T {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    match level() {
        // SAFETY: the level is one that `supported` found.
        Level::Avx512 => return unsafe { L::avx512(body) },
        // SAFETY: as above.
        Level::Avx2 => return unsafe { L::avx2(body) },
        Level::Baseline => {}
    }
    L::baseline(body)
}

/// Calls a closure at each level. Every system has a type of its own for this, so that a profiler shows its loops under
/// its name, and the compiler builds them with its module: in one unit, an edit to any system would rebuild all loops.
///
/// # Safety
/// A method may need no instructions beyond those of its level.
#[doc(hidden)]
#[allow(clippy::missing_safety_doc, reason = "each method needs a processor of its level")]
pub unsafe trait Levels: Copy + Send + Sync {
    fn baseline<T>(body: impl FnOnce(WriteBack) -> T) -> T;
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    unsafe fn avx2<T>(body: impl FnOnce(WriteBack) -> T) -> T;
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    unsafe fn avx512<T>(body: impl FnOnce(WriteBack) -> T) -> T;
}

/// Declares a unit struct that has [`Levels`].
#[doc(hidden)]
#[macro_export]
macro_rules! __vector_levels {
    ($name:ident) => {
        #[derive(Clone, Copy)]
        struct $name;

        // SAFETY: the features of each method are those that `supported` tests for its level.
        unsafe impl $crate::simd::Levels for $name {
            #[inline(never)]
            fn baseline<T>(body: impl FnOnce($crate::simd::WriteBack) -> T) -> T {
                body($crate::simd::WriteBack::PLAIN)
            }

            $crate::__wide_levels!();
        }
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(all(feature = "std", target_arch = "x86_64"))]
macro_rules! __wide_levels {
    () => {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2")]
        unsafe fn avx2<T>(body: impl FnOnce($crate::simd::WriteBack) -> T) -> T {
            body($crate::simd::WriteBack::without_masks())
        }

        #[target_feature(enable = "avx2,fma,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl")]
        unsafe fn avx512<T>(body: impl FnOnce($crate::simd::WriteBack) -> T) -> T {
            body($crate::simd::WriteBack::PLAIN)
        }
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(all(feature = "std", target_arch = "x86_64")))]
macro_rules! __wide_levels {
    () => {};
}

__vector_levels!(Runtime);
