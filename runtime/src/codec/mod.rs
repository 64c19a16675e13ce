//! Values as bytes and back, for saves and prefabs.
//!
//! Generated code only turns its types into a stream of scalars and back, and describes their shapes. Whatever goes by name
//! passes through a [`Value`]: `decode_tree` makes one of bytes, and `coerce` makes bytes of one.

mod bytes;
mod coerce;
mod containers;
mod decode;
mod fault;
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
pub use containers::{Collection, Dictionary, Pointer};
pub use decode::Decode;
pub use fault::Fault;
pub(crate) use fault::excerpt;
pub use shape::{Field, Scalar, Shape};
#[cfg(any(feature = "json", feature = "toml"))]
pub(crate) use text::*;
pub(crate) use transcode::{bytes_of_next, transcode};
pub(crate) use tree::*;
#[cfg(feature = "json")]
pub(crate) use user::ARBITRARY_NUMBER;
#[cfg(feature = "serde")]
pub use user::Serialize;
pub use value::Value;

/// The codec of a user's type in a schema with saves or prefabs. It works only with the `serde` feature.
pub struct Serde<T>(core::marker::PhantomData<T>);

/// The codec of a type that holds a reference, and so can only be written. The compiler overlooks lifetimes when it
/// finds out whether [`Serde`] can decode, and would then refuse its own choice.
pub struct Borrowing<T>(core::marker::PhantomData<T>);

impl<T> crate::encode::Encode for Borrowing<T>
where
    Serde<T>: crate::encode::Encode<Value = T>,
    T: 'static,
{
    type Value = T;

    fn encode(value: &T, out: &mut impl crate::encode::Sink) {
        Serde::<T>::encode(value, out);
    }
}
