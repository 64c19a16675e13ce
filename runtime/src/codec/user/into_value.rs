//! From a user's type to a [`Value`].

use alloc::string::ToString;
use alloc::vec::Vec;

use serde::ser::{self, Serialize, Serializer};

use crate::codec::{Fault, Value};

type Outcome = Result<Value, Fault>;

pub(super) struct IntoValue;

/// The parts of a sequence, map or variant so far. A map's keys and values alternate.
pub(super) struct Parts {
    variant: Option<&'static str>,
    is_map: bool,
    values: Vec<Value>,
}

impl Parts {
    fn start(variant: Option<&'static str>, is_map: bool) -> Result<Self, Fault> {
        Ok(Self { variant, is_map, values: Vec::new() })
    }

    fn push(&mut self, part: &(impl Serialize + ?Sized)) -> Result<(), Fault> {
        part.serialize(IntoValue).map(|value| self.values.push(value))
    }

    fn finish(self) -> Outcome {
        let mut values = self.values.into_iter();
        let value = match self.is_map {
            true => Value::Map(core::iter::from_fn(|| values.next().zip(values.next())).collect()),
            false => Value::List(values.collect()),
        };
        Ok(match self.variant {
            Some(variant) => Value::record([(variant, value)]),
            None => value,
        })
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Outcome {
            Ok(value.into())
        }
    )*};
}

impl Serializer for IntoValue {
    type Ok = Value;
    type Error = Fault;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    scalars!(serialize_bool: bool, serialize_f32: f32, serialize_f64: f64, serialize_str: &str);
    scalars!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    scalars!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    fn serialize_u128(self, value: u128) -> Outcome {
        Ok(Value::of_u128(value))
    }

    fn serialize_char(self, value: char) -> Outcome {
        Ok(value.to_string().into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Outcome {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Outcome {
        Ok(Value::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome {
        value.serialize(self).map(Value::some)
    }

    fn serialize_unit(self) -> Outcome {
        Ok(Value::None)
    }

    fn serialize_unit_struct(self, _: &str) -> Outcome {
        Ok(Value::None)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Outcome {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Outcome {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, variant: &str, value: &T) -> Outcome {
        Ok(Value::record([(variant, value.serialize(self)?)]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts, Fault> {
        Parts::start(None, false)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts, Fault> {
        Parts::start(None, false)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts, Fault> {
        Parts::start(None, false)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Parts, Fault> {
        Parts::start(Some(variant), false)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts, Fault> {
        Parts::start(None, true)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts, Fault> {
        Parts::start(None, true)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Parts, Fault> {
        Parts::start(Some(variant), true)
    }
}

macro_rules! compounds {
    ($($trait:ident: $($method:ident($($key:ident)?)),+;)*) => {$(
        impl ser::$trait for Parts {
            type Ok = Value;
            type Error = Fault;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? part: &T) -> Result<(), Fault> {
                $(self.push($key)?;)?
                self.push(part)
            })+

            fn end(self) -> Outcome {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(key);
    SerializeStructVariant: serialize_field(key);
}
