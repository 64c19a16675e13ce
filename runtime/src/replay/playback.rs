//! Playing a recording again, and checking that it goes the same way.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::changed::{Comparer, causes, have_same_items};
use super::digest::{Digester, sum};
use super::{EVENT_MARK, Entry, InputValue, Part, PartChecksum, Recording, call_named, log_end, moved};
use crate::codec::{Fault, Shape, excerpt};
use crate::renames::{Namespace, present_name};
use crate::save::capture::{Proofread, capture};
use crate::save::document::Document;
use crate::save::moves::Moves;
use crate::save::owners::Names;
use crate::save::{InputEvent, Migration, ResourceItem, SavedItems, constants};
use crate::world::Rules;
use crate::{Checksums, LoadError, LoadOptions, SaveError, Saves, World};

/// Why a replay stopped.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReplayError {
    /// The recording does not fit the schema.
    Load(LoadError),
    /// It was recorded with other values of these `constant` resources. The world is as it was. See
    /// [`Recording::allow_changed_constants`].
    ChangedConstants(Vec<String>),
    /// The world went another way than the recorded one. It is left as it was when that showed.
    #[non_exhaustive]
    Diverged {
        /// How many steps were complete.
        step: u64,
        /// The first table, or other part of the [`Checksums`], that differs.
        table: String,
        /// The changes of schema since the recording, and whatever else is known that could be why.
        causes: Vec<String>,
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
            Self::ChangedConstants(names) => write!(
                f,
                "the recording was made with other constant data in `{}`; `allow_changed_constants` plays it anyway",
                names.join("`, `")
            ),
            Self::Diverged { step, table, causes } => {
                write!(f, "the replay differs from the recording after step {step}, in `{table}`")?;
                causes.iter().take(8).try_for_each(|cause| write!(f, "; {cause}"))?;
                if causes.len() > 8 { f.write_str("; and more") } else { Ok(()) }
            }
        }
    }
}

impl core::error::Error for ReplayError {}

/// A replay that goes one step at a time, so that frames can be drawn in between.
pub struct Playback<'a, S: Saves> {
    recording: &'a Recording,
    entries: core::slice::Iter<'a, Entry>,
    /// The names of the recording's inputs, once each module's items have been followed.
    inputs: Vec<String>,
    /// The values that have moved out of those inputs.
    moves: Moves,
    resources: Vec<ResourceItem<S>>,
    /// Each with the end of its log, as the last entry left it.
    events: Vec<(InputEvent<S>, u64)>,
    /// By the recording's parts.
    expected: Vec<u64>,
    check: Check<S>,
    causes: Vec<String>,
}

/// How the world is held against the recording.
enum Check<S: Saves> {
    Checksums,
    Digest(Digester<S>),
    ChangedSchema(Box<Comparer>),
}

impl<S: Saves> World<S> {
    /// Loads the start of a recording and plays all of it. If the schema has changed since, what it has no place for
    /// is dropped, and only what both schemas have is compared.
    ///
    /// Such a replay converts the whole world at every step, so it is slower. Inputs migrate as saved values do, and
    /// those that are gone are passed over. The order of rows is not compared. A run of a manual stage that is gone
    /// stops it.
    ///
    /// # Errors
    /// If it does not fit the schema or the world's `constant` resources, or at the first step whose checksum is not the recorded one.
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
        let (tape, items) = (&recording.tape, SavedItems::<S>::new());
        let mut old = Document::from_file(&tape.save.0)?;
        let owned = Names::of::<S>(&old, &[])?;
        owned.apply(&mut old);
        let mut inputs = Vec::from_iter(tape.inputs.iter().map(|input| input.name.clone()));
        inputs.iter_mut().for_each(|name| owned.marked_item(EVENT_MARK, name));
        let changed = constants::changed(self, &old, &items);
        if !changed.is_empty() && !recording.allows_changed_constants {
            return Err(ReplayError::ChangedConstants(changed));
        }
        let report = self.load_document(&old, LoadOptions::new().allow_dropping())?;
        self.turns.awaits_replay = !tape.entries.is_empty();
        let (now, digester) = (document_of(self)?, Digester::new());
        let (names, parts) = digester.parts(self);
        let is_same = have_same_items(&old, &now)
            && match &recording.legend {
                Some(legend) => names == tape.parts && parts == legend.parts,
                None => self.checksums().iter().map(|(name, _)| name).eq(&tape.parts),
            };
        let mut playback = Playback {
            recording,
            entries: tape.entries.iter(),
            causes: causes::<S>(recording, &inputs, &old, &report, &items),
            moves: Moves::of::<S>(Namespace::Resource, |name| {
                let position = inputs.iter().position(|input| present_name::<S>(Namespace::Resource, input) == name);
                position.map(|position| &tape.inputs[position].shape)
            }),
            inputs,
            resources: items.resources.into_iter().chain(items.transient_inputs).collect(),
            events: items.input_events.into_iter().map(|event| (event, 0)).collect(),
            expected: alloc::vec![0; tape.parts.len()],
            check: if recording.legend.is_some() { Check::Digest(digester) } else { Check::Checksums },
        };
        playback.pass_events(self);
        playback.expect(&tape.start);
        // A user's type can have changed without the schema showing it.
        if !is_same || old.items().any(|item| item.shape.has_user_type()) && playback.compare(self).is_err() {
            let mut parts = recording.legend.as_ref().map(|legend| legend.parts.clone());
            for Part { archetype, item, .. } in parts.iter_mut().flatten() {
                owned.item(archetype);
                owned.item(item);
            }
            let comparer = Comparer::new::<S>(old, parts, &now, recording, &playback.expected);
            playback.check = Check::ChangedSchema(Box::new(comparer));
        }
        playback.compare(self)?;
        Ok(playback)
    }
}

