//! Finding the line of a key. Parsers tell a place only with an error, so the file is read again, to fail at that key.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::formats::{is_json, parse};
use super::place::Source;
use crate::codec::{Value, text_of};

impl Source {
    /// The line of as much of a key as the file has, or else that of its syntax error.
    pub fn line_of(&self, key: &str) -> Option<usize> {
        let Self { file, bytes } = self;
        let (text, whole) = (text_of(bytes).ok()?, parse(file, bytes));
        let mut value = whole.as_ref().ok();
        let steps = key.split(['.', '[']).map(|step| step.trim_end_matches(']')).take_while(|step| {
            value = match value {
                Some(Value::List(items)) => step.parse().ok().and_then(|position: usize| items.get(position)),
                other => other.and_then(|value| value.get(step)),
            };
            value.is_some()
        });
        let steps = Vec::from_iter(steps);
        let seek = Seek(whole.is_ok().then_some(&steps[..]));
        if is_json(file, text) { line_in_json(text, seek) } else { line_in_toml(text, seek) }
    }
}

fn line_in_json(_text: &str, _seek: Seek<'_>) -> Option<usize> {
    #[cfg(feature = "json")]
    {
        let mut input = serde_json::Deserializer::from_str(_text);
        _seek.deserialize(&mut input).and_then(|()| input.end()).err().map(|error| error.line().max(1))
    }
    #[cfg(not(feature = "json"))]
    None
}

fn line_in_toml(_text: &str, _seek: Seek<'_>) -> Option<usize> {
    #[cfg(feature = "toml")]
    {
        let error = toml::Deserializer::parse(_text).and_then(|input| _seek.deserialize(input)).err()?;
        Some(_text.get(..error.span()?.start)?.split('\n').count())
    }
    #[cfg(not(feature = "toml"))]
    None
}

/// Fails at the value that these keys and positions lead to. With `None` it only reads.
#[derive(Clone, Copy)]
struct Seek<'a>(Option<&'a [&'a str]>);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        match self.0 {
            Some(_) => input.deserialize_any(self),
            None => input.deserialize_ignored_any(IgnoredAny).map(drop),
        }
    }
}

/// A value that is no list or table fails by itself.
impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a table")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let Some([step, rest @ ..]) = self.0 {
            (0..step.parse().unwrap_or(0_usize)).try_for_each(|_| items.next_element_seed(Seek(None)).map(drop))?;
            items.next_element_seed(Seek(Some(rest)))?;
        }
        Err(A::Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        if let Some([step, rest @ ..]) = self.0 {
            while let Some(key) = entries.next_key::<String>()? {
                entries.next_value_seed(Seek((key == *step).then_some(rest)))?;
            }
        }
        Err(A::Error::custom("here"))
    }
}
