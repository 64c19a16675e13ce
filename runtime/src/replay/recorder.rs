//! Making a recording.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use super::digest::Digester;
use super::{EVENT_MARK, Entry, InputType, InputValue, Legend, PartChecksum, Recording, Tape, log_end, name_of};
use crate::codec::{Output, Shape};
use crate::encode::{Hasher, Sink};
use crate::resume::{Bookmark, Recorder};
use crate::save::{Blob, InputEvent, ResourceItem, SavedItems, VERSION};
use crate::world::schema::{Call, Schema};
use crate::{SaveError, Saves, World};

struct TapeRecorder<S: Schema> {
    /// Not during an entry, since a replay repeats the calls that systems make; nor once the recording has ended.
    is_listening: bool,
    /// A restore has gone to a state that the tape does not lead to.
    must_restart: bool,
    tape: Tape,
    /// How many of its entries lead to the present. Those that a restore has undone stay until play goes another way,
    /// in case a later restore goes forward to them.
    standing: usize,
    /// A hash of the recording so far: at its start, and after each entry.
    histories: Vec<u64>,
    legend: Legend,
    inputs: Vec<ResourceItem<S>>,
    /// Each with how far it has been recorded.
    events: Vec<(InputEvent<S>, u64)>,
    /// As the last entry left them.
    last_inputs: Vec<Blob>,
    last_checksums: Vec<u64>,
    digester: Digester<S>,
}

impl<S: Saves> Recorder<S> for TapeRecorder<S> {
    fn is_listening(&self) -> bool {
        self.is_listening
    }

    fn set_listening(&mut self, is_listening: bool) {
        self.is_listening = is_listening;
    }

    fn recorded_call(&self) -> fn(&mut World<S>, Call<S>) {
        World::run_recorded
    }

    fn cursor(&self, log: usize) -> Option<u64> {
        let events = self.events.iter().filter(|_| self.is_listening && !self.must_restart);
        events.filter(|(event, _)| event.log == log).map(|(_, cursor)| *cursor).next()
    }

    fn bookmark(&self, stores: &S::Stores) -> Option<Bookmark> {
        (self.is_listening && !self.must_restart).then(|| Bookmark {
            entries: self.standing,
            history: self.histories[self.standing],
            checksums: self.last_checksums.clone(),
            waiting: self.events.iter().map(|(event, cursor)| (event.count)(stores, *cursor)).collect(),
        })
    }

    fn rewind(&mut self, stores: &mut S::Stores, bookmark: Option<&Bookmark>) {
        let bookmark = bookmark.filter(|it| self.histories.get(it.entries) == Some(&it.history));
        self.must_restart = bookmark.is_none();
        let Some(Bookmark { entries, checksums, waiting, .. }) = bookmark else { return };
        self.standing = *entries;
        self.last_checksums.clone_from(checksums);
        self.last_inputs.clear();
        for ((event, cursor), &waiting) in self.events.iter_mut().zip(waiting) {
            *cursor = log_end(stores, event).saturating_sub(waiting as u64);
        }
    }
}

impl<S: Schema> TapeRecorder<S> {
    fn of(recorder: &Option<Box<dyn Recorder<S>>>) -> Option<&Self> {
        <dyn Any>::downcast_ref(recorder.as_deref()?)
    }

    fn of_mut(recorder: &mut Option<Box<dyn Recorder<S>>>) -> Option<&mut Self> {
        <dyn Any>::downcast_mut(recorder.as_deref_mut()?)
    }

    /// The input events since the last entry. They are numbered after the resources.
    fn read_events(&self, stores: &S::Stores) -> Option<Vec<InputValue>> {
        let events = (self.inputs.len() as u32..).zip(&self.events);
        let sent = events.filter(|(_, (event, cursor))| (event.count)(stores, *cursor) > 0);
        sent.map(|(input, (event, cursor))| {
            Some(InputValue { input, bytes: Blob(Output::of(|out| (event.write)(stores, *cursor, out)).ok()?) })
        })
        .collect()
    }

    fn pass_events(&mut self, stores: &mut S::Stores) {
        self.events.iter_mut().for_each(|(event, cursor)| *cursor = log_end(stores, event));
    }

    /// `None` if one of them would not be serialised.
    fn read_inputs(&self, resources: &S::Resources) -> Option<Vec<Blob>> {
        self.inputs.iter().map(|input| Output::of(|out| (input.write)(resources, out)).ok().map(Blob)).collect()
    }

    fn changed_checksums(&mut self, now: Vec<u64>) -> Vec<PartChecksum> {
        let parts = (0..).zip(now.into_iter().zip(&mut self.last_checksums));
        let changed = parts.filter_map(|(part, (checksum, last))| {
            (core::mem::replace(last, checksum) != checksum).then_some(PartChecksum { part, checksum })
        });
        changed.collect()
    }
}

