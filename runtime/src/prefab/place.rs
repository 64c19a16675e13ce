//! Places in the files of prefabs and levels.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::codec::{Fault, excerpt};

/// A file, which is kept in order to find a line in it.
pub(crate) struct Source {
    pub file: String,
    pub bytes: Vec<u8>,
}

/// A value in one of the files.
#[derive(Clone)]
pub(crate) struct KeyPath {
    pub source: usize,
    pub key: String,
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
pub(crate) struct Mistake {
    pub place: KeyPath,
    pub cause: String,
}

/// The wording of a prefab's error and of a level's.
pub(crate) fn write_error(
    f: &mut fmt::Formatter<'_>,
    file: &str,
    line: Option<usize>,
    key: &str,
    cause: &str,
) -> fmt::Result {
    f.write_str(file)?;
    line.iter().try_for_each(|line| write!(f, ":{line}"))?;
    if !key.is_empty() {
        write!(f, ": `{key}`")?;
    }
    write!(f, ": {cause}")
}
