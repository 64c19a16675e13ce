//! The bridge to serde: for the user's own types, and for text formats.

mod audit;
mod from_value;
mod into_value;
mod names;
mod overlay;
mod portable;

use alloc::string::ToString;
use core::fmt::Display;

use audit::Audit;
use from_value::FromValue;
use into_value::value_of;
#[cfg(feature = "json")]
pub(crate) use portable::ARBITRARY_NUMBER;
pub use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Decode, Fault, Input, Names, Serde, Shape, Value};
use crate::encode::{Encode, Sink};

/// What a user's type needs in order to be saved and loaded.
pub(crate) trait Portable: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Portable for T {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + 'static> Encode for Serde<T> {
    type Value = T;

    fn encode(value: &T, out: &mut impl Sink) {
        match value_of(value) {
            Ok((value, kinds)) => {
                value.write_tagged(out, 0);
                out.user_kinds(kinds);
            }
            Err(fault) => out.fail(&fault.to_string()),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + 'static> Decode for Serde<T> {
    fn shape() -> Shape {
        Shape::User(Some(complete::<T>))
    }

    fn decode(input: &mut Input<'_>) -> Result<T, Fault> {
        let given = Value::read_tagged(input, 0)?;
        match input.user_kinds() {
            Some(kinds) => proofread(&given, kinds),
            None => read(&given),
        }
    }
}

fn complete<T: Portable>(given: Value, default: Option<&Value>, names: Names<'_>) -> Result<Value, Fault> {
    let fill = |given| match default {
        Some(default) => overlay::overlay::<T>(given, default),
        None => Ok(given),
    };
    let Some(names) = names else { return fill(given) };
    let try_out =
        |given| Ok(into_value::with_handles(&T::deserialize(FromValue(&fill(given)?))?).unwrap_or(Value::None));
    fill(names::put_handles(given, names, &try_out))
}

fn rewrite<T: Portable>(given: &Value) -> Result<Option<Value>, Fault> {
    Ok(value_of(&T::deserialize(FromValue(given))?).ok().map(|(value, _)| value))
}

/// Serde would pass over a field that the type lacks, and with it a typo or saved data.
fn read<T: Portable>(given: &Value) -> Result<T, Fault> {
    let value = T::deserialize(FromValue(given))?;
    if has_keys(given) {
        let rewritten = value_of(&value).ok().map(|(value, _)| value);
        if rewritten.as_ref() != Some(given) {
            Audit::new(rewrite::<T>, given, rewritten.as_ref()).find_stray()?;
        }
    }
    Ok(value)
}

fn has_keys(value: &Value) -> bool {
    matches!(value, Value::Map(_)) || matches!(value, Value::List(items) if items.iter().any(has_keys))
}

/// Reads what has just been written with these kinds, and fails unless it comes back as it was.
fn proofread<T: Portable>(written: &Value, kinds: u64) -> Result<T, Fault> {
    let refused = |fault| Fault::new(format_args!("it would not load: {fault}"));
    let value = T::deserialize(FromValue(written)).map_err(refused)?;
    let (rewritten, new_kinds) = value_of(&value).map_err(refused)?;
    let audit = || Audit::new(rewrite::<T>, written, Some(&rewritten));
    let mut skips_parts = false;
    if rewritten != *written {
        audit().find_stray().map_err(refused)?;
        skips_parts = audit().find_change()?;
    }
    if new_kinds != kinds && !skips_parts {
        return Err(Fault::new("it would load as another variant of an untagged enum, which takes the same data"));
    }
    Ok(value)
}

impl serde::ser::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("variant", name, known.iter().copied())
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::repeated(field)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("field", name, known.iter().copied())
    }
}
