//! Values as a stream of scalars, for checksums, saves and prefabs.
//!
//! Generated code only turns its types into that stream and back, and describes their shapes. Whatever goes by name
//! passes through a [`Value`]: `inflate` makes one of bytes, and `conform` makes bytes of one.

mod bytes;
mod conform;
mod decode;
mod encode;
mod fault;
mod hasher;
mod inflate;
mod shape;
#[cfg(any(feature = "json", feature = "toml"))]
mod text;
#[cfg(feature = "serde")]
mod user;
mod value;

pub use bytes::Input;
pub(crate) use bytes::Output;
pub(crate) use conform::{Conformer, Notes, Origin, conform_written};
pub use decode::Decode;
pub use encode::{Encode, Hashed, Sink, Unit};
pub use fault::Fault;
pub(crate) use fault::excerpt;
pub(crate) use hasher::Hasher;
pub(crate) use inflate::*;
pub use shape::{Field, Scalar, Shape};
#[cfg(any(feature = "json", feature = "toml"))]
pub(crate) use text::text_of;
#[cfg(feature = "serde")]
pub use user::{Portable, Serde, Serialize};
pub use value::Value;
