//! What is wrong with a level, and where.

use alloc::string::{String, ToString};
use core::fmt;

use super::lines::line_of;
use crate::prefab::place::{KeyPath, Mistake, Source};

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

impl Mistake {
    pub(super) fn locate(self, sources: &[Source]) -> LevelError {
        let (KeyPath { source, key }, cause) = (self.place, self.cause);
        let Source { file, bytes } = &sources[source];
        LevelError { line: line_of(file, bytes, &key), key, ..LevelError::of_file(file, cause) }
    }
}
