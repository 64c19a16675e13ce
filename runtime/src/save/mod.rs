//! Saves: a world's simulation state as bytes that describe themselves, and so outlive the schema.
//!
//! `capture` turns a world into a document and `load` turns one back; `wire` and `json` are its two forms in a file.

pub(crate) mod capture;
pub(crate) mod constants;
pub(crate) mod document;
mod entity;
mod error;
#[cfg(feature = "std")]
pub(crate) mod file;
mod followers;
mod inputs;
mod items;
#[cfg(feature = "json")]
mod json;
mod load;
mod migrate;
pub(crate) mod moves;
mod notes;
pub(crate) mod owners;
mod wire;

use alloc::vec::Vec;

use capture::Proofread;
use document::Document;
pub use entity::SavedEntity;
pub use error::{LoadError, SaveError};
pub(crate) use inputs::InputEvent;
pub(crate) use items::SavedItems;
pub(crate) use items::{ComponentItem, RelationItem, ResourceItem, ValueItem};
pub use migrate::{LoadOptions, LoadReport};
pub(crate) use migrate::{Migration, lazy_default};
pub(crate) use wire::{Blob, FileKind, Wire, records};

use crate::renames::Renames;
use crate::resume::Resumable;
use crate::system::Reading;
use crate::world::Latch;
use crate::{Checksummed, World};

/// The newest version of the format. A file has the lowest that can hold it.
pub(crate) const VERSION: u32 = 3;

/// By their number in a file.
const READINGS: [(Reading, &str); 4] = [
    (Reading::Open, "open"),
    (Reading::Provisional, "provisional"),
    (Reading::Closed, "closed"),
    (Reading::Resting, "resting"),
];

/// By their number in a file.
const LATCHES: [(Latch, &str); 3] =
    [(Latch::Outside, "outside"), (Latch::Inside, "inside"), (Latch::Reentering, "reentering")];

/// A schema with the "save" feature.
#[diagnostic::on_unimplemented(
    message = "this world cannot be saved",
    note = "add \"save\" to `features` under `[world]` in the schema"
)]
pub trait Saves: Resumable + Renames + Checksummed {
    #[doc(hidden)]
    const ABSTRACT_ARCHETYPES: &'static [&'static str] = &[];
}

impl<S: Saves> World<S> {
    /// The simulation's state in the binary format.
    ///
    /// A value of a serde type loads equal in any of serde's forms, since each is read back to make sure. A field under
    /// `skip` takes its default. That check compares what the two values write, apart from the order of lists, so it
    /// cannot tell untagged variants that hold the very same types.
    ///
    /// # Errors
    /// If the world is not [between steps](Self::is_between_steps), or a value of one of the game's own types cannot
    /// be written or would not load as it is.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        let document = capture::capture(self, Proofread::Yes)?;
        Ok(document.to_file())
    }

    /// The same state as JSON, for people and for diffs.
    ///
    /// # Errors
    /// As for [`save`](Self::save).
    #[cfg(feature = "json")]
    pub fn save_json(&self) -> Result<alloc::string::String, SaveError> {
        let of_flags = S::INFO.archetypes.iter().flat_map(|info| info.of_flags()).map(crate::Kind::name);
        json::write(&capture::capture(self, Proofread::Yes)?, &Vec::from_iter(of_flags))
    }

    /// Saves to a file, which is replaced at once or not at all. A name that ends in `.json` gets JSON.
    ///
    /// # Errors
    /// As for [`save`](Self::save), or if the file cannot be written.
    #[cfg(feature = "std")]
    pub fn save_to(&self, path: impl AsRef<std::path::Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            #[cfg(feature = "json")]
            return file::write(path, self.save_json()?.as_bytes());
            #[cfg(not(feature = "json"))]
            return Err(SaveError::Io(
                path.into(),
                std::io::Error::other("JSON needs ecsgen-runtime's `json` feature"),
            ));
        }
        file::write(path, &self.save()?)
    }

    /// Replaces the world with a save in either format, and runs the load stages. No observer fires, and `transient`
    /// and `derived` state takes its default. `constant` resources stay, and the report lists those that the saved
    /// world had other values of. A `transient` resource without a default stays too. Frame systems see every entity as
    /// added.
    ///
    /// # Errors
    /// If the save is damaged, cannot be migrated, or has data that the schema has no place for, or if an
    /// exclusive system calls this outside the frame stages. The world is then as it was.
    pub fn load(&mut self, save: &[u8]) -> Result<LoadReport, LoadError> {
        self.load_with(save, LoadOptions::new())
    }

    /// [`load`](Self::load), with leave to drop data or with hooks to convert it.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with(&mut self, save: &[u8], options: LoadOptions<'_>) -> Result<LoadReport, LoadError> {
        // These may come before the brace: byte order marks, and the zeros of UTF-16.
        let is_lead = |byte: &u8| byte.is_ascii_whitespace() || [0, 0xEF, 0xBB, 0xBF, 0xFE, 0xFF].contains(byte);
        let mut document = match save.iter().find(|byte| !is_lead(byte)) {
            #[cfg(feature = "json")]
            Some(b'{') => json::read(save)?,
            #[cfg(feature = "json")]
            _ if json::has_preface(save) => json::read(save)?,
            #[cfg(not(feature = "json"))]
            Some(b'{') => return Err(LoadError::Foreign("JSON, which needs ecsgen-runtime's `json` feature")),
            _ => Document::from_file(save)?,
        };
        owners::Names::of::<S>(&document, &options.renames)?.apply(&mut document);
        self.load_document(&document, options)
    }

    /// The document's items must have been given the names that they have in this world.
    pub(crate) fn load_document(
        &mut self,
        document: &Document,
        options: LoadOptions<'_>,
    ) -> Result<LoadReport, LoadError> {
        match self.unfinished_system() {
            Some(unfinished) => Err(LoadError::Unfinished(unfinished)),
            None => load::load(self, document, options),
        }
    }

    /// [`load`](Self::load) from a file.
    ///
    /// # Errors
    /// As for [`load`](Self::load), or if the file cannot be read.
    #[cfg(feature = "std")]
    pub fn load_from(&mut self, path: impl AsRef<std::path::Path>) -> Result<LoadReport, LoadError> {
        self.load(&file::read(path.as_ref())?)
    }
}
