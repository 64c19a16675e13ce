//! Laying what a prefab says about a user's type over that type's default.

use alloc::vec::Vec;

use super::from_value::FromValue;
use super::into_value::{MAP, TAG, VARIANT, outline_of};
use super::{Portable, read};
use crate::codec::{Fault, Value};

/// Fills in the fields that `given` leaves out. A map replaces the default's, and so does another variant.
pub(super) fn overlay<T: Portable>(given: Value, default: &Value) -> Result<Value, Fault> {
    let outline = outline_of(&T::deserialize(FromValue(default))?)?;
    let mut filler = Filler { aliased: Vec::new(), heeds_tags: true };
    let fault = match filler.complete::<T>(&given, &outline) {
        Ok(value) => return Ok(value),
        Err(fault) => fault,
    };
    // An untagged enum does not show that it is one, and a hand-written `Serialize` can seem to have a tag.
    if read::<T>(&given).is_ok() {
        return Ok(given);
    }
    filler.heeds_tags = false;
    filler.complete::<T>(&given, &outline).map_err(|_| fault)
}

struct Filler {
    /// Fields that turned out to be given under an alias.
    aliased: Vec<&'static str>,
    heeds_tags: bool,
}

impl Filler {
    fn complete<T: Portable>(&mut self, given: &Value, outline: &Value) -> Result<Value, Fault> {
        loop {
            let mut value = given.clone();
            self.fill(&mut value, outline);
            let Err(fault) = read::<T>(&value) else { return Ok(value) };
            match fault.repeated_field().filter(|field| !self.aliased.contains(field)) {
                Some(field) => self.aliased.push(field),
                None => return Err(fault),
            }
        }
    }

    fn fill(&self, given: &mut Value, outline: &Value) {
        match outline.only_entry() {
            Some((MAP | TAG, _)) => return,
            Some((VARIANT, variant)) => {
                let Some((name, fields)) = variant.only_entry() else { return };
                return given.get_mut(name).into_iter().for_each(|given| self.fill(given, fields));
            }
            _ => {}
        }
        let (Value::Map(entries), Value::Map(defaults)) = (given, outline) else { return };
        let default_of = |key: &Value| outline.get(key.as_str()?);
        let is_other_variant = entries.iter().any(
            |(key, value)| matches!(default_of(key).and_then(Value::only_entry), Some((TAG, tag)) if tag != value),
        );
        if is_other_variant && self.heeds_tags {
            return;
        }
        let has_aliases = entries.iter().any(|(key, _)| default_of(key).is_none());
        for (key, default) in defaults {
            match entries.iter_mut().find(|(given, _)| given == key) {
                Some((_, given)) => self.fill(given, default),
                None if has_aliases && self.aliased.iter().any(|field| key.as_str() == Some(field)) => {}
                None => entries.push((plain(key), plain(default))),
            }
        }
    }
}

/// The value that an outline stands for.
fn plain(outline: &Value) -> Value {
    match (outline, outline.only_entry()) {
        (_, Some((MAP | TAG | VARIANT, inner))) => plain(inner),
        (Value::List(items), _) => Value::List(items.iter().map(plain).collect()),
        (Value::Map(entries), _) => Value::Map(entries.iter().map(|(key, value)| (plain(key), plain(value))).collect()),
        _ => outline.clone(),
    }
}