impl<S: Saves> Playback<'_, S> {
    /// Plays the next step or stage run, and returns whether there was one. Input events that were sent since the last
    /// call, as by the frame systems that draw the replay, are dropped.
    ///
    /// # Errors
    /// As for [`World::replay`].
    pub fn advance(&mut self, world: &mut World<S>) -> Result<bool, ReplayError> {
        let Some(entry) = self.entries.next() else { return Ok(false) };
        for (event, end) in &self.events {
            S::log(&mut world.stores, event.log).into_iter().for_each(|log| log.drop_from(*end));
        }
        world.clamp_cursors();
        entry.inputs.iter().try_for_each(|value| self.set_input(world, value))?;
        let call = call_named(&entry.stage).ok_or_else(|| gone(&entry.stage))?;
        world.rules = if self.recording.version < 3 { Rules::OfVersion2 } else { Rules::Present };
        world.on_panic(|world| world.rules = Rules::Present, |world| world.make_call(call));
        world.rules = Rules::Present;
        world.turns.awaits_replay = self.entries.len() > 0;
        self.pass_events(world);
        if entry.finished {
            self.expect(&entry.checksums);
            self.compare(world)?;
        }
        Ok(true)
    }

    /// What could not be compared so far, such as `Fish.Speed`, because the schema has changed since the recording.
    pub fn unchecked(&self) -> impl Iterator<Item = &str> {
        let comparer = if let Check::ChangedSchema(comparer) = &self.check { Some(comparer) } else { None };
        comparer.into_iter().flat_map(|comparer| &comparer.unchecked).map(String::as_str)
    }

    fn pass_events(&mut self, world: &mut World<S>) {
        self.events.iter_mut().for_each(|(event, end)| *end = log_end(&mut *world.stores, event));
    }

    fn set_input(&self, world: &mut World<S>, value: &InputValue) -> Result<(), LoadError> {
        let saved = &self.recording.tape.inputs[value.input as usize];
        let name = &self.inputs[value.input as usize];
        let migrated = |name, shape: &Shape| {
            Migration::default().bytes(name, (&saved.shape, 1, &value.bytes.0), shape, None, &mut |_| None)
        };
        if let Some(name) = name.strip_prefix(EVENT_MARK).map(|name| present_name::<S>(Namespace::Event, name)) {
            let Some((event, _)) = self.events.iter().find(|(event, _)| event.name == name) else { return Ok(()) };
            let bytes = migrated(name, &(event.shape)())?;
            return (event.send)(&mut world.stores, &bytes).map_err(|fault| LoadError::incompatible(fault.at(name)));
        }
        let name = present_name::<S>(Namespace::Resource, name);
        if self.moves.involve(name) {
            let recorded = (name, &saved.shape, &value.bytes.0[..]);
            return moved::set_input::<S>(&mut world.resources, &self.resources, &self.moves, recorded);
        }
        let Some(item) = self.resources.iter().find(|item| item.name == name) else { return Ok(()) };
        let bytes = migrated(name, &item.shape)?;
        (item.read)(Some(&bytes)).map_err(|fault| LoadError::incompatible(fault.at(name)))?(&mut world.resources);
        Ok(())
    }

    fn expect(&mut self, changes: &[PartChecksum]) {
        changes.iter().for_each(|change| self.expected[change.part as usize] = change.checksum);
    }

    fn compare(&mut self, world: &World<S>) -> Result<(), ReplayError> {
        let (names, expected) = (&self.recording.tape.parts, &self.expected);
        let difference = match &mut self.check {
            Check::Checksums => (world.checksum() != sum(expected.iter().copied())).then(|| {
                let expected: Checksums = names.iter().cloned().zip(expected.iter().copied()).collect();
                world.checksums().first_difference(&expected).unwrap_or_default().into()
            }),
            Check::Digest(digester) => {
                let position = digester.checksums(world).iter().zip(expected).position(|(now, then)| now != then);
                position.map(|position| names[position].clone())
            }
            Check::ChangedSchema(comparer) => {
                comparer.first_difference::<S>(&document_of(world)?, self.recording, expected)
            }
        };
        let Some(table) = difference else { return Ok(()) };
        Err(ReplayError::Diverged { step: world.clock.step, table: excerpt(&table), causes: self.causes.clone() })
    }
}

fn document_of<S: Saves>(world: &World<S>) -> Result<Document, LoadError> {
    capture(world, Proofread::No).map_err(|error| match error {
        SaveError::Value { item, cause } => LoadError::Incompatible { item, cause },
        SaveError::Unfinished(unfinished) => LoadError::Unfinished(unfinished),
        #[cfg(feature = "std")]
        SaveError::Io(path, error) => LoadError::Io(path, error),
    })
}

fn gone(name: &str) -> LoadError {
    LoadError::incompatible(Fault::new("the schema no longer has it").at(&excerpt(name)))
}

impl<S: Saves> fmt::Debug for Playback<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("remaining", &self.entries.len()).finish_non_exhaustive()
    }
}
