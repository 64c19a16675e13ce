//! Values as a stream of scalars, for checksums, saves and prefabs.

mod encode;
mod hasher;

pub use encode::{Encode, Hashed, Sink};
pub(crate) use hasher::Hasher;
