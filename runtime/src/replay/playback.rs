//! Playing a recording again, and checking that it goes the same way.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{Entry, InputValue, PartChecksum, Recording, Tape};
use crate::codec::{Fault, excerpt};
use crate::renames::{Namespace, item_named, present_name};
use crate::save::{Items, Migration, ResourceItem};
use crate::{Checksums, LoadError, Saves, World};

/// Why a replay stopped.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReplayError {
    /// The recording does not fit the schema.
    Load(LoadError),
    /// The world went another way than the recorded one. It is left as it was when that showed.
    #[non_exhaustive]
    Diverged {
        /// How many steps were complete.
        step: u64,
        /// The first table, or other part of the [`Checksums`], that differs.
        table: String,
    },
}

impl From<LoadError> for ReplayError {
    fn from(error: LoadError) -> Self {
        Self::Load(error)
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(error) => error.fmt(f),
            Self::Diverged { step, table } => {
                write!(f, "the replay differs from the recording after step {step}, in `{table}`")
            }
        }
    }
}

impl core::error::Error for ReplayError {}

/// A replay that goes one step at a time, so that frames can be drawn in between.
pub struct Playback<'a, S: Saves> {
    tape: &'a Tape,
    entries: core::slice::Iter<'a, Entry>,
    resources: Vec<ResourceItem<S>>,
    expected: Checksums,
    total: u64,
}

impl<S: Saves> World<S> {
    /// Loads the start of a recording and plays all of it.
    ///
    /// # Errors
    /// If it does not fit the schema, or at the first step whose checksum is not the recorded one.
    pub fn replay(&mut self, recording: &Recording) -> Result<(), ReplayError> {
        let mut playback = self.start_replay(recording)?;
        while playback.advance(self)? {}
        Ok(())
    }

    /// Loads the start of a recording, to be played with [`Playback::advance`].
    ///
    /// # Errors
    /// As for [`replay`](Self::replay).
    pub fn start_replay<'a>(&mut self, recording: &'a Recording) -> Result<Playback<'a, S>, ReplayError> {
        let tape = &recording.0;
        self.load(&tape.save.0)?;
        let expected = tape.parts.iter().map(|name| (name.clone(), 0)).collect();
        let resources = Items::<S>::new().resources;
        let mut playback = Playback { tape, entries: tape.entries.iter(), resources, expected, total: 0 };
        playback.compare(self, &tape.start)?;
        Ok(playback)
    }
}

impl<S: Saves> Playback<'_, S> {
    /// Plays the next step or stage run, and returns whether there was one.
    ///
    /// # Errors
    /// As for [`World::replay`].
    pub fn advance(&mut self, world: &mut World<S>) -> Result<bool, ReplayError> {
        let Some(entry) = self.entries.next() else { return Ok(false) };
        entry.inputs.iter().try_for_each(|value| self.set_input(world, value))?;
        match entry.stage.as_str() {
            "" => world.tick(),
            name => world.run_stage(item_named::<S, _>(Namespace::Stage, name).ok_or_else(|| gone(name))?),
        }
        if entry.finished {
            self.compare(world, &entry.checksums)?;
        }
        Ok(true)
    }

    fn set_input(&self, world: &mut World<S>, value: &InputValue) -> Result<(), LoadError> {
        let saved = &self.tape.inputs[value.input as usize];
        let name = present_name::<S>(Namespace::Resource, &saved.name);
        let item = self.resources.iter().find(|item| item.name == name).ok_or_else(|| gone(name))?;
        let bytes = Migration::default().bytes(name, (&saved.shape, 1, &value.bytes.0), &item.shape, None)?;
        (item.read)(Some(&bytes)).map_err(|fault| LoadError::incompatible(fault.at(name)))?(&mut world.resources);
        Ok(())
    }

    fn compare(&mut self, world: &World<S>, changes: &[PartChecksum]) -> Result<(), ReplayError> {
        for &PartChecksum { part, checksum } in changes {
            let former = core::mem::replace(&mut self.expected.0[part as usize].1, checksum);
            self.total = self.total.wrapping_sub(former).wrapping_add(checksum);
        }
        if world.checksum() == self.total {
            return Ok(());
        }
        let table = excerpt(world.checksums().first_difference(&self.expected).unwrap_or_default());
        Err(ReplayError::Diverged { step: world.clock.step, table })
    }
}

fn gone(name: &str) -> LoadError {
    LoadError::incompatible(Fault::new("the schema no longer has it").at(&excerpt(name)))
}

impl<S: Saves> fmt::Debug for Playback<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("remaining", &self.entries.len()).finish_non_exhaustive()
    }
}
