//! The names of prefab files, each relative to the file that gives it. `Path` would need `std`.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

const SEPARATORS: [char; 2] = ['/', '\\'];

#[derive(Default)]
pub(crate) struct FileName {
    /// The folder of the file that gives the name, with its last separator.
    folder: String,
    written: String,
}

impl FileName {
    pub fn new(written: &str) -> Self {
        Self { folder: String::new(), written: written.into() }
    }

    /// The file that this one calls `written`.
    pub fn beside(&self, written: &str) -> Self {
        let is_absolute = written.starts_with(SEPARATORS) || written.get(1..2) == Some(":");
        let mut folder = self.path();
        folder.truncate(folder.rfind(SEPARATORS).filter(|_| !is_absolute).map_or(0, |last| last + 1));
        Self { folder, written: written.into() }
    }

    /// Each `..` is left to the file system, which knows of links.
    fn path(&self) -> String {
        [&*self.folder, &self.written].concat()
    }

    /// The path without `.`, and without the `..` that undo a folder.
    pub fn identity(&self) -> String {
        let (path, mut parts) = (self.path(), Vec::new());
        for part in path.split(SEPARATORS) {
            match part {
                "." => {}
                ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "")) => _ = parts.pop(),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }

    /// Reads it from the folder of the first file. Returns its name for errors too.
    #[cfg(feature = "std")]
    pub fn read_beside(&self, first: &std::path::Path) -> (String, Result<Vec<u8>, String>) {
        let path = first.parent().unwrap_or(first).join(self.path());
        (path.to_string_lossy().into(), std::fs::read(path).map_err(|error| error.to_string()))
    }

    /// Asks a function of the game's for it. Returns its name for errors too.
    pub fn read_with<B: AsRef<[u8]>, E: fmt::Display>(
        &self,
        read: impl FnOnce(&str) -> Result<B, E>,
    ) -> (String, Result<Vec<u8>, String>) {
        let name = if self.folder.is_empty() { self.written.clone() } else { self.identity() };
        let bytes = read(&name).map(|bytes| bytes.as_ref().into()).map_err(|error| error.to_string());
        (name, bytes)
    }
}
