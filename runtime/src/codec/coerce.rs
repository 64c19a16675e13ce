//! From a [`Value`] to the bytes of a shape, matching by name. Migration, JSON saves and prefabs all come this way.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use super::{Fault, Field, Output, Scalar, Shape, Value, excerpt};
use crate::Entity;
use crate::encode::{Encode, Sink};

/// Where a value comes from, which decides how far it may differ from its shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// An older save: a field that is gone is noted, and a number must fit exactly.
    Saved,
    /// A hook: the same, but floats are rounded.
    Converted,
    /// A person: an unknown field is a mistake, floats are rounded, and what is left out comes from the default.
    Written,
}

/// Paths such as `Health.max`.
#[derive(Default)]
pub(crate) struct Notes {
    pub defaulted: BTreeSet<String>,
    pub dropped: BTreeSet<String>,
}

/// The entities that a level has names for. Elsewhere there are none, and a handle is written as `3v1`.
pub type Names<'a> = Option<&'a BTreeMap<String, Entity>>;

pub(crate) struct Coercer<'a> {
    origin: Origin,
    notes: &'a mut Notes,
    names: Names<'a>,
    pub(super) path: String,
    pub(super) out: Output,
}

impl<'a> Coercer<'a> {
    pub fn new(item: &str, origin: Origin, notes: &'a mut Notes) -> Self {
        Self { origin, notes, names: None, path: item.into(), out: Output::default() }
    }

    /// Adds a value. What it leaves out comes from `base`, if there is one, and then from the shape's defaults.
    pub fn push(&mut self, shape: &Shape, value: Value, base: Option<&Value>) -> Result<(), Fault> {
        self.value(shape, value, base).map_err(|fault| fault.at(&self.path))
    }

    pub fn finish(self) -> Result<Vec<u8>, Fault> {
        self.out.finish().map_err(|fault| fault.at(&self.path))
    }

    /// After a fault the path stays where it arose.
    pub(super) fn within(
        &mut self,
        name: &str,
        inner: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let outer = self.path.len();
        self.path.extend([".", name]);
        inner(self).map(|()| self.path.truncate(outer))
    }

    pub(super) fn value(&mut self, shape: &Shape, value: Value, base: Option<&Value>) -> Result<(), Fault> {
        match (shape, value) {
            (Shape::User(complete), mut value) => {
                if let (Origin::Written, Some(complete)) = (self.origin, complete) {
                    value = complete(value, base, self.names)?;
                }
                value.write_tagged(&mut self.out, 0);
                Ok(())
            }
            (Shape::Scalar(Scalar::Entity), value) if !matches!(value, Value::Entity(_)) => match self.names {
                Some(names) => self.scalar(Scalar::Entity, &named(names, &value).map(|entity| Value::Entity(*entity))?),
                None => self.scalar(Scalar::Entity, &value),
            },
            (Shape::Scalar(scalar), value) => self.scalar(*scalar, &value),
            (Shape::Option(inner), value) => {
                let value = value.into_option();
                bool::encode(&value.is_some(), &mut self.out);
                value.map_or(Ok(()), |value| self.value(inner, value, base.and_then(Value::as_option)))
            }
            (Shape::List(inner), Value::List(items)) => {
                self.out.number(items.len() as u64);
                self.items(core::iter::repeat(&**inner), items)
            }
            // A map of declared types is a list of pairs.
            (Shape::List(inner), Value::Map(entries)) if matches!(&**inner, Shape::Tuple(pair) if pair.len() == 2) => {
                let Shape::Tuple(pair) = &**inner else { unreachable!("the guard has seen a tuple") };
                let pairs = entries.into_iter().map(|(key, value)| Value::List([key_for(&pair[0], key), value].into()));
                self.value(shape, Value::List(pairs.collect()), None)
            }
            (Shape::Array(inner, len), Value::List(items)) if items.len() == *len => {
                self.items(core::iter::repeat(&**inner), items)
            }
            (Shape::Tuple(members), Value::List(items)) if items.len() == members.len() => {
                self.items(members.iter(), items)
            }
            (Shape::Struct(fields), Value::Map(entries)) => {
                if fields.is_empty() {
                    self.out.bytes(&[0]);
                }
                self.fields(fields, entries, base)
            }
            (Shape::Enum(variants), value) => self.variant(variants, value, base),
            (Shape::List(_), value) => Err(value.mismatch("a list")),
            (Shape::Array(_, len), value) => Err(value.mismatch(format_args!("a list of {len}"))),
            (Shape::Tuple(members), value) => Err(value.mismatch(format_args!("a list of {}", members.len()))),
            (Shape::Struct(_), value) => Err(value.mismatch("a table of fields")),
        }
    }

