//! Data of any shape.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Decode, Fault, Input, excerpt};
use crate::Entity;
use crate::encode::{Encode, Hasher, Sink};

/// A saved value of any type, as a conversion hook sees it.
///
/// A struct is a map by field name. An enum is its variant's name, or a map from that name to the variant's fields. A
/// newtype is what it wraps, and so is a `Some`. Arrays, tuples and glam types are lists.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An `Option` that is `None`.
    #[default]
    None,
    /// A `bool`.
    Bool(bool),
    /// Any integer, but for a `u128` beyond this range, which is text.
    Integer(i128),
    /// An `f32` or `f64`.
    Float(f64),
    /// A string, a `char`, or a variant without fields.
    Text(String),
    /// A handle.
    Entity(Entity),
    /// A sequence.
    List(Vec<Value>),
    /// Keys and their values.
    Map(Vec<(Value, Value)>),
}

/// Deep enough for any declared type, and shallow enough for the stack and for JSON parsers.
pub(crate) const MAX_DEPTH: usize = 112;

impl Value {
    /// A struct with these fields.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A field of a struct.
    pub fn get(&self, field: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(key, _)| key.as_str() == Some(field)).map(|(_, value)| value)
    }

    /// A field of a struct.
    pub fn get_mut(&mut self, field: &str) -> Option<&mut Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter_mut().find(|(key, _)| key.as_str() == Some(field)).map(|(_, value)| value)
    }

    /// Takes a field out of a struct.
    pub fn remove(&mut self, field: &str) -> Option<Self> {
        let Self::Map(entries) = self else { return None };
        Some(entries.remove(entries.iter().position(|(key, _)| key.as_str() == Some(field))?).1)
    }

    /// Adds or replaces a field. A value that is no struct becomes one, with only this field.
    pub fn set(&mut self, field: &str, value: impl Into<Self>) {
        self.remove(field);
        match self {
            Self::Map(entries) => entries.push((field.into(), value.into())),
            _ => *self = Self::record([(field, value.into())]),
        }
    }

    /// The text, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The number, if it is an integer or a float.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    /// Also of a whole float, since some JSON tools write every number with a point.
    pub(crate) fn as_integer(&self) -> Option<i128> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match *self {
            Self::Integer(integer) => Some(integer),
            Self::Float(float) if float.abs() <= EXACT && float as i128 as f64 == float => Some(float as i128),
            _ => None,
        }
    }

    pub(crate) fn only_entry(&self) -> Option<(&str, &Self)> {
        match self {
            Self::Map(entries) if entries.len() == 1 => Some((entries[0].0.as_str()?, &entries[0].1)),
            _ => None,
        }
    }

    /// Marks a `Some` only where it could be taken for something else.
    pub(crate) fn some(self) -> Self {
        if self == Self::None || matches!(self.only_entry(), Some(("(some)", _))) {
            return Self::record([("(some)", self)]);
        }
        self
    }

    pub(crate) fn into_option(mut self) -> Option<Self> {
        match self {
            Self::None => None,
            _ if matches!(self.only_entry(), Some(("(some)", _))) => self.remove("(some)"),
            _ => Some(self),
        }
    }

    pub(crate) fn as_option(&self) -> Option<&Self> {
        match (self, self.only_entry()) {
            (Self::None, _) => None,
            (_, Some(("(some)", inner))) => Some(inner),
            _ => Some(self),
        }
    }

    pub(crate) fn of_u128(number: u128) -> Self {
        i128::try_from(number).map_or_else(|_| Self::Text(number.to_string()), Self::Integer)
    }

    /// The float that JSON has no number for, if this is its name.
    pub(crate) fn as_special_float(&self) -> Option<f64> {
        self.as_str().filter(|text| matches!(*text, "NaN" | "inf" | "-inf"))?.parse().ok()
    }

    /// The number or `bool` that a key's text spells. An integer has one spelling, so that two keys stay two.
    pub(crate) fn as_scalar_key(&self) -> Option<Self> {
        let text = self.as_str()?;
        match text.parse::<i128>() {
            Ok(integer) => (integer.to_string() == text).then_some(Self::Integer(integer)),
            Err(_) if text.contains(['.', 'e', 'E']) && text.ends_with(|last: char| last.is_ascii_digit()) => {
                text.parse().ok().map(Self::Float)
            }
            Err(_) => text.parse().ok().map(Self::Bool),
        }
    }

    /// A handle, or one written as `3v1`.
    pub(crate) fn as_entity(&self) -> Option<Entity> {
        if let Self::Entity(entity) = self {
            return Some(*entity);
        }
        let (index, generation) = self.as_str()?.split_once('v')?;
        Entity::from_parts(index.parse().ok()?, generation.parse().ok()?)
    }

    pub(crate) fn mismatch(&self, expected: impl core::fmt::Display) -> Fault {
        Fault::new(format_args!("expected {expected}, found {}", self.describe()))
    }

    /// A few words for it in a message.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::None => "nothing".into(),
            Self::Bool(value) => format!("{value}"),
            Self::Integer(value) => format!("{value}"),
            Self::Float(value) => format!("{value:?}"),
            Self::Text(text) => format!("the text \"{}\"", excerpt(text)),
            Self::Entity(entity) => format!("the handle {entity}"),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Map(_) => "a table".into(),
        }
    }

    /// Writes it with a tag before each part, for where there is no shape to go by.
    pub(crate) fn write_tagged<O: Sink>(&self, out: &mut O, depth: usize) {
        match self {
            _ if depth > MAX_DEPTH => out.fail("it is nested too deeply"),
            Self::None => out.number(0),
            Self::Bool(value) => out.number(1 + u64::from(*value)),
            Self::Integer(value) => match (u64::try_from(*value), u64::try_from(!*value)) {
                (Ok(small), _) => [3, small].into_iter().for_each(|number| out.number(number)),
                (_, Ok(inverted)) => [4, inverted].into_iter().for_each(|number| out.number(number)),
                _ => <(u8, i128)>::encode(&(5, *value), out),
            },
            Self::Float(value) => <(u8, f64)>::encode(&(6, *value), out),
            Self::Text(text) => {
                out.number(7);
                out.text(text);
            }
            Self::Entity(entity) => <(u8, Entity)>::encode(&(8, *entity), out),
            Self::List(items) => {
                out.number(9);
                out.number(items.len() as u64);
                items.iter().for_each(|item| item.write_tagged(out, depth + 1));
            }
            // Two equal hash maps list their entries in different orders.
            Self::Map(entries) if O::HASHES => out.number(entries.iter().fold(10, |sum, (key, value)| {
                let mut hasher = Hasher::new();
                [key, value].into_iter().for_each(|part| part.write_tagged(&mut hasher, depth + 1));
                sum.wrapping_add(hasher.finish())
            })),
            Self::Map(entries) => {
                out.number(10);
                out.number(entries.len() as u64);
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| part.write_tagged(out, depth + 1));
            }
        }
    }

    pub(crate) fn read_tagged(input: &mut Input<'_>, depth: usize) -> Result<Self, Fault> {
        let inner = |input: &mut Input<'_>| Self::read_tagged(input, depth + 1);
        Ok(match input.number()? {
            _ if depth > MAX_DEPTH => return Err(Fault::new("a value is nested too deeply")),
            0 => Self::None,
            tag @ (1 | 2) => Self::Bool(tag == 2),
            3 => Self::Integer(input.number()?.into()),
            4 => Self::Integer(!i128::from(input.number()?)),
            5 => Self::Integer(i128::decode(input)?),
            6 => Self::Float(f64::decode(input)?),
            7 => Self::Text(input.text()?),
            8 => Self::Entity(Entity::decode(input)?),
            9 => Self::List(input.list(inner)?),
            10 => Self::Map(input.list(|input| Ok((inner(input)?, inner(input)?)))?),
            _ => return Err(Fault::new("a value has an unknown tag")),
        })
    }
}

macro_rules! conversions {
    ($($variant:ident: $($type:ty),*;)*) => {$($(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

conversions! {
    Bool: bool;
    Integer: u8, u16, u32, u64, i8, i16, i32, i64, i128;
    Float: f32, f64;
    Text: &str, String;
    Entity: Entity;
    List: Vec<Value>;
}
