//! Telling which `"@gate"` in a user's type is a handle, and which is text.
//!
//! Serde reads tagged, untagged and flattened types from a buffer of its own, where no deserializer can see what the
//! type asks for. So this tries the type: each mention of a name becomes a handle of its own, the type reads them, and
//! what it then writes shows which it has kept as handles.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::Entity;
use crate::codec::{Fault, Value};

/// Has the type read a value and write it again, with each handle as a [`Value::Entity`].
type TryOut<'a> = &'a dyn Fn(Value) -> Result<Value, Fault>;

#[derive(Clone, Copy, PartialEq)]
enum Kept {
    AsHandle,
    AsText,
    /// The type does not write it, or writes something else for it.
    Unseen,
}

/// No entity has so high an index.
const FIRST_TRIAL_INDEX: u32 = 3 << 30;

/// Replaces each `@` and name that the type reads as a handle.
pub(super) fn put_handles(given: Value, names: &BTreeMap<String, Entity>, try_out: TryOut<'_>) -> Value {
    let mut kept = Vec::new();
    let trial = replace_mentions(&given, names, |mention, _| {
        kept.push(Kept::Unseen);
        Some(Entity::new(FIRST_TRIAL_INDEX + mention as u32, 0))
    });
    if kept.is_empty() {
        return given;
    }
    if let Ok(mut written) = try_out(trial) {
        each_leaf(&mut written, &mut |leaf| {
            let mention = leaf.as_entity().and_then(|handle| handle.index().checked_sub(FIRST_TRIAL_INDEX));
            if let Some(kept) = mention.and_then(|mention| kept.get_mut(mention as usize)) {
                *kept = if matches!(leaf, Value::Entity(_)) { Kept::AsHandle } else { Kept::AsText };
            }
        });
    }
    // An unseen mention is text if the type takes it so, which no handle does.
    let cautious = replace_mentions(&given, names, |it, entity| (kept[it] == Kept::AsHandle).then_some(entity));
    if !kept.contains(&Kept::Unseen) || try_out(cautious.clone()).is_ok() {
        return cautious;
    }
    replace_mentions(&given, names, |it, entity| (kept[it] != Kept::AsText).then_some(entity))
}

/// `replace` gets the number of each mention, and the entity with that name.
fn replace_mentions(
    given: &Value,
    names: &BTreeMap<String, Entity>,
    mut replace: impl FnMut(usize, Entity) -> Option<Entity>,
) -> Value {
    let mut value = given.clone();
    let mut mentions = 0;
    each_leaf(&mut value, &mut |leaf| {
        let Some(&entity) = leaf.as_str().and_then(|text| names.get(text.strip_prefix('@')?)) else { return };
        if let Some(handle) = replace(mentions, entity) {
            *leaf = handle.to_string().into();
        }
        mentions += 1;
    });
    value
}

fn each_leaf(value: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| each_leaf(item, visit)),
        Value::Map(entries) => {
            entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|part| each_leaf(part, visit));
        }
        leaf => visit(leaf),
    }
}