    fn items<'s>(&mut self, shapes: impl Iterator<Item = &'s Shape>, items: Vec<Value>) -> Result<(), Fault> {
        let outer = self.path.len();
        for (position, (shape, item)) in shapes.zip(items).enumerate() {
            // Notes on a save are about all items at once.
            if self.origin == Origin::Written {
                _ = write!(self.path, "[{position}]");
            }
            self.value(shape, item, None)?;
            self.path.truncate(outer);
        }
        Ok(())
    }

    fn fields(&mut self, fields: &[Field], entries: Vec<(Value, Value)>, base: Option<&Value>) -> Result<(), Fault> {
        let mut given = Value::Map(entries);
        let values: Vec<_> = fields
            .iter()
            .map(|field| given.remove(&field.name).or_else(|| field.was.iter().find_map(|former| given.remove(former))))
            .collect();
        if let Value::Map(strays) = given {
            strays.iter().try_for_each(|(key, _)| self.stray(fields, key))?;
        }
        for (field, value) in fields.iter().zip(values) {
            let base = base.and_then(|base| base.get(&field.name));
            self.within(&field.name, |this| this.field(field, value, base))?;
        }
        Ok(())
    }

    fn stray(&mut self, fields: &[Field], key: &Value) -> Result<(), Fault> {
        let name = key.as_str().ok_or_else(|| key.mismatch("the name of a field"))?;
        if self.origin != Origin::Written {
            self.note_dropped(name);
            return Ok(());
        }
        Err(match find(fields, name) {
            Some((_, field)) => Fault::new(format_args!("`{}` is given twice", field.name)),
            None => Fault::unknown("field", name, fields.iter().map(|field| &*field.name)),
        })
    }

    pub(super) fn note_dropped(&mut self, field: &str) {
        self.notes.dropped.insert([&self.path, ".", &excerpt(field)].concat());
    }

    pub(super) fn field(&mut self, field: &Field, value: Option<Value>, base: Option<&Value>) -> Result<(), Fault> {
        if let Some(value) = value {
            let may_be_partial = base.is_none() && !matches!(value, Value::None | Value::List(_));
            let own = if may_be_partial { field.default_to_fill_from()? } else { None };
            return self.value(&field.shape, value, base.or(own.as_ref()));
        }
        if !self.notes.defaulted.contains(&self.path) {
            self.notes.defaulted.insert(self.path.clone());
        }
        match (base, &field.default) {
            (Some(base), _) => {
                // No level wrote it, so no text in it is a name.
                let names = self.names.take();
                self.value(&field.shape, base.clone(), None).map(|()| self.names = names)
            }
            (None, Some(default)) => {
                default(&mut self.out);
                Ok(())
            }
            (None, None) => Err(Fault::new("it is missing, and has no default")),
        }
    }

    fn variant(&mut self, variants: &[Field], value: Value, base: Option<&Value>) -> Result<(), Fault> {
        let (name, fields) = match value {
            Value::Map(mut entries) if entries.len() == 1 => entries.remove(0),
            name => (name, Value::Map(Vec::new())),
        };
        let name = name.as_str().ok_or_else(|| name.mismatch("the name of a variant"))?;
        let unknown = || Fault::unknown("variant", name, variants.iter().map(|variant| &*variant.name));
        let (number, variant) = find(variants, name).ok_or_else(unknown)?;
        self.out.number(number as u64);
        let base = base.and_then(|base| base.get(&variant.name));
        self.within(&variant.name, |this| match fields {
            Value::Map(entries) => this.fields(variant.shape.fields(), entries, base),
            other => Err(other.mismatch("a table of fields")),
        })
    }

    fn scalar(&mut self, scalar: Scalar, value: &Value) -> Result<(), Fault> {
        let (out, exact) = (&mut self.out, self.origin == Origin::Saved);
        let written = match (scalar, value) {
            (Scalar::Bool, Value::Bool(value)) => put(Some(*value), out),
            (Scalar::Char, Value::Text(text)) => put(text.parse::<char>().ok(), out),
            (Scalar::String, Value::Text(text)) => put(Some(text.clone()), out),
            (Scalar::Entity, _) => put::<Entity>(value.as_entity(), out),
            (Scalar::U8, _) => put(integer::<u8>(value), out),
            (Scalar::U16, _) => put(integer::<u16>(value), out),
            (Scalar::U32, _) => put(integer::<u32>(value), out),
            (Scalar::U64, _) => put(integer::<u64>(value), out),
            (Scalar::U128, _) => put(integer::<u128>(value), out),
            (Scalar::I8, _) => put(integer::<i8>(value), out),
            (Scalar::I16, _) => put(integer::<i16>(value), out),
            (Scalar::I32, _) => put(integer::<i32>(value), out),
            (Scalar::I64, _) => put(integer::<i64>(value), out),
            (Scalar::I128, _) => put(integer::<i128>(value), out),
            (Scalar::F32, _) => {
                let fits = |wide: &f64| !wide.is_finite() || f64::from(*wide as f32) == *wide;
                let rounds = |wide: &f64| !exact && (*wide as f32).is_finite();
                put(float(value, exact).filter(|wide| fits(wide) || rounds(wide)).map(|wide| wide as f32), out)
            }
            (Scalar::F64, _) => put(float(value, exact), out),
            _ => false,
        };
        match scalar {
            _ if written => Ok(()),
            Scalar::Bool => Err(value.mismatch("true or false")),
            Scalar::Char => Err(value.mismatch("one character")),
            Scalar::String => Err(value.mismatch("text")),
            Scalar::Entity => Err(value.mismatch("a handle")),
            _ => Err(value.mismatch(format_args!("a number that fits `{}`", scalar.name()))),
        }
    }
}

