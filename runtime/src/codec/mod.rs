//! Values as bytes and back, for saves and prefabs.
//!
//! Generated code only turns its types into a stream of scalars and back, and describes their shapes. Whatever goes by name
//! passes through a [`Value`]: `decode_tree` makes one of bytes, and `coerce` makes bytes of one.

mod bytes;
mod coerce;
mod containers;
mod decode;
mod fault;
#[cfg(not(feature = "serde"))]
mod no_serde;
mod shape;
#[cfg(any(feature = "json", feature = "toml"))]
mod text;
mod transcode;
mod transfer;
mod tree;
#[cfg(feature = "serde")]
mod user;
mod value;

pub use bytes::Input;
pub(crate) use bytes::Output;
#[cfg(feature = "serde")]
pub(crate) use coerce::Names;
#[cfg(any(feature = "json", feature = "toml"))]
pub(crate) use coerce::named;
pub(crate) use coerce::{Coercer, Notes, Origin, coerce_written};
pub use containers::{Collection, Dictionary, Otherwise, Pointer, Prefer};
pub use decode::Decode;
pub use fault::Fault;
pub(crate) use fault::excerpt;
#[cfg(not(feature = "serde"))]
pub use no_serde::{Portable, Serde, Serialize};
pub use shape::{Field, Scalar, Shape};
#[cfg(any(feature = "json", feature = "toml"))]
pub(crate) use text::*;
pub(crate) use transcode::{bytes_of_next, transcode};
pub(crate) use tree::*;
#[cfg(feature = "json")]
pub(crate) use user::ARBITRARY_NUMBER;
#[cfg(feature = "serde")]
pub use user::{Portable, Serde, Serialize};
pub use value::Value;
