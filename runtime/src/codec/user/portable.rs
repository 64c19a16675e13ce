//! Serde's traits for values and handles.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::codec::Value;
use crate::{Entity, Handle, Id};

/// What JSON cannot hold gets a stand-in: text for a float that is not finite or an integer beyond 64 bits, and a list
/// of pairs for a map whose keys are not text.
impl Serialize for Value {
    fn serialize<O: Serializer>(&self, out: O) -> Result<O::Ok, O::Error> {
        match self {
            Self::None => out.serialize_none(),
            Self::Bool(value) => out.serialize_bool(*value),
            Self::Integer(value) => match (i64::try_from(*value), u64::try_from(*value)) {
                (Ok(value), _) => out.serialize_i64(value),
                (_, Ok(value)) => out.serialize_u64(value),
                _ => out.collect_str(value),
            },
            Self::Float(value) if value.is_finite() => out.serialize_f64(*value),
            Self::Float(value) => out.collect_str(value),
            Self::Text(text) => out.serialize_str(text),
            Self::Entity(entity) => out.collect_str(entity),
            Self::List(items) => out.collect_seq(items),
            Self::Map(entries) if entries.iter().all(|(key, _)| key.as_str().is_some()) => {
                out.collect_map(entries.iter().map(|(key, value)| (key, value)))
            }
            Self::Map(entries) => out.collect_seq(entries),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(AnyValue)
    }
}

/// With its `arbitrary_precision` feature, which any crate can switch on, `serde_json` gives a number as a map from
/// this key to its digits.
pub(crate) const ARBITRARY_NUMBER: &str = "$serde_json::private::Number";

/// The number that `serde_json` gives without that feature.
fn number<E: Error>(digits: &str) -> Result<Value, E> {
    let float = || digits.parse().ok().filter(|float: &f64| float.is_finite()).map(Value::Float);
    let integer = digits.parse::<u64>().map(Value::from).or_else(|_| digits.parse::<i64>().map(Value::from));
    integer.ok().or_else(float).ok_or_else(|| E::custom("number out of range"))
}

struct AnyValue;

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: Error>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_f64: f64, visit_str: &str);

    fn visit_u128<E: Error>(self, value: u128) -> Result<Value, E> {
        Ok(Value::of_u128(value))
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_none<E: Error>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        Value::deserialize(input).map(Value::some)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        core::iter::from_fn(|| items.next_element().transpose()).collect::<Result<Vec<_>, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let map = Value::Map(core::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>()?);
        match map.only_entry() {
            Some((ARBITRARY_NUMBER, Value::Text(digits))) => number(digits),
            _ => Ok(map),
        }
    }
}

/// `"3v1"` in a format for people, and [`to_bits`](Entity::to_bits) in any other.
impl Serialize for Entity {
    fn serialize<O: Serializer>(&self, out: O) -> Result<O::Ok, O::Error> {
        if out.is_human_readable() { out.collect_str(self) } else { out.serialize_u64(self.to_bits()) }
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let entity = match input.is_human_readable() {
            true => Value::Text(String::deserialize(input)?).as_entity(),
            false => Self::from_bits(u64::deserialize(input)?),
        };
        entity.ok_or_else(|| {
            Error::custom("expected a handle, such as \"3v1\", or in a level `@` and the name of an entity")
        })
    }
}

impl<A> Serialize for Id<A> {
    fn serialize<O: Serializer>(&self, out: O) -> Result<O::Ok, O::Error> {
        self.entity().serialize(out)
    }
}

impl<'de, A: 'static> Deserialize<'de> for Id<A> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Entity::deserialize(input).map(Self::assume)
    }
}
