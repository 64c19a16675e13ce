//! What is wrong with a level, and where.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::lines::line_of;
use crate::codec::{Fault, excerpt};

/// What is wrong with a level, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelError {
    /// The name of its file, or of the prefab file that is at fault.
    pub file: String,
    /// Counted from 1. `None` if the file cannot be read as text.
    pub line: Option<usize>,
    /// The key, such as `entities[3].Health.max`; empty if the fault is in the file as a whole.
    pub key: String,
    /// What is wrong there.
    pub cause: String,
}

impl LevelError {
    pub(super) fn of_file(file: &str, cause: impl fmt::Display) -> Self {
        Self { file: file.into(), line: None, key: String::new(), cause: cause.to_string() }
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        if !self.key.is_empty() {
            write!(f, ": `{}`", self.key)?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl core::error::Error for LevelError {}

/// A file, which is kept in order to find a line in it.
pub(super) struct Source {
    pub file: String,
    pub bytes: Vec<u8>,
}

/// A value in one of a level's files.
#[derive(Clone)]
pub(super) struct KeyPath {
    source: usize,
    key: String,
}

impl KeyPath {
    /// The whole of the source at this position.
    pub fn top(source: usize) -> Self {
        Self { source, key: String::new() }
    }

    pub fn key(&self, key: &str) -> Self {
        self.path(&excerpt(key))
    }

    pub fn item(&self, position: usize) -> Self {
        Self { source: self.source, key: format!("{}[{position}]", self.key) }
    }

    fn path(&self, path: &str) -> Self {
        let dot = if self.key.is_empty() || path.is_empty() { "" } else { "." };
        Self { source: self.source, key: [&self.key, dot, path].concat() }
    }

    /// The fault's own place is within this one.
    pub fn fault(&self, fault: Fault) -> Mistake {
        let (path, cause) = fault.into_parts();
        Mistake { place: self.path(&path), cause }
    }

    pub fn mistake(&self, cause: impl fmt::Display) -> Mistake {
        self.fault(Fault::new(cause))
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.key)
    }
}

/// An error that has yet to be given its file and line.
pub(super) struct Mistake {
    place: KeyPath,
    cause: String,
}

impl Mistake {
    pub fn locate(self, sources: &[Source]) -> LevelError {
        let (KeyPath { source, key }, cause) = (self.place, self.cause);
        let Source { file, bytes } = &sources[source];
        LevelError { line: line_of(file, bytes, &key), key, ..LevelError::of_file(file, cause) }
    }
}