/// What a name in a level stands for. An `@` may come before it.
pub(crate) fn named<'n, T>(names: &'n BTreeMap<String, T>, written: &Value) -> Result<&'n T, Fault> {
    let name = written.as_str().ok_or_else(|| written.mismatch("the name of an entity"))?;
    let name = name.strip_prefix('@').unwrap_or(name);
    names.get(name).ok_or_else(|| Fault::unknown("entity called", name, names.keys().map(String::as_str)))
}

/// TOML and JSON write every key as text.
fn key_for(shape: &Shape, key: Value) -> Value {
    match shape {
        Shape::Scalar(Scalar::Char | Scalar::String | Scalar::Entity) => key,
        Shape::Scalar(_) => key.as_scalar_key().unwrap_or(key),
        Shape::Option(inner) => key_for(inner, key),
        _ => key,
    }
}

fn find<'f>(fields: &'f [Field], name: &str) -> Option<(usize, &'f Field)> {
    fields.iter().enumerate().find(|(_, field)| field.name == name || field.was.contains(&name))
}

fn put<T: Encode<Value = T>>(value: Option<T>, out: &mut Output) -> bool {
    value.inspect(|value| T::encode(value, out)).is_some()
}

fn integer<T: TryFrom<i128> + core::str::FromStr>(value: &Value) -> Option<T> {
    match value {
        // JSON and TOML have no room for the largest integers, which are therefore written as text.
        Value::Text(text) if text.parse::<i64>().is_err() => text.parse().ok(),
        _ => value.as_integer()?.try_into().ok(),
    }
}

fn float(value: &Value, exact: bool) -> Option<f64> {
    match *value {
        Value::Integer(integer) if exact && integer as f64 as i128 != integer => None,
        _ => value.as_f64().or_else(|| value.as_special_float()),
    }
}

/// The bytes of values that a person wrote, each laid over its base if it has one.
pub(crate) fn coerce_written(
    item: &str,
    shape: &Shape,
    values: impl IntoIterator<Item = (Value, Option<Value>)>,
    names: Names<'_>,
) -> Result<Vec<u8>, Fault> {
    let mut notes = Notes::default();
    let mut coercer = Coercer { names, ..Coercer::new(item, Origin::Written, &mut notes) };
    values.into_iter().try_for_each(|(value, base)| coercer.push(shape, value, base.as_ref()))?;
    coercer.finish()
}
