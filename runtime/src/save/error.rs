//! Why a world could not be saved or loaded.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::Unfinished;
use crate::codec::Fault;

/// Why a world could not be saved.
#[derive(Debug)]
#[non_exhaustive]
pub enum SaveError {
    /// One of the game's own types would not be serialised, or would not load as it is.
    #[non_exhaustive]
    Value {
        /// The component, resource, relation or event that holds it.
        item: String,
        /// What is in the way, and where in the value.
        cause: String,
    },
    /// The world is not [between steps](crate::World::is_between_steps), so a save could not go on as it will.
    Unfinished(Unfinished),
    /// The file could not be written. One that was there before is unchanged.
    #[cfg(feature = "std")]
    Io(std::path::PathBuf, std::io::Error),
}

/// Why a save or a recording could not be loaded. The world is as it was.
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadError {
    /// It is another kind of file, which this describes.
    Foreign(&'static str),
    /// It is in this version of the format, which came after this build.
    TooNew(u32),
    /// Its end is missing.
    Truncated,
    /// It is damaged, or contradicts itself, in this way.
    Corrupt(String),
    /// The schema has no place for these items. See [`LoadOptions::allow_dropping`](crate::LoadOptions::allow_dropping).
    WouldDrop(Vec<String>),
    /// Something cannot be migrated. See [`LoadOptions::convert`](crate::LoadOptions::convert).
    #[non_exhaustive]
    Incompatible {
        /// The item or field, such as `Health.max`.
        item: String,
        /// What is in the way.
        cause: String,
    },
    /// A system asked for it, and the rest of that system's step or stage would run on the loaded world.
    Unfinished(Unfinished),
    /// The file could not be read.
    #[cfg(feature = "std")]
    Io(std::path::PathBuf, std::io::Error),
}

impl SaveError {
    pub(crate) fn of(item: &str, fault: Fault) -> Self {
        Self::Value { item: item.into(), cause: fault.into_parts().1 }
    }
}

impl LoadError {
    pub(crate) fn corrupt(cause: impl fmt::Display) -> Self {
        Self::Corrupt(cause.to_string())
    }

    pub(crate) fn incompatible(fault: Fault) -> Self {
        let (item, cause) = fault.into_parts();
        Self::Incompatible { item, cause }
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { item, cause } => write!(f, "cannot save `{item}`: {cause}"),
            Self::Unfinished(unfinished) => write!(f, "cannot save now: {unfinished}"),
            #[cfg(feature = "std")]
            Self::Io(path, error) => write!(f, "cannot write {}: {error}", path.display()),
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign(what) => write!(f, "the file is {what}"),
            Self::TooNew(version) => {
                write!(f, "the file has format version {version}, and this build reads up to {}", super::VERSION)
            }
            Self::Truncated => f.write_str("the file is cut short"),
            Self::Corrupt(cause) => write!(f, "the file is damaged: {cause}"),
            Self::WouldDrop(items) => {
                let (shown, rest) = items.split_at(items.len().min(12));
                let more = if rest.is_empty() { "" } else { " and more" };
                write!(
                    f,
                    "loading would drop saved data that the schema has no place for: `{}`{more}; \
                     add `was` to what was renamed, or load with `allow_dropping`",
                    shown.join("`, `")
                )
            }
            Self::Incompatible { item, cause } => write!(f, "cannot load `{item}`: {cause}"),
            Self::Unfinished(unfinished) => write!(f, "cannot load now: {unfinished}"),
            #[cfg(feature = "std")]
            Self::Io(path, error) => write!(f, "cannot read {}: {error}", path.display()),
        }
    }
}

impl core::error::Error for SaveError {}

impl core::error::Error for LoadError {}
