//! Descriptions of types. A save holds one for each item, so that it can be read without its schema.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::coerce::Names;
use super::{Decode, Fault, Input, Output, Value, decode_tree};

/// The types without parts.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
#[allow(missing_docs, reason = "each is the Rust type of that name")]
pub enum Scalar { Bool, Char, U8, U16, U32, U64, U128, I8, I16, I32, I64, I128, F32, F64, String, Entity }

impl Scalar {
    #[rustfmt::skip]
    const NAMES: [(Self, &str); 16] = [
        (Self::Bool, "bool"), (Self::Char, "char"),
        (Self::U8, "u8"), (Self::U16, "u16"), (Self::U32, "u32"), (Self::U64, "u64"), (Self::U128, "u128"),
        (Self::I8, "i8"), (Self::I16, "i16"), (Self::I32, "i32"), (Self::I64, "i64"), (Self::I128, "i128"),
        (Self::F32, "f32"), (Self::F64, "f64"), (Self::String, "string"), (Self::Entity, "entity"),
    ];

    /// As files have it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

/// Newtypes and aliases have the shape of what they wrap, and glam types that of an array.
pub enum Shape {
    /// A number, or another value without parts.
    Scalar(Scalar),
    /// A user's type, which describes its own values. One that comes from a file has no function.
    User(Option<Complete>),
    /// A value or none.
    Option(Box<Shape>),
    /// Any number of values.
    List(Box<Shape>),
    /// Never empty, nor is a tuple.
    Array(Box<Shape>, usize),
    /// A value of each of these shapes.
    Tuple(Vec<Shape>),
    /// Its fields, in the order of their names.
    Struct(Vec<Field>),
    /// Each variant has the shape of a struct.
    Enum(Vec<Field>),
}

/// Completes what a person wrote for a user's type: from a default of that type, and with the handles of a level.
type Complete = fn(Value, Option<&Value>, Names<'_>) -> Result<Value, Fault>;

type WriteDefault = Box<dyn Fn(&mut Output) + Send + Sync>;

/// A field or a variant.
pub struct Field {
    pub(crate) name: String,
    pub(crate) shape: Shape,
    pub(crate) was: &'static [&'static str],
    pub(crate) default: Option<WriteDefault>,
}

impl Field {
    fn new(name: &str, shape: Shape) -> Self {
        Self { name: name.into(), shape, was: &[], default: None }
    }

    /// A field with codec `K`.
    pub fn of<K: Decode>(name: &str, default: Option<fn() -> K::Value>) -> Self {
        let write = |default: fn() -> K::Value| -> WriteDefault { Box::new(move |out| K::encode(&default(), out)) };
        Self { default: default.map(write), ..Self::new(name, K::shape()) }
    }

    /// A variant with these fields.
    pub fn variant<const N: usize>(name: &str, fields: [Self; N]) -> Self {
        Self::new(name, Shape::of_struct(fields))
    }

    /// Its name in the schema.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The shape of its value.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Gives it former names.
    #[must_use]
    pub fn was(self, was: &'static [&'static str]) -> Self {
        Self { was, ..self }
    }

    /// Its default, if it has one and has fields that a value could lack.
    pub(crate) fn default_to_fill_from(&self) -> Result<Option<Value>, Fault> {
        let has_fields = matches!(self.shape, Shape::Struct(_) | Shape::Enum(_) | Shape::Option(_) | Shape::User(_));
        let default = self.default.as_ref().filter(|_| has_fields);
        default.map(|default| decode_tree(&self.shape, &mut Input::new(&Output::of(default)?))).transpose()
    }
}

impl Shape {
    /// The shape of codec `K`.
    pub fn of<K: Decode>() -> Self {
        K::shape()
    }

    /// The shape of a struct with these fields.
    pub fn of_struct<const N: usize>(fields: [Field; N]) -> Self {
        Self::Struct(fields.into())
    }

