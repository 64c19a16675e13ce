//! What counts as a change of a float.

/// `f32` or `f64`.
pub trait Float: Copy {
    /// Whether the two are equal, or both NaN. The sign of a zero and the bits of a NaN vary between targets, build
    /// profiles and vector levels, so nothing in a world may depend on them.
    fn is_same(self, other: Self) -> bool;
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Float for $float {
            #[inline(always)]
            #[allow(clippy::float_cmp, clippy::eq_op, reason = "`is_nan` would be a call in a debug build")]
            fn is_same(self, other: Self) -> bool {
                (self == other) | ((self != self) & (other != other))
            }
        }
    )*};
}

floats!(f32 f64);
