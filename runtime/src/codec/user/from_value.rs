//! From a [`Value`] to a user's type. It also takes the stand-ins that JSON needs for some values.

use alloc::string::ToString;
use alloc::vec::Vec;

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer, SeqDeserializer};
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};

use crate::codec::{Fault, Value};

pub(super) struct FromValue<'de>(pub &'de Value);

impl<'de> IntoDeserializer<'de, Fault> for FromValue<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

type Entry<'de> = (&'de Value, &'de Value);

/// Serde's own map access would not say under which key a fault lies.
struct Entries<'de, I> {
    rest: I,
    current: Option<Entry<'de>>,
}

fn entries<'de>(map: &'de [(Value, Value)]) -> impl MapAccess<'de, Error = Fault> {
    Entries { rest: map.iter().map(|(key, value)| (key, value)), current: None }
}

impl<'de, I: Iterator<Item = Entry<'de>>> MapAccess<'de> for Entries<'de, I> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        self.current = self.rest.next();
        self.current.map(|(key, _)| seed.deserialize(FromKey(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let (key, value) = self.current.take().ok_or_else(|| Fault::new("a value was asked for before its key"))?;
        seed.deserialize(FromValue(value)).map_err(|fault| fault.under(key))
    }
}

/// A key of a map. TOML and JSON write every key as text, so a type that asks for a number gets the one that is spelled.
struct FromKey<'de>(&'de Value);

macro_rules! scalar_keys {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.0.as_scalar_key() {
                Some(Value::Bool(key)) => visitor.visit_bool(key),
                Some(Value::Integer(key)) => visit_integer(key, visitor),
                Some(Value::Float(key)) => visitor.visit_f64(key),
                _ => FromValue(self.0).$method(visitor),
            }
        }
    )*};
}

macro_rules! other_keys {
    ($($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Fault> {
            FromValue(self.0).$method($($name,)* visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for FromKey<'de> {
    type Error = Fault;

    scalar_keys! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f32
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f64
        deserialize_bool
    }

    other_keys! {
        deserialize_any() deserialize_bytes() deserialize_byte_buf() deserialize_map()
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_option() {
            Some(key) => visitor.visit_some(Self(key)),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        char str string unit unit_struct seq tuple tuple_struct struct identifier ignored_any
    }
}

/// By the narrowest of the visitor's methods, since few visitors have the widest.
fn visit_integer<'de, V: Visitor<'de>>(integer: i128, visitor: V) -> Result<V::Value, Fault> {
    match (u64::try_from(integer), i64::try_from(integer)) {
        (Ok(integer), _) => visitor.visit_u64(integer),
        (_, Ok(integer)) => visitor.visit_i64(integer),
        _ => visitor.visit_i128(integer),
    }
}

/// Whether it is `Some(None)`, `Some(Some(None))` and so on, rather than a map with an odd key.
fn is_marked_some(value: &Value) -> bool {
    matches!(value.only_entry(), Some(("(some)", inner)) if *inner == Value::None || is_marked_some(inner))
}

macro_rules! from_text {
    ($($method:ident: $visit:ident, $parse:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match $parse(self.0) {
                Some(number) => visitor.$visit(number),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

fn as_bytes(value: &Value) -> Option<Vec<u8>> {
    let Value::List(items) = value else { return None };
    items.iter().map(|item| if let Value::Integer(byte) = *item { byte.try_into().ok() } else { None }).collect()
}

impl<'de> Deserializer<'de> for FromValue<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::None => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Integer(value) => visit_integer(*value, visitor),
            Value::Float(value) => visitor.visit_f64(*value),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::Entity(entity) => visitor.visit_string(entity.to_string()),
            Value::List(items) => SeqDeserializer::new(items.iter().map(FromValue)).deserialize_any(visitor),
            value if is_marked_some(value) => self.deserialize_option(visitor),
            Value::Map(map) => visitor.visit_map(entries(map)),
        }
    }

    from_text! {
        deserialize_f32: visit_f64, Value::as_special_float;
        deserialize_f64: visit_f64, Value::as_special_float;
        deserialize_i128: visit_i128, |value: &Value| value.as_str()?.parse().ok();
        deserialize_u128: visit_u128, |value: &Value| value.as_str()?.parse().ok();
        deserialize_bytes: visit_byte_buf, as_bytes;
        deserialize_byte_buf: visit_byte_buf, as_bytes;
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_option() {
            Some(value) => visitor.visit_some(Self(value)),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let pair = |item: &'de Value| match item {
            Value::List(pair) if pair.len() == 2 => Ok((&pair[0], &pair[1])),
            other => Err(other.mismatch("a key and its value")),
        };
        match self.0 {
            Value::List(items) => {
                let pairs = items.iter().map(pair).collect::<Result<Vec<_>, _>>()?;
                visitor.visit_map(Entries { rest: pairs.into_iter(), current: None })
            }
            Value::Map(map) => visitor.visit_map(entries(map)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::Text(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            Value::Map(map) if map.len() == 1 => visitor.visit_enum(MapAccessDeserializer::new(entries(map))),
            other => Err(other.mismatch("a variant")),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 char str string unit unit_struct seq tuple tuple_struct struct identifier
        ignored_any
    }
}