    /// The shape of an enum with these variants.
    pub fn of_enum<const N: usize>(variants: [Field; N]) -> Self {
        Self::Enum(variants.into())
    }

    /// The fields of a struct or a variant.
    pub(crate) fn fields(&self) -> &[Field] {
        if let Self::Struct(fields) = self { fields } else { &[] }
    }

    /// The shape of a struct's field.
    pub(crate) fn field(&self, name: &str) -> Option<&Self> {
        self.fields().iter().find(|field| field.name == name).map(|field| &field.shape)
    }

    /// Whether a part of it is a user's type, which can change without the shape showing it.
    pub(crate) fn has_user_type(&self) -> bool {
        self.count(|part| matches!(part, Self::User(_))) > 0
    }

    /// How many of its parts, itself included, pass the test.
    pub(crate) fn count(&self, test: fn(&Self) -> bool) -> usize {
        let within = match self {
            Self::Scalar(_) | Self::User(_) => 0,
            Self::Option(inner) | Self::List(inner) | Self::Array(inner, _) => inner.count(test),
            Self::Tuple(members) => members.iter().map(|member| member.count(test)).sum(),
            Self::Struct(fields) | Self::Enum(fields) => fields.iter().map(|field| field.shape.count(test)).sum(),
        };
        within + usize::from(test(self))
    }

    /// The form in which files hold it.
    pub(crate) fn to_value(&self) -> Value {
        let describe =
            |fields: &[Field]| Value::record(fields.iter().map(|field| (&*field.name, field.shape.to_value())));
        let (kind, parts) = match self {
            Self::Scalar(scalar) => return scalar.name().into(),
            Self::User(_) => return "serde".into(),
            Self::Option(inner) => ("option", inner.to_value()),
            Self::List(inner) => ("list", inner.to_value()),
            Self::Array(inner, len) => ("array", Value::List(vec![inner.to_value(), Value::Integer(*len as i128)])),
            Self::Tuple(members) => ("tuple", Value::List(members.iter().map(Self::to_value).collect())),
            Self::Struct(fields) => ("struct", describe(fields)),
            Self::Enum(variants) => (
                "enum",
                Value::record(variants.iter().map(|variant| (&*variant.name, describe(variant.shape.fields())))),
            ),
        };
        Value::record([(kind, parts)])
    }

    pub(crate) fn from_value(value: &Value) -> Result<Self, Fault> {
        Self::parse(value).ok_or_else(|| Fault::new("the description of a type is not valid"))
    }

    fn parse(value: &Value) -> Option<Self> {
        fn fields(value: &Value, shape: fn(&Value) -> Option<Shape>) -> Option<Vec<Field>> {
            let Value::Map(entries) = value else { return None };
            entries.iter().map(|(name, value)| Some(Field::new(name.as_str()?, shape(value)?))).collect()
        }
        let parse_struct = |value: &Value| fields(value, Self::parse).map(Self::Struct);

        if value.as_str() == Some("serde") {
            return Some(Self::User(None));
        }
        if let Some(name) = value.as_str() {
            return Scalar::NAMES.iter().find(|(_, known)| *known == name).map(|(scalar, _)| Self::Scalar(*scalar));
        }
        Some(match value.only_entry()? {
            ("option", inner) => Self::Option(Box::new(Self::parse(inner)?)),
            ("list", inner) => Self::List(Box::new(Self::parse(inner)?)),
            ("array", Value::List(parts)) => match &parts[..] {
                [inner, len] => {
                    let len = len.as_integer().filter(|len| (1..=65_536).contains(len))?;
                    Self::Array(Box::new(Self::parse(inner)?), len as usize)
                }
                _ => return None,
            },
            ("tuple", Value::List(members)) if !members.is_empty() => {
                Self::Tuple(members.iter().map(Self::parse).collect::<Option<_>>()?)
            }
            ("struct", described) => parse_struct(described)?,
            ("enum", variants) => Self::Enum(fields(variants, parse_struct)?),
            _ => return None,
        })
    }
}
