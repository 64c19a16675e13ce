//! The names of `user` in a build without serde. No type has these traits, so code that asks whether a type of the
//! game's can be saved compiles, and learns that it cannot.

use core::marker::PhantomData;

use super::{Decode, Fault, Input, Shape};
use crate::encode::{Encode, Sink};

/// Stands for serde's `Serialize`.
#[diagnostic::on_unimplemented(message = "`{Self}` needs ecsgen-runtime's `serde` feature")]
pub trait Serialize: Encode<Value = Self> + Sized {}

/// Stands for `Serialize` and `Deserialize` together.
#[diagnostic::on_unimplemented(message = "`{Self}` needs ecsgen-runtime's `serde` feature")]
pub trait Portable: Serialize + Decode {}

/// The codec of a user's type in a schema with saves.
pub struct Serde<T>(PhantomData<T>);

impl<T: Serialize> Encode for Serde<T> {
    type Value = T;

    fn encode(value: &T, out: &mut impl Sink) {
        T::encode(value, out);
    }
}

impl<T: Portable> Decode for Serde<T> {
    fn shape() -> Shape {
        T::shape()
    }

    fn decode(input: &mut Input<'_>) -> Result<T, Fault> {
        T::decode(input)
    }
}
