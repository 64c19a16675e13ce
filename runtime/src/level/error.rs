//! What is wrong with a level, and where.

use alloc::string::{String, ToString};
use core::fmt;

use crate::prefab::place::{KeyPath, Mistake, Source, write_error};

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
        write_error(f, &self.file, self.line, &self.key, &self.cause)
    }
}

impl core::error::Error for LevelError {}

impl Mistake {
    pub(super) fn locate(self, sources: &[Source]) -> LevelError {
        let (KeyPath { source, key }, cause) = (self.place, self.cause);
        let source = &sources[source];
        LevelError { line: source.line_of(&key), key, ..LevelError::of_file(&source.file, cause) }
    }
}
