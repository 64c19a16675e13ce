//! From a [`Value`] to a user's type. It also takes the stand-ins that JSON needs for some values.

use alloc::string::ToString;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};

use crate::codec::{Fault, Value};

pub(super) struct FromValue(pub Value);

impl IntoDeserializer<'_, Fault> for FromValue {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries<'de>(
    entries: impl IntoIterator<Item = (Value, Value)>,
) -> MapDeserializer<'de, impl Iterator<Item = (FromValue, FromValue)>, Fault> {
    MapDeserializer::new(entries.into_iter().map(|(key, value)| (FromValue(key), FromValue(value))))
}

macro_rules! from_text {
    ($($method:ident: $visit:ident, $parse:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match $parse(&self.0) {
                Some(number) => visitor.$visit(number),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for FromValue {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::None => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(value),
            Value::Integer(value) => match (u64::try_from(value), i64::try_from(value)) {
                (Ok(value), _) => visitor.visit_u64(value),
                (_, Ok(value)) => visitor.visit_i64(value),
                _ => visitor.visit_i128(value),
            },
            Value::Float(value) => visitor.visit_f64(value),
            Value::Text(text) => visitor.visit_string(text),
            Value::Entity(entity) => visitor.visit_string(entity.to_string()),
            Value::List(items) => SeqDeserializer::new(items.into_iter().map(FromValue)).deserialize_any(visitor),
            Value::Map(map) => entries(map).deserialize_any(visitor),
        }
    }

    from_text! {
        deserialize_f32: visit_f64, Value::as_special_float;
        deserialize_f64: visit_f64, Value::as_special_float;
        deserialize_i128: visit_i128, |value: &Value| value.as_str()?.parse().ok();
        deserialize_u128: visit_u128, |value: &Value| value.as_str()?.parse().ok();
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.into_option() {
            Some(value) => visitor.visit_some(Self(value)),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Value::List(items) = self.0 else { return self.deserialize_any(visitor) };
        let pairs = items.into_iter().map(|item| match item {
            Value::List(mut pair) if pair.len() == 2 => Ok((pair.remove(0), pair.remove(0))),
            other => Err(other.mismatch("a key and its value")),
        });
        entries(pairs.collect::<Result<alloc::vec::Vec<_>, _>>()?).deserialize_any(visitor)
    }

    /// Serde would pass over a field that the struct lacks, and with it a typo or saved data.
    fn deserialize_struct<V: Visitor<'de>>(self, name: &str, fields: &[&str], visitor: V) -> Result<V::Value, Fault> {
        if let Value::Map(map) = &self.0 {
            // A struct with `#[serde(tag = "...")]` writes its own name under a key that it does not list.
            let keys = map.iter().filter(|(_, value)| value.as_str() != Some(name));
            if let Some(key) = keys.filter_map(|(key, _)| key.as_str()).find(|key| !fields.contains(key)) {
                return Err(Fault::unknown("field", key, fields.iter().copied()));
            }
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::Text(name) => visitor.visit_enum(name.into_deserializer()),
            Value::Map(map) if map.len() == 1 => visitor.visit_enum(MapAccessDeserializer::new(entries(map))),
            other => Err(other.mismatch("a variant")),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct
        identifier ignored_any
    }
}