impl<S: Saves> World<S> {
    /// Runs the startup stages if they have not run, and records from here on: a save, then the `input` resources and
    /// events of every step, [`run_stage`](Self::run_stage) and [`reenter`](Self::reenter), and the checksums that
    /// each ends on.
    ///
    /// It replaces a recording that is under way. A load or a panic in a system ends the recording there. A restore
    /// takes it back to the snapshot, or begins it anew if it does not lead there. A later restore forward brings the
    /// undone steps back, unless play has gone another way. A `transient` input is recorded too, unless it holds a type
    /// of yours that lacks serde's traits; a replay that differs then names it.
    ///
    /// # Errors
    /// As for [`save`](Self::save).
    pub fn start_recording(&mut self) -> Result<(), SaveError> {
        self.start();
        let (save, digester, items) = (Blob(self.save_with_side()?), Digester::new(), SavedItems::<S>::new());
        let saved = items.resources.into_iter().filter(|resource| resource.is_input);
        let mut inputs = Vec::from_iter(saved.chain(items.transient_inputs));
        let types = inputs.iter_mut().map(|input| InputType {
            name: input.name.into(),
            shape: core::mem::replace(&mut input.shape, Shape::of_struct([])),
        });
        let events = items.input_events.iter();
        let types =
            types.chain(events.map(|it| InputType { name: [EVENT_MARK, it.name].concat(), shape: (it.shape)() }));
        let mut history = Hasher::new();
        history.bytes(&save.0);
        let (checksums, (names, parts)) = (digester.checksums(self), digester.parts(self));
        let mut recorder = TapeRecorder {
            is_listening: true,
            must_restart: false,
            tape: Tape { save, inputs: types.collect(), parts: names, start: Vec::new(), entries: Vec::new() },
            standing: 0,
            histories: alloc::vec![history.finish()],
            legend: Legend { tick_rate: S::INFO.tick_rate.to_bits(), parts },
            inputs,
            events: items.input_events.into_iter().map(|event| (event, 0)).collect(),
            // So the first entry has them all, which it needs for those that the save lacks.
            last_inputs: Vec::new(),
            last_checksums: checksums.iter().map(|_| 0).collect(),
            digester,
        };
        recorder.pass_events(&mut self.stores);
        recorder.tape.start = recorder.changed_checksums(checksums);
        self.extension.recorder = Some(Box::new(recorder));
        Ok(())
    }

    /// A save in which the other side's systems are disabled, so that a server's recording plays in any world.
    fn save_with_side(&mut self) -> Result<Vec<u8>, SaveError> {
        let switches = Vec::from_iter(self.systems.iter().map(|state| state.enabled));
        self.systems.iter_mut().for_each(|state| state.enabled = state.is_on());
        let save = self.save();
        self.systems.iter_mut().zip(switches).for_each(|(state, enabled)| state.enabled = enabled);
        save
    }

    /// Stops recording and returns the result, or `None` if none was started.
    pub fn finish_recording(&mut self) -> Option<Recording> {
        self.restart_if_due();
        let recorder: Box<dyn Any> = self.extension.recorder.take()?;
        let TapeRecorder::<S> { mut tape, standing, legend, .. } = *recorder.downcast().ok()?;
        tape.entries.truncate(standing);
        Some(Recording { version: VERSION, tape, legend: Some(legend), allows_changed_constants: false })
    }

    /// A restart waits for the next entry, since a snapshot may be from before the startup stages. If the world cannot be
    /// saved, the recording ends as it was before the restore.
    fn restart_if_due(&mut self) {
        if let Some(recorder) =
            TapeRecorder::of_mut(&mut self.extension.recorder).filter(|it| it.is_listening && it.must_restart)
        {
            recorder.is_listening = false;
            _ = self.start_recording();
        }
    }

    /// Makes a call as an entry of the recording.
    fn run_recorded(&mut self, call: Call<S>) {
        self.restart_if_due();
        let opened = self.open_entry(call);
        self.make_call(call);
        if let Some(history) = opened {
            self.close_entry(history);
        }
    }

    /// Returns the hash of the history up to the entry's inputs.
    fn open_entry(&mut self, call: Call<S>) -> Option<Hasher> {
        let recorder = TapeRecorder::of_mut(&mut self.extension.recorder).filter(|recorder| recorder.is_listening)?;
        recorder.is_listening = false;
        let resources =
            (0..).zip(recorder.read_inputs(&self.resources)?).map(|(input, bytes)| InputValue { input, bytes });
        let mut inputs = Vec::from_iter(resources.chain(recorder.read_events(&self.stores)?));
        let stage = name_of(call);
        let mut history = Hasher::new();
        history.number(recorder.histories[recorder.standing]);
        history.text(&stage);
        for InputValue { input, bytes } in &inputs {
            history.number((*input).into());
            history.bytes(&bytes.0);
        }
        inputs.retain(|value| recorder.last_inputs.get(value.input as usize) != Some(&value.bytes));
        let entry = Entry { stage, inputs, checksums: Vec::new(), finished: false };
        match recorder.tape.entries.get_mut(recorder.standing) {
            Some(undone) => *undone = entry,
            None => recorder.tape.entries.push(entry),
        }
        recorder.standing += 1;
        Some(history)
    }

    fn close_entry(&mut self, mut history: Hasher) -> Option<()> {
        // A system may have finished the recording, or started another.
        let recorder = TapeRecorder::of(&self.extension.recorder).filter(|recorder| !recorder.is_listening)?;
        let checksums = recorder.digester.checksums(self);
        let recorder = TapeRecorder::of_mut(&mut self.extension.recorder)?;
        checksums.iter().for_each(|&checksum| history.number(checksum));
        let (history, standing) = (history.finish(), recorder.standing);
        if recorder.histories.get(standing) != Some(&history) {
            recorder.tape.entries.truncate(standing);
            recorder.histories.truncate(standing);
            recorder.histories.push(history);
        }
        let checksums = recorder.changed_checksums(checksums);
        let entry = recorder.tape.entries.get_mut(standing.checked_sub(1)?)?;
        (entry.checksums, entry.finished) = (checksums, true);
        recorder.last_inputs = recorder.read_inputs(&self.resources)?;
        // A replay sends again what systems have sent.
        recorder.pass_events(&mut self.stores);
        recorder.is_listening = true;
        Some(())
    }
}
