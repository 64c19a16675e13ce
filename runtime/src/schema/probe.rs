//! Finds out at compile time which traits a user's type has.
//!
//! An inherent constant wins over a trait's, but exists only where its bound holds.

use core::fmt;
use core::marker::PhantomData;

pub struct Probe<T>(PhantomData<T>);

impl<T: Clone> Probe<T> {
    pub const CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

impl<T: Default> Probe<T> {
    pub const DEFAULT: Option<fn() -> T> = Some(T::default);
}

impl<T: fmt::Debug> Probe<T> {
    pub const DEBUG: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result> = Some(T::fmt);
}

pub trait Lacks<T> {
    const CLONE: Option<fn(&T) -> T> = None;
    const DEFAULT: Option<fn() -> T> = None;
    const DEBUG: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result> = None;
}

impl<T> Lacks<T> for Probe<T> {}

#[doc(hidden)]
#[macro_export]
macro_rules! __abilities {
    ($type:ty) => {{
        #[allow(unused_imports)]
        use $crate::internal::{Lacks as _, Probe};
        $crate::internal::Abilities {
            clone: Probe::<$type>::CLONE,
            default: Probe::<$type>::DEFAULT,
            debug: Probe::<$type>::DEBUG,
        }
    }};
}
