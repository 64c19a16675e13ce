//! Recordings: a save, then the inputs of each step and the checksums that it ended on.
//!
//! The body of a file is a `Tape` and, from version 2, a `Legend`. Each record is its fields in order, in the encoding
//! of docs/save-format.md. An entry's stage is empty for a step. From version 3 it can also be `(reenter)` and a
//! stage's name, or `(turns)` for the enter and exit stages before a frame stage. An input that is an event has `+`
//! before its name, and its value is the list of those that were sent.
//!
//! | Aspect | One part of the checksums for each | Covers |
//! |---|---|---|
//! | 0; 1 | table | Its handles; their order |
//! | 2; 3 | table and partition; table and required component | Each entity's state; its value |
//! | 4 | archetype and optional component | Each value |
//! | 5; 6 | relation | Its pairs in link order; their payloads |
//! | 7 | resource | Its value |
//! | 8; 9 | world | The number of indices and the next free handle; the step, seed and streams |

mod changed;
mod digest;
mod moved;
mod playback;
mod recorder;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub use playback::{Playback, ReplayError};

use crate::codec::{Fault, Input, Output, Shape};
use crate::renames::{Namespace, Renames, item_named};
use crate::save::{Blob, FileKind, InputEvent, Wire, records};
use crate::world::schema::{Call, Schema};
use crate::{Kind, LoadError};

/// What comes before the name of an input that is an event, whose values are lists.
const EVENT_MARK: &str = "+";

/// What an entry has in place of a stage's name for [`Call::Turns`], and before one for [`Call::Reenter`].
const TURNS: &str = "(turns)";
const REENTER_MARK: &str = "(reenter)";

fn name_of<S: Schema>(call: Call<S>) -> String {
    match call {
        Call::Step => String::new(),
        Call::RunStage(stage) => stage.name().into(),
        Call::Turns => TURNS.into(),
        Call::Reenter(stage) => [REENTER_MARK, stage.name()].concat(),
    }
}

/// `None` if the schema no longer has such a stage.
fn call_named<S: Renames>(name: &str) -> Option<Call<S>> {
    let stage = |name| item_named::<S, S::Stage>(Namespace::Stage, name);
    match (name, name.strip_prefix(REENTER_MARK)) {
        ("", _) => Some(Call::Step),
        (TURNS, _) => Some(Call::Turns),
        (_, Some(name)) => stage(name).filter(|stage| S::INFO.stages[stage.index()].run.is_turn()).map(Call::Reenter),
        (_, None) => stage(name).map(Call::RunStage),
    }
}

/// How many items an input event's log has ever had.
fn log_end<S: Schema>(stores: &mut S::Stores, event: &InputEvent<S>) -> u64 {
    S::log(stores, event.log).map_or(0, |log| log.end)
}

records! {
    struct Tape {
        save: Blob,
        inputs: Vec<InputType>,
        /// The names of the parts of a checksum.
        parts: Vec<String>,
        start: Vec<PartChecksum>,
        entries: Vec<Entry>,
    }

    /// What version 2 adds, whose checksums are those of `digest`. Version 1 holds those of `World::checksums`.
    struct Legend {
        /// The bits of an `f64`.
        tick_rate: u64,
        /// One for each of the tape's.
        parts: Vec<Part>,
    }

    #[derive(Clone, PartialEq)]
    struct Part {
        aspect: Aspect,
        /// Empty unless it concerns one archetype.
        archetype: String,
        item: String,
    }

    struct InputType {
        name: String,
        shape: Shape,
    }

    /// One [`Call`].
    struct Entry {
        /// As [`name_of`] gives it.
        stage: String,
        /// The resources that have changed since the entry before ended, and the events that were sent.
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

/// What a part of a digest covers. Files hold its position here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub(crate) enum Aspect { Members, Order, States, Required, Optional, Pairs, Payloads, Resource, Handles, Clock }

impl Wire for Aspect {
    fn put(&self, out: &mut Output) {
        (*self as u32).put(out);
    }

    fn get(input: &mut Input<'_>) -> Result<Self, Fault> {
        use Aspect::*;
        let all = [Members, Order, States, Required, Optional, Pairs, Payloads, Resource, Handles, Clock];
        all.get(u32::get(input)? as usize).copied().ok_or_else(|| Fault::new("a checksum is of an unknown kind"))
    }
}

/// A run that can be played again. [`World::start_recording`](crate::World::start_recording) makes one.
pub struct Recording {
    /// The version of the format, which also says by which rules the game ran.
    version: u32,
    tape: Tape,
    /// `None` in version 1.
    legend: Option<Legend>,
    /// No part of its file.
    allows_changed_constants: bool,
}

impl Recording {
    /// The number of fixed steps in it.
    pub fn steps(&self) -> u64 {
        self.tape.entries.iter().filter(|entry| entry.stage.is_empty()).count() as u64
    }

    /// Lets it play in a world whose `constant` resources are not the recorded ones, up to the step at which that shows.
    #[must_use]
    pub fn allow_changed_constants(self) -> Self {
        Self { allows_changed_constants: true, ..self }
    }

    /// Its form in a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FileKind::Recording.write(self.version, |out| {
            self.tape.put(out);
            self.legend.iter().for_each(|legend| legend.put(out));
        })
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    ///
    /// # Errors
    /// If the bytes are damaged, or are not a recording that this build can read.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let (version, body) = FileKind::Recording.open(bytes)?;
        let read =
            |input: &mut Input<'_>| Ok((Tape::get(input)?, (version > 1).then(|| Legend::get(input)).transpose()?));
        let (tape, legend) = Input::whole(body, read).map_err(LoadError::corrupt)?;
        let mut checksums = tape.entries.iter().flat_map(|entry| &entry.checksums).chain(&tape.start);
        let mut inputs = tape.entries.iter().flat_map(|entry| &entry.inputs);
        if checksums.any(|checksum| checksum.part as usize >= tape.parts.len())
            || legend.as_ref().is_some_and(|legend| legend.parts.len() != tape.parts.len())
            || inputs.any(|value| value.input as usize >= tape.inputs.len())
        {
            return Err(LoadError::corrupt("a step names an unknown input or table"));
        }
        Ok(Self { version, tape, legend, allows_changed_constants: false })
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
