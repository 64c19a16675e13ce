//! All that is known of one type.

use core::marker::PhantomData;

/// `Decode`, in a build that can read values back, and otherwise `Encode`.
#[cfg(any(feature = "save", feature = "serde"))]
pub use crate::codec::Decode as Codec;
#[cfg(any(feature = "save", feature = "serde"))]
use crate::codec::{Decode, Fault, Input, Shape};
/// `Decode`, in a build that can read values back, and otherwise `Encode`.
#[cfg(not(any(feature = "save", feature = "serde")))]
pub use crate::encode::Encode as Codec;
use crate::encode::{Encode, Sink};

/// Describes a type of schema `S`. As with [`Encode`], a foreign type has a marker to implement it.
///
/// Every type has a description, whichever traits the game's types within it have. [`Self::SUPPORT`] says which of its
/// functions work, and generated code does not compile unless those work that the schema needs.
pub trait Description<S>: Codec {
    /// What can be done with a value.
    const SUPPORT: Support = Support::PLAIN;
    /// Makes the value that an inspector adds to a list of this type.
    const DEFAULT: Option<fn() -> Self::Value> = None;

    /// Passes each handle in a value to `map`.
    #[cfg(feature = "trees")]
    fn map_handles(_value: &mut Self::Value, _map: &mut crate::handles::HandleMap<'_>) {}

    /// The parts of a value, for an inspector.
    #[cfg(feature = "inspect")]
    fn reflection() -> crate::reflection::Reflection<Self::Value>;
}

/// What can be done with the values of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    /// Whether `encode` may be called.
    pub encodes: bool,
    /// Whether `shape` and `decode` may be called.
    pub decodes: bool,
    /// Whether `map_handles` may find anything.
    pub has_handles: bool,
}

impl Support {
    /// The support of a number.
    pub const PLAIN: Self = Self { encodes: true, decodes: true, has_handles: false };

    /// The support of a type with these two parts.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self {
            encodes: self.encodes && other.encodes,
            decodes: self.decodes && other.decodes,
            has_handles: self.has_handles || other.has_handles,
        }
    }
}

/// Does not compile unless the codec can encode.
pub const fn needs_encode<K: Encode>() {}

/// Does not compile unless the codec can decode.
#[cfg(any(feature = "save", feature = "serde"))]
pub const fn needs_decode<K: Decode>() {}

/// Uses `K` as a codec of `T`, if the traits of `T` allow that. An inherent item exists only where its bound holds, and
/// otherwise that of [`Unsupported`] stands in.
pub struct Attempt<K, T>(PhantomData<(K, T)>);

#[doc(hidden)]
impl<K: Encode<Value = T>, T> Attempt<K, T> {
    pub const ENCODES: bool = true;

    #[inline]
    pub fn encode(value: &T, out: &mut impl Sink) {
        K::encode(value, out);
    }
}

#[cfg(any(feature = "save", feature = "serde"))]
#[doc(hidden)]
impl<K: Decode<Value = T>, T> Attempt<K, T> {
    pub const DECODES: bool = true;

    pub fn shape() -> Shape {
        K::shape()
    }

    #[inline]
    pub fn decode(input: &mut Input<'_>) -> Result<T, Fault> {
        K::decode(input)
    }
}

#[doc(hidden)]
pub trait Unsupported<T> {
    const ENCODES: bool = false;
    const DECODES: bool = false;

    fn encode(_: &T, _: &mut impl Sink) {
        unsupported()
    }

    #[cfg(any(feature = "save", feature = "serde"))]
    fn shape() -> Shape {
        unsupported()
    }

    #[cfg(any(feature = "save", feature = "serde"))]
    fn decode(_: &mut Input<'_>) -> Result<T, Fault> {
        unsupported()
    }
}

impl<K, T> Unsupported<T> for Attempt<K, T> {}

#[doc(hidden)]
#[cold]
pub fn unsupported() -> ! {
    unreachable!("the `SUPPORT` of this type's description rules the call out")
}
