//! Keeping masked stores out of AVX2 loops.
//!
//! When a function writes a field on only some rows, LLVM masks the first store of the row's write-back. On AMD
//! processors up to Zen 3 that one instruction halves the speed of the loop. It does so only for a store that comes
//! straight after the loads and plainly may write a loaded value back, so there are two ways round it.

/// Does nothing at the other levels, or with debug assertions, where it would mostly slow unoptimised loops.
#[derive(Clone, Copy)]
pub struct WriteBack {
    avoids_masks: bool,
    /// The compiler does not know that it is zero.
    zero: u64,
}

impl WriteBack {
    /// For the levels whose masked stores are quick, or that have none.
    pub const PLAIN: Self = Self { avoids_masks: false, zero: 0 };

    /// For AVX2.
    #[inline(always)]
    pub fn without_masks() -> Self {
        Self { avoids_masks: !cfg!(debug_assertions), zero: core::hint::black_box(0) }
    }

    /// Stores a byte that nothing reads, ahead of a row's values. The lanes that it left alone are still not stored.
    #[inline(always)]
    pub fn dummy_store(self, dummy: &mut [u8], row: usize) {
        if self.avoids_masks {
            // A constant would leave the loop as a `memset`.
            dummy[row] = row as u8;
        }
    }

    /// The same number, though the compiler cannot tell. For a loop that writes one lane, whose cost a second store
    /// would double.
    #[inline(always)]
    pub fn opaque<T: Xor>(self, number: T) -> T {
        if self.avoids_masks { number.xor(self.zero) } else { number }
    }
}

/// A number, as bits.
pub trait Xor {
    /// Flips these bits.
    fn xor(self, bits: u64) -> Self;
}

macro_rules! xor {
    ($($integer:ty)*; $($float:ty: $bits:ty),*) => {
        $(impl Xor for $integer {
            #[inline(always)]
            fn xor(self, bits: u64) -> Self {
                self ^ bits as Self
            }
        })*
        $(impl Xor for $float {
            #[inline(always)]
            fn xor(self, bits: u64) -> Self {
                Self::from_bits(self.to_bits() ^ bits as $bits)
            }
        })*
    };
}

xor!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize; f32: u32, f64: u64);
