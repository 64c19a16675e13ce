//! Recordings: a save, then the inputs of each step and the checksums that it ended on.

mod playback;
mod recorder;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub use playback::{Playback, ReplayError};
pub(crate) use recorder::Recorder;

use crate::LoadError;
use crate::codec::Shape;
use crate::save::{Blob, FileKind, records};

records! {
    struct Tape {
        save: Blob,
        inputs: Vec<InputType>,
        /// The names of the parts of a checksum.
        parts: Vec<String>,
        start: Vec<PartChecksum>,
        entries: Vec<Entry>,
    }

    struct InputType {
        name: String,
        shape: Shape,
    }

    /// One fixed step, or one run of a stage.
    struct Entry {
        /// Empty for a step.
        stage: String,
        /// Those that have changed since the entry before ended.
        inputs: Vec<InputValue>,
        /// Those that this entry has changed.
        checksums: Vec<PartChecksum>,
        /// Not if a system panicked, which leaves no checksums.
        finished: bool,
    }

    struct InputValue {
        input: u32,
        bytes: Blob,
    }

    struct PartChecksum {
        part: u32,
        checksum: u64,
    }
}

/// A run that can be played again. [`World::start_recording`](crate::World::start_recording) makes one.
pub struct Recording(Tape);

impl Recording {
    /// The number of fixed steps in it.
    pub fn steps(&self) -> u64 {
        self.0.entries.iter().filter(|entry| entry.stage.is_empty()).count() as u64
    }

    /// Its form in a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FileKind::Recording.write(&self.0)
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    ///
    /// # Errors
    /// If the bytes are damaged, or are not a recording that this build can read.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let tape: Tape = FileKind::Recording.read(bytes)?;
        let mut checksums = tape.entries.iter().flat_map(|entry| &entry.checksums).chain(&tape.start);
        let mut inputs = tape.entries.iter().flat_map(|entry| &entry.inputs);
        if checksums.any(|checksum| checksum.part as usize >= tape.parts.len())
            || inputs.any(|value| value.input as usize >= tape.inputs.len())
        {
            return Err(LoadError::corrupt("a step names an unknown input or table"));
        }
        Ok(Self(tape))
    }

    /// Writes it to a file, which is replaced at once or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    #[cfg(feature = "std")]
    pub fn save_to(&self, path: impl AsRef<std::path::Path>) -> Result<(), crate::SaveError> {
        crate::save::file::write(path.as_ref(), &self.to_bytes())
    }

    /// Reads one from a file.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes), or if the file cannot be read.
    #[cfg(feature = "std")]
    pub fn load_from(path: impl AsRef<std::path::Path>) -> Result<Self, LoadError> {
        Self::from_bytes(&crate::save::file::read(path.as_ref())?)
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("steps", &self.steps()).finish_non_exhaustive()
    }
}
