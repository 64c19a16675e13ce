//! Values as a stream of scalars, for checksums, saves and prefabs.
//!
//! Generated code only turns its types into that stream and back, and describes their shapes. Whatever goes by name
//! passes through a [`Value`]: `inflate` makes one of bytes, and `conform` makes bytes of one.

mod bytes;
mod conform;
mod containers;
mod decode;
mod encode;
mod fault;
mod hasher;
mod inflate;
#[cfg(not(feature = "serde"))]
mod no_serde;
mod pour;
mod shape;
#[cfg(any(feature = "json", feature = "toml"))]
mod text;
mod transfer;
#[cfg(feature = "serde")]
mod user;
mod value;

pub use bytes::Input;
pub(crate) use bytes::Output;
#[cfg(feature = "serde")]
pub(crate) use conform::Names;
#[cfg(any(feature = "json", feature = "toml"))]
pub(crate) use conform::named;
pub(crate) use conform::{Conformer, Notes, Origin, conform_written};
pub use containers::{Collection, Dictionary, Otherwise, Pointer, Prefer};
pub use decode::Decode;
pub use encode::{Encode, Hashed, Sink, Unit};
pub use fault::Fault;
pub(crate) use fault::excerpt;
pub(crate) use hasher::Hasher;
pub(crate) use inflate::*;
#[cfg(not(feature = "serde"))]
pub use no_serde::{Portable, Serde, Serialize};
pub(crate) use pour::{bytes_of_next, pour};
pub use shape::{Field, Scalar, Shape};
#[cfg(any(feature = "json", feature = "toml"))]
pub(crate) use text::*;
#[cfg(feature = "json")]
pub(crate) use user::ARBITRARY_NUMBER;
#[cfg(feature = "serde")]
pub use user::{Portable, Serde, Serialize};
pub use value::Value;
