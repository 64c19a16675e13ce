//! A copy of a value of any type, and the changes that can be made to one.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::{Entity, Error, Site};

/// One step into a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// A field, by its name in the schema. Those of a tuple and of a `Some` are `"0"` and so on.
    Field(&'static str),
    /// An item of a list.
    Index(usize),
}

/// A value of any type, as it was when it was read. A newtype is what it wraps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// A `bool`.
    Bool(bool),
    /// A signed integer.
    Signed(i128),
    /// An unsigned integer.
    Unsigned(u128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A `String` or a `char`.
    Text(String),
    /// A handle.
    Entity(Entity),
    /// A struct, a tuple or a glam vector. A tag has no fields.
    Record(Vec<(&'static str, Datum)>),
    /// An array, a `Vec` or a matrix.
    List {
        /// Its first items. The others can be read one by one.
        items: Vec<Datum>,
        /// How many it has in all.
        len: usize,
        /// Whether items can be added and removed.
        is_resizable: bool,
    },
    /// An enum, an `Option` or a state.
    Variant {
        /// Its present variant.
        name: &'static str,
        /// All that it can have.
        among: Vec<&'static str>,
        /// The fields of the present one.
        fields: Vec<(&'static str, Datum)>,
    },
    /// What `Debug` writes of a type whose fields the schema does not list, or else a name.
    Opaque(String),
}

impl Datum {
    /// A list that no edit changes.
    pub(crate) fn list_of(entities: impl Iterator<Item = Entity>, len: usize, limit: usize) -> Self {
        Self::List { items: entities.take(limit).map(Self::Entity).collect(), len, is_resizable: false }
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Signed(value) => write!(f, "{value}"),
            Self::Unsigned(value) => write!(f, "{value}"),
            Self::F32(value) => write!(f, "{value:?}"),
            Self::F64(value) => write!(f, "{value:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Entity(entity) => write!(f, "{entity}"),
            Self::Record(fields) => write_fields(fields, f),
            Self::List { items, len, .. } => {
                f.write_str("[")?;
                for (position, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if position > 0 { ", " } else { "" })?;
                }
                if *len > items.len() { write!(f, ", and {} more]", len - items.len()) } else { f.write_str("]") }
            }
            Self::Variant { name, fields, .. } => {
                f.write_str(name)?;
                if fields.is_empty() { Ok(()) } else { write_fields(fields, f) }
            }
            Self::Opaque(text) => f.write_str(text),
        }
    }
}

fn write_fields(fields: &[(&str, Datum)], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_str("(")?;
    for (position, (name, value)) in fields.iter().enumerate() {
        f.write_str(if position > 0 { ", " } else { "" })?;
        if name.starts_with(char::is_numeric) { write!(f, "{value}") } else { write!(f, "{name}: {value}") }?;
    }
    f.write_str(")")
}

/// A change to one value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Gives a number, `bool`, text or handle, or an `Option` of one, the value that this text spells.
    Set(String),
    /// Gives an enum or an `Option` this variant, with the defaults of its fields, or moves an entity to this state.
    Choose(&'static str),
    /// Adds a default item to the end of a `Vec`.
    Push,
    /// Takes this item out of a `Vec`.
    Remove(usize),
}

impl Edit {
    /// [`Set`](Self::Set), from anything that can be written.
    pub fn set(value: impl fmt::Display) -> Self {
        Self::Set(alloc::format!("{value}"))
    }
}

/// Why an edit was refused. The world is as it was, and no watcher sees a change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// The entity, component, field or item is not there.
    Absent,
    /// The text or the variant is no value of the type.
    DoesNotFit {
        /// What was given.
        given: String,
        /// The name of the type.
        expected: &'static str,
    },
    /// The new variant or item has no default.
    NoDefault,
    /// The value does not take this kind of edit, or takes none.
    Unsupported,
    /// The value is part of a `constant` resource.
    Constant,
    /// The world refused.
    Refused(Error),
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("there is no such value"),
            Self::DoesNotFit { given, expected } => {
                write!(f, "`{given}` does not fit `{expected}`")?;
                write_what_fits(expected, f)
            }
            Self::NoDefault => f.write_str("the new value has no default"),
            Self::Unsupported => f.write_str("the value cannot be edited in this way"),
            Self::Constant => f.write_str("the resource is constant"),
            // A place in the source is of no use to one who is typing a handle.
            Self::Refused(Error::Dead { entity, despawned: Some(Site::Call(_)) }) => {
                write!(f, "entity {entity} is not alive")
            }
            Self::Refused(error) => error.fmt(f),
        }
    }
}

fn write_what_fits(type_name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    macro_rules! integers {
        ($($type:ty)*) => {$(
            if type_name == stringify!($type) {
                return write!(f, ", which takes a whole number from {} to {}", <$type>::MIN, <$type>::MAX);
            }
        )*};
    }
    integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
    f.write_str(match type_name {
        "f32" | "f64" => ", which takes a number such as 1.5 or 2e-3",
        "bool" => ", which takes true or false",
        "char" => ", which takes one character",
        "Entity" => ", which takes a handle such as 12v1",
        "Timer" => ", which takes seconds that are not negative",
        _ => "",
    })
}

impl core::error::Error for EditError {}

pub(crate) fn or_nothing(datum: &Option<Datum>) -> &dyn fmt::Display {
    datum.as_ref().map_or(&"nothing", |datum| datum)
}
