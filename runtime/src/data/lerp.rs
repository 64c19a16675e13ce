//! Blending floats between two steps.

/// A float, or an array of them.
pub trait Lerp: Copy {
    /// The point at `alpha` on the way from `from` to `to`. What stands still is `to` to the bit, and so is what has no
    /// finite way to go.
    fn lerp(from: Self, to: Self, alpha: f32) -> Self;
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Lerp for $float {
            #[inline]
            fn lerp(from: Self, to: Self, alpha: f32) -> Self {
                let way = to - from;
                if way == 0.0 || !way.is_finite() { to } else { from + way * Self::from(alpha) }
            }
        }
    )*};
}

floats!(f32, f64);

impl<T: Lerp, const N: usize> Lerp for [T; N] {
    #[inline]
    fn lerp(from: Self, to: Self, alpha: f32) -> Self {
        core::array::from_fn(|position| T::lerp(from[position], to[position], alpha))
    }
}
