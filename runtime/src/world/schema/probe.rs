//! Finds out at compile time which traits a type has. A user's type need have none.
//!
//! An inherent constant wins over a trait's, but exists only where its bound holds.

use core::fmt;
use core::marker::PhantomData;

type Show<T> = fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result;

/// The traits that a type happens to have.
pub struct Abilities<T> {
    /// Its `Clone`.
    pub clone: Option<fn(&T) -> T>,
    /// Its `Default`.
    pub default: Option<fn() -> T>,
    /// Its `Debug`.
    pub debug: Option<Show<T>>,
}

/// Has a constant for each trait that `T` has.
pub struct Probe<T>(PhantomData<T>);

/// Has the same constants, for when it does not.
#[doc(hidden)]
pub trait Lacks<T> {
    const CLONE: Option<fn(&T) -> T> = None;
    const DEFAULT: Option<fn() -> T> = None;
    const DEBUG: Option<Show<T>> = None;
    const IS_SEND: bool = false;
}

impl<T> Lacks<T> for Probe<T> {}

#[doc(hidden)]
impl<T: Clone> Probe<T> {
    pub const CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

#[doc(hidden)]
impl<T: Default> Probe<T> {
    pub const DEFAULT: Option<fn() -> T> = Some(T::default);
}

#[doc(hidden)]
impl<T: fmt::Debug> Probe<T> {
    pub const DEBUG: Option<Show<T>> = Some(T::fmt);
}

#[doc(hidden)]
impl<T: Send> Probe<T> {
    pub const IS_SEND: bool = true;
}

/// One of the constants of [`Probe`], or all of a type's [`Abilities`].
#[doc(hidden)]
#[macro_export]
macro_rules! __abilities {
    ($type:ty, $constant:ident) => {{
        #[allow(unused_imports)]
        use $crate::internal::Lacks as _;
        $crate::internal::Probe::<$type>::$constant
    }};
    ($type:ty) => {
        $crate::internal::Abilities {
            clone: $crate::internal::abilities!($type, CLONE),
            default: $crate::internal::abilities!($type, DEFAULT),
            debug: $crate::internal::abilities!($type, DEBUG),
        }
    };
}
