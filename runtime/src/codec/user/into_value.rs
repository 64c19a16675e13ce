//! From a user's type to a [`Value`].

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::type_name;
use core::cell::Cell;

use serde::ser::{self, Serialize, Serializer};

use crate::codec::{Fault, Value};
use crate::encode::{Hasher, Sink};

type Outcome = Result<Value, Fault>;

// The keys under which an outline puts a map, a variant with data, and the tag of a tagged enum.
pub(super) const MAP: &str = "(a map)";
pub(super) const VARIANT: &str = "(a variant)";
pub(super) const TAG: &str = "(a tag)";

/// The value, and a hash of the number types and struct names within it.
pub(super) fn value_of(value: &impl Serialize) -> Result<(Value, u64), Fault> {
    let kinds = Cell::new(0);
    value.serialize(IntoValue { kinds: &kinds, mode: Mode::Plain }).map(|value| (value, kinds.get()))
}

/// The value, with all that could be taken for a struct or a field wrapped to show that it is none.
pub(super) fn outline_of(value: &impl Serialize) -> Outcome {
    value.serialize(IntoValue { kinds: &Cell::new(0), mode: Mode::Outline })
}

/// The value, with each handle as a handle and not as its text.
pub(super) fn with_handles(value: &impl Serialize) -> Outcome {
    value.serialize(IntoValue { kinds: &Cell::new(0), mode: Mode::Handles })
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Plain,
    Outline,
    Handles,
}

#[derive(Clone, Copy)]
struct IntoValue<'a> {
    kinds: &'a Cell<u64>,
    mode: Mode,
}

impl<'a> IntoValue<'a> {
    fn note(self, kind: &str) -> Self {
        let mut hasher = Hasher::new();
        hasher.bytes(kind.as_bytes());
        self.kinds.set(self.kinds.get().wrapping_add(hasher.finish()));
        self
    }

    fn wrap(self, key: &str, value: Value) -> Value {
        if self.mode == Mode::Outline { Value::record([(key, value)]) } else { value }
    }

    fn start(self, variant: Option<&'static str>, form: Form) -> Result<Parts<'a>, Fault> {
        Ok(Parts { serializer: self, variant, form, values: Vec::new() })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    List,
    Map,
    Struct,
}

/// The parts of a sequence, map or variant so far. A map's keys and values alternate.
struct Parts<'a> {
    serializer: IntoValue<'a>,
    variant: Option<&'static str>,
    form: Form,
    values: Vec<Value>,
}

impl Parts<'_> {
    fn push<T: Serialize + ?Sized>(&mut self, part: &T) -> Result<(), Fault> {
        let value = part.serialize(self.serializer)?;
        // Serde's derive passes a field by reference, so only a tag comes as a bare `str`, or as a type of its own.
        let is_tag = self.serializer.mode == Mode::Outline
            && self.form == Form::Struct
            && self.values.len() % 2 == 1
            && (type_name::<T>() == type_name::<str>() || type_name::<T>().ends_with("AdjacentlyTaggedEnumVariant"));
        self.values.push(if is_tag { self.serializer.wrap(TAG, value) } else { value });
        Ok(())
    }

    fn finish(self) -> Outcome {
        let mut values = self.values.into_iter();
        let mut map = || Value::Map(core::iter::from_fn(|| values.next().zip(values.next())).collect());
        let value = match self.form {
            Form::Struct => map(),
            Form::Map => self.serializer.wrap(MAP, map()),
            Form::List => Value::List(values.collect()),
        };
        Ok(match self.variant {
            Some(variant) => self.serializer.wrap(VARIANT, Value::record([(variant, value)])),
            None => value,
        })
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Outcome {
            self.note(stringify!($type));
            Ok(value.into())
        }
    )*};
}

impl<'a> Serializer for IntoValue<'a> {
    type Ok = Value;
    type Error = Fault;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    scalars!(serialize_bool: bool, serialize_f32: f32, serialize_f64: f64, serialize_str: &str);
    scalars!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    scalars!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    fn serialize_u128(self, value: u128) -> Outcome {
        Ok(Value::of_u128(value))
    }

    fn serialize_char(self, value: char) -> Outcome {
        Ok(value.to_string().into())
    }

    fn collect_str<T: core::fmt::Display + ?Sized>(self, value: &T) -> Outcome {
        let text = self.serialize_str(&value.to_string())?;
        let is_handle = self.mode == Mode::Handles && type_name::<T>() == type_name::<crate::Entity>();
        Ok(if is_handle { text.as_entity().map_or(text, Value::Entity) } else { text })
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

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Outcome {
        value.serialize(self.note(name))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, variant: &str, value: &T) -> Outcome {
        Ok(self.wrap(VARIANT, Value::record([(variant, value.serialize(self)?)])))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, Fault> {
        self.start(None, Form::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Fault> {
        self.start(None, Form::List)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts<'a>, Fault> {
        self.start(None, Form::List)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Parts<'a>, Fault> {
        self.start(Some(variant), Form::List)
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Parts<'a>, Fault> {
        // A struct with a flattened field comes as a map of unknown length.
        self.start(None, if len.is_some() { Form::Map } else { Form::Struct })
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Parts<'a>, Fault> {
        self.note(name).start(None, Form::Struct)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Parts<'a>, Fault> {
        self.start(Some(variant), Form::Struct)
    }
}

macro_rules! compounds {
    ($($trait:ident: $($method:ident($($key:ident)?)),+;)*) => {$(
        impl ser::$trait for Parts<'_> {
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
