//! The bridge to serde: for the user's own types, and for text formats.

mod from_value;
mod into_value;
mod portable;

use alloc::string::ToString;
use core::fmt::Display;
use core::marker::PhantomData;

pub use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Decode, Encode, Fault, Input, Scalar, Shape, Sink, Value};

pub trait Portable: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Portable for T {}

/// The codec of a user's type in a schema with saves or prefabs.
pub struct Serde<T>(PhantomData<T>);

impl<T: Serialize + 'static> Encode for Serde<T> {
    type Value = T;

    fn encode(value: &T, out: &mut impl Sink) {
        match value.serialize(into_value::IntoValue) {
            Ok(value) => value.write_tagged(out, 0),
            Err(fault) => out.fail(&fault.to_string()),
        }
    }
}

impl<T: Serialize + DeserializeOwned + 'static> Decode for Serde<T> {
    fn shape() -> Shape {
        Shape::Scalar(Scalar::Serde)
    }

    fn decode(input: &mut Input<'_>) -> Result<T, Fault> {
        T::deserialize(from_value::FromValue(Value::read_tagged(input, 0)?))
    }
}

impl serde::ser::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("variant", name, known.iter().copied())
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("field", name, known.iter().copied())
    }
}
