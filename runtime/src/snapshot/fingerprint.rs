//! Telling the values of an outgoing event apart, by whichever trait its type happens to have.

use core::fmt;

use crate::checksum::checksum_of;
use crate::encode::Hasher;
use crate::items::Description;

type Show<T> = fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result;

/// The first of these that the value's type allows: its checksum, its `Hash`, and a hash of what its `Debug` writes.
/// With none of them, all values count as equal.
pub fn fingerprint<S, K: Description<S>>(
    value: &K::Value,
    hash: Option<fn(&K::Value, &mut Hasher)>,
    debug: Option<Show<K::Value>>,
) -> u64 {
    if K::SUPPORT.encodes {
        return checksum_of::<K>(value);
    }
    let Some(hash) = hash else { return debug.map_or(0, |debug| Hasher::named(Text(value, debug)).finish()) };
    let mut hasher = Hasher::new();
    hash(value, &mut hasher);
    hasher.finish()
}

struct Text<'a, T>(&'a T, Show<T>);

impl<T> fmt::Display for Text<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

/// The fingerprint of a value of this type and description.
#[doc(hidden)]
#[macro_export]
macro_rules! __fingerprint {
    ($value:expr, $type:ty, $codec:ty) => {{
        use rt::Unsupported as _;
        type ByHash = rt::Attempt<rt::Hashed<$type>, $type>;
        let hash: Option<fn(&$type, &mut _)> = if ByHash::ENCODES { Some(ByHash::encode) } else { None };
        rt::fingerprint::<Schema, $codec>($value, hash, rt::abilities!($type, DEBUG))
    }};
}
