//! Telling the values of an outgoing event apart, by whichever trait its type happens to have.
//!
//! An inherent constant wins over a trait's, but exists only where its bound holds.

use core::fmt;
use core::marker::PhantomData;

use crate::checksum::checksum_of;
use crate::encode::{Encode, Hasher};
use crate::world::schema::Abilities;

/// Has the checksum of a `T` by codec `K`, if `K` can encode.
pub struct Fingerprint<K, T>(PhantomData<(K, T)>);

impl<K: Encode<Value = T>, T> Fingerprint<K, T> {
    /// The checksum.
    pub const CHECKSUM: Option<fn(&T) -> u64> = Some(checksum_of::<K>);
}

/// Stands in where `K` cannot.
pub trait LacksFingerprint<T> {
    /// Nothing.
    const CHECKSUM: Option<fn(&T) -> u64> = None;

    /// A hash of what `Debug` writes. Without that trait too, all values count as equal.
    fn of_text(value: &T, abilities: &Abilities<T>) -> u64 {
        abilities.debug.map_or(0, |debug| Hasher::named(Text(value, debug)).finish())
    }
}

impl<K, T> LacksFingerprint<T> for Fingerprint<K, T> {}

struct Text<'a, T>(&'a T, fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T> fmt::Display for Text<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

/// The fingerprint of a value of this type and codec.
#[doc(hidden)]
#[macro_export]
macro_rules! __fingerprint {
    ($value:expr, $type:ty, $codec:ty) => {{
        use $crate::internal::LacksFingerprint as _;
        let by_hash = $crate::internal::Fingerprint::<$crate::internal::Hashed<$type>, $type>::CHECKSUM;
        match $crate::internal::Fingerprint::<$codec, $type>::CHECKSUM.or(by_hash) {
            ::core::option::Option::Some(checksum) => checksum($value),
            _ => $crate::internal::Fingerprint::<$codec, $type>::of_text($value, &$crate::internal::abilities!($type)),
        }
    }};
}
