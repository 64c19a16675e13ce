//! Making one component of what a prefab says about it.

use crate::Kind;
use crate::codec::{Decode, Fault, Input, Names, Output, Shape, Value, coerce_written, decode_tree};
use crate::items::{Description, ItemList, Items, Keeping};
use crate::world::schema::{Component, Schema};

/// Lays what is written over a default.
type Reader<S> = fn(Value, Option<&<S as Schema>::Value>, Names<'_>) -> Result<Option<<S as Schema>::Value>, Fault>;

/// `None` for a component with a user's type that lacks serde's traits.
pub(super) fn reader_of<S: Items>(component: S::Component) -> Option<Reader<S>> {
    let mut search = ReaderSearch { component, found: None };
    S::list(&mut search);
    search.found
}

struct ReaderSearch<S: Schema> {
    component: S::Component,
    found: Option<Reader<S>>,
}

impl<S: Items> ItemList<S> for ReaderSearch<S> {
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, _: R) {
        if const { K::SUPPORT.decodes } && self.component == <K::Value as Component<S>>::KIND {
            self.found = Some(read::<S, K::Value, K>);
        }
    }
}

fn read<S: Schema, C: Component<S>, K: Decode<Value = C>>(
    written: Value,
    default: Option<&S::Value>,
    names: Names<'_>,
) -> Result<Option<S::Value>, Fault> {
    Ok(read_over::<K>(C::KIND.name(), written, default.and_then(C::in_value), names)?.map(C::into_value))
}

/// Lays what is written for an item over a value of it.
pub(super) fn read_over<K: Decode>(
    name: &str,
    written: Value,
    default: Option<&K::Value>,
    names: Names<'_>,
) -> Result<Option<K::Value>, Fault> {
    let default = default.map(|default| Output::of(|out| K::encode(default, out)));
    let bytes = coerce(name, &K::shape(), K::spelled_out(written)?, default.transpose()?.as_deref(), names)?;
    bytes.map(|bytes| Input::whole(&bytes, K::decode)).transpose()
}

pub(super) fn lacks_serde() -> Fault {
    Fault::new("it holds a type that lacks `Serialize` or `Deserialize`")
}

/// `None` for a tag that is switched off.
fn coerce(
    name: &str,
    shape: &Shape,
    written: Value,
    default: Option<&[u8]>,
    names: Names<'_>,
) -> Result<Option<alloc::vec::Vec<u8>>, Fault> {
    let is_empty_table = matches!(&written, Value::Map(entries) if entries.is_empty());
    let written = match (shape, written, default) {
        (Shape::Struct(fields), Value::Bool(false), _) if fields.is_empty() => return Ok(None),
        (Shape::Struct(_), Value::Bool(true), _) => Value::record([]),
        (Shape::Struct(fields), written, _) if fields.is_empty() && !is_empty_table => {
            return Err(written.mismatch("true or false"));
        }
        (_, _, Some(default)) if is_empty_table => return Ok(Some(default.into())),
        (_, written, _) => written,
    };
    let base = default.map(|default| decode_tree(shape, &mut Input::new(default))).transpose()?;
    coerce_written(name, shape, [(written, base)], names).map(Some)
}
