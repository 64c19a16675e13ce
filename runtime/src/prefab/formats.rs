//! Prefabs in TOML and JSON.

use alloc::string::String;
use core::fmt;

use super::Prefabs;
use super::file_name::FileName;
use super::library::{Library, ReadFile};
use super::place::{Mistake, Source, write_error};
use crate::Holder;
use crate::codec::{Fault, Value, text_of};

/// What is wrong with a prefab, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrefabError {
    /// The name of its file, or of the one that it extends which is at fault.
    pub file: String,
    /// Counted from 1. `None` if the file cannot be read as text.
    pub line: Option<usize>,
    /// The key, such as `Health.max`; empty if the fault is in the file as a whole.
    pub key: String,
    /// What is wrong there.
    pub cause: String,
}

impl PrefabError {
    fn new(file: &str, fault: Fault) -> Self {
        let (key, cause) = fault.into_parts();
        Self { file: file.into(), line: None, key, cause }
    }
}

impl fmt::Display for PrefabError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_error(f, &self.file, self.line, &self.key, &self.cause)
    }
}

impl core::error::Error for PrefabError {}

impl<S: Prefabs> Holder<S> {
    /// Reads a prefab file, whose name ends in `.toml` or `.json`, and those that it extends.
    ///
    /// With any other ending, text that starts with `{` is JSON. Files are UTF-8, with or without a byte order mark.
    /// For a part of a larger file, or another format, `Holder` implements `Deserialize`, which reads no base.
    ///
    /// - `archetype` starts the holder with that archetype's defaults, and every other key must fit it. A required
    ///   component without a default may be left out, for the game to insert.
    /// - An item of the schema that is called `archetype`, `tags` or `prefab` takes that key for itself; `"$prefab"`
    ///   always works. `$schema` is ignored.
    /// - A chain of prefabs may have 32, and its nearest `archetype` counts. `tags` add up, and another state leaves
    ///   the data of the base's state behind.
    /// - In a type of yours, a struct's fields that are left out come from the default, and serde's aliases work. A
    ///   map, a list or another variant replaces the default's whole. A key that the type does not read is an error.
    /// - A map's keys can be numbers or `bool`s, as in `Drops = { 7 = "gem" }`.
    ///
    /// # Errors
    /// If a file cannot be read or parsed, or has a key or value that the schema does not allow, or if files extend each
    /// other in a cycle.
    #[cfg(feature = "std")]
    pub fn from_file(path: impl AsRef<std::path::Path>) -> Result<Self, PrefabError> {
        let (path, file) = (path.as_ref(), path.as_ref().to_string_lossy());
        let bytes = std::fs::read(path).map_err(|error| PrefabError::new(&file, Fault::new(error)))?;
        let name = FileName::new(&path.file_name().unwrap_or_default().to_string_lossy());
        Self::read(Source { file: file.into(), bytes }, name, &mut |base| base.read_beside(path))
    }

    /// Reads a prefab that is in memory and extends no other. `file` names it in errors, and its ending chooses the
    /// format.
    ///
    /// # Errors
    /// If it cannot be parsed, or has a key or value that the schema does not allow.
    pub fn parse(file: &str, contents: impl AsRef<[u8]>) -> Result<Self, PrefabError> {
        Self::parse_with(file, contents, |_| Err::<&[u8], _>("`Holder::parse` reads no files; use `parse_with`"))
    }

    /// [`parse`](Self::parse), with a function that gives the contents of each file that the prefab extends. If
    /// `units/viper.toml` extends `soldier.toml`, the function is asked for `units/soldier.toml`.
    ///
    /// # Errors
    /// As for `parse`, or if the function fails, or if files extend each other in a cycle.
    pub fn parse_with<B: AsRef<[u8]>, E: fmt::Display>(
        file: &str,
        contents: impl AsRef<[u8]>,
        mut read_prefab: impl FnMut(&str) -> Result<B, E>,
    ) -> Result<Self, PrefabError> {
        let source = Source { file: file.into(), bytes: contents.as_ref().into() };
        Self::read(source, FileName::new(file), &mut |base| base.read_with(&mut read_prefab))
    }

    fn read<'a>(source: Source, name: FileName, read: &'a mut ReadFile<'a>) -> Result<Self, PrefabError> {
        let mut library = Library::new(read);
        let holder = library.add_file::<S>(source, name).and_then(|position| {
            let (prefab, prefabs) = (&library.prefabs[position], &library.prefabs);
            let mut holder = prefab.start(prefabs)?;
            prefab.lay_over(&mut holder, prefabs, None).map(|()| holder)
        });
        holder.map_err(|Mistake { place, cause }| {
            let source = &library.sources[place.source];
            PrefabError { file: source.file.clone(), line: source.line_of(&place.key), key: place.key, cause }
        })
    }
}

pub(crate) fn parse(file: &str, bytes: &[u8]) -> Result<Value, Fault> {
    let text = text_of(bytes)?;
    if text.trim().is_empty() {
        return Err(Fault::new("the file is empty"));
    }
    if is_json(file, text) { parse_json(text) } else { parse_toml(text) }
}

pub(crate) fn is_json(file: &str, text: &str) -> bool {
    let ending = file.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
    // Under any other name, the contents tell: no TOML file starts with a brace.
    match ending.as_deref() {
        Some("json") => true,
        Some("toml") => false,
        _ => text.trim_start().starts_with('{'),
    }
}

#[cfg(feature = "json")]
fn parse_json(text: &str) -> Result<Value, Fault> {
    serde_json::from_str(text).map_err(|error| crate::codec::json_fault(text, &error))
}

#[cfg(feature = "toml")]
fn parse_toml(text: &str) -> Result<Value, Fault> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let (line, column) = (before.split('\n').count(), before.chars().rev().take_while(|&c| c != '\n').count() + 1);
        // The parser may stop at either end of the word that it cannot read.
        let word = before.trim_end_matches(|c: char| !c.is_ascii_whitespace()).len();
        let hint = [before.len(), word]
            .map(|at| crate::codec::paste_hint(&text[at..]))
            .into_iter()
            .find(|hint| !hint.is_empty());
        Fault::new(format_args!("{} at line {line} column {column}{}", error.message(), hint.unwrap_or_default()))
    })
}

#[cfg(not(feature = "json"))]
fn parse_json(_: &str) -> Result<Value, Fault> {
    Err(Fault::new("JSON needs ecsgen-runtime's `json` feature"))
}

#[cfg(not(feature = "toml"))]
fn parse_toml(_: &str) -> Result<Value, Fault> {
    Err(Fault::new("TOML needs ecsgen-runtime's `toml` feature"))
}
