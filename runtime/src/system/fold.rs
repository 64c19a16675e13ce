//! Sums, minima and maxima over a system's entities.
//!
//! Each row leaves its share in a scratch column, which is then folded in a fixed order. So the result has the same
//! bits at every vector level and on any number of threads.

use super::BLOCK;

/// Partial results that do not wait for each other.
const LANES: usize = 32;

/// A way to combine numbers of type `T`.
pub trait Fold<T: Copy> {
    /// What a share starts as.
    const IDENTITY: T;

    /// Combines two.
    fn combine(total: T, share: T) -> T;

    /// Combines a total with the shares of a run.
    #[inline(always)]
    fn fold(mut total: T, shares: &[T]) -> T {
        for block in shares.chunks(BLOCK) {
            let (full, rest) = block.as_chunks::<LANES>();
            if let [first, others @ ..] = full {
                let mut lanes = *first;
                for shares in others {
                    lanes = core::array::from_fn(|lane| Self::combine(lanes[lane], shares[lane]));
                }
                total = Self::combine(total, lanes.into_iter().fold(Self::IDENTITY, Self::combine));
            }
            total = Self::combine(total, rest.iter().copied().fold(Self::IDENTITY, Self::combine));
        }
        total
    }
}

/// Adds. Integers wrap.
pub enum Sum {}
/// Keeps the least. A share that is NaN counts for nothing.
pub enum Min {}
/// Keeps the greatest, in the same way.
pub enum Max {}

macro_rules! fold {
    ($fold:ident $number:ty, $identity:expr, |$total:ident, $share:ident| $combined:expr) => {
        impl Fold<$number> for $fold {
            const IDENTITY: $number = $identity;

            #[inline(always)]
            fn combine($total: $number, $share: $number) -> $number {
                $combined
            }
        }
    };
    ($($integer:ty)*; $($float:ty)*) => {
        $(
            fold!(Sum $integer, 0, |total, share| total.wrapping_add(share));
            fold!(Min $integer, <$integer>::MAX, |total, share| total.min(share));
            fold!(Max $integer, <$integer>::MIN, |total, share| total.max(share));
        )*
        // `min` and `max` may give either zero, and so differ between targets.
        $(
            fold!(Sum $float, -0.0, |total, share| total + share);
            fold!(Min $float, <$float>::INFINITY, |total, share| if share < total { share } else { total });
            fold!(Max $float, <$float>::NEG_INFINITY, |total, share| if share > total { share } else { total });
        )*
    };
}

fold!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize; f32 f64);
