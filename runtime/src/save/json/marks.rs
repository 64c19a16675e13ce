//! Marks for the parts of a user's type that JSON cannot hold. A declared type needs none, since its shape tells what
//! a stand-in such as `"inf"` means.

use alloc::string::ToString;
use alloc::vec::Vec;

use crate::codec::{ARBITRARY_NUMBER, Shape, Value};

const FLOAT: &str = "(float)";
const INTEGER: &str = "(integer)";
const MAP: &str = "(map)";

/// Returns whether it needed any mark.
pub(super) fn add(shape: &Shape, value: &mut Value) -> bool {
    let mut is_marked = false;
    if shape.has_user_type() {
        each_user_value(shape, value, &mut |value| mark(value, &mut is_marked));
    }
    is_marked
}

pub(super) fn remove(shape: &Shape, value: &mut Value) {
    each_user_value(shape, value, &mut unmark);
}

fn each_user_value(shape: &Shape, value: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    match (shape, value) {
        (Shape::User(_), value) => visit(value),
        (Shape::Option(inner), value) => match value.only_entry() {
            Some(("(some)", _)) => parts(value).for_each(|value| each_user_value(inner, value, visit)),
            _ => each_user_value(inner, value, visit),
        },
        (Shape::List(inner) | Shape::Array(inner, _), Value::List(items)) => {
            items.iter_mut().for_each(|item| each_user_value(inner, item, visit));
        }
        (Shape::Tuple(members), Value::List(items)) => {
            members.iter().zip(items).for_each(|(member, item)| each_user_value(member, item, visit));
        }
        (Shape::Struct(fields) | Shape::Enum(fields), Value::Map(entries)) => {
            for (key, value) in entries {
                let field = fields.iter().find(|field| key.as_str() == Some(&field.name));
                field.into_iter().for_each(|field| each_user_value(&field.shape, value, visit));
            }
        }
        _ => {}
    }
}

/// The items of a list, or the keys and values of a map.
fn parts(value: &mut Value) -> impl Iterator<Item = &mut Value> {
    let (items, entries): (&mut [_], &mut [_]) = match value {
        Value::List(items) => (items, &mut []),
        Value::Map(entries) => (&mut [], entries),
        _ => (&mut [], &mut []),
    };
    items.iter_mut().chain(entries.iter_mut().flat_map(|(key, value)| [key, value]))
}

fn mark(value: &mut Value, is_marked: &mut bool) {
    parts(value).for_each(|part| mark(part, is_marked));
    let looks_marked = matches!(value.only_entry(), Some((FLOAT | INTEGER | MAP | ARBITRARY_NUMBER, _)));
    let entry = match value {
        Value::Float(float) if !float.is_finite() => (FLOAT, float.to_string().into()),
        Value::Integer(integer) if !(i64::MIN.into()..=u64::MAX.into()).contains(&*integer) => {
            (INTEGER, integer.to_string().into())
        }
        Value::Map(entries) if looks_marked || entries.iter().any(|(key, _)| key.as_str().is_none()) => {
            (MAP, Value::List(entries.drain(..).map(|entry| Value::List(<[_; 2]>::from(entry).into())).collect()))
        }
        _ => return,
    };
    (*value, *is_marked) = (Value::record([entry]), true);
}

fn unmark(value: &mut Value) {
    parts(value).for_each(unmark);
    let pair = |item: &Value| match item {
        Value::List(pair) if pair.len() == 2 => Some((pair[0].clone(), pair[1].clone())),
        _ => None,
    };
    let meant = match value.only_entry() {
        Some((FLOAT, text)) => text.as_special_float().map(Value::Float),
        Some((INTEGER, Value::Text(digits))) => digits.parse().ok().map(Value::Integer),
        Some((MAP, Value::List(pairs))) => pairs.iter().map(pair).collect::<Option<Vec<_>>>().map(Value::Map),
        _ => None,
    };
    meant.into_iter().for_each(|meant| *value = meant);
}
