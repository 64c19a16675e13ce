//! Making a recording.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::digest::Digester;
use super::{Entry, InputType, InputValue, Legend, PartChecksum, Recording, Tape};
use crate::Kind;
use crate::persist::codec::{Output, Shape};
use crate::persist::resume::Resumable;
use crate::persist::save::{Blob, Items, ResourceItem};
use crate::world::schema::Schema;
use crate::{SaveError, Saves, World};

pub(crate) struct Recorder<S: Schema> {
    /// Not during an entry, since a replay repeats the calls that systems make; nor once the recording has ended.
    pub is_listening: bool,
    tape: Tape,
    legend: Legend,
    inputs: Vec<ResourceItem<S>>,
    /// As the last entry left them.
    last_inputs: Vec<Blob>,
    last_checksums: Vec<u64>,
    digester: Digester<S>,
    /// A step knows only that `S` is a schema.
    checksums: fn(&Digester<S>, &World<S>) -> Vec<u64>,
}

impl<S: Schema> Recorder<S> {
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
    /// Runs the startup stages if they have not run, and records from here on: a save, then the `input` resources of
    /// every step and [`run_stage`](Self::run_stage), and the checksums that each ends on.
    ///
    /// It replaces a recording that is under way. A restore, a load or a panic in a system ends the recording there.
    ///
    /// # Errors
    /// As for [`save`](Self::save).
    pub fn start_recording(&mut self) -> Result<(), SaveError> {
        self.start();
        let (save, digester, items) = (Blob(self.save()?), Digester::new(), Items::<S>::new());
        let saved = items.resources.into_iter().filter(|resource| resource.is_input);
        let mut inputs = Vec::from_iter(saved.chain(items.transient_inputs));
        let types = inputs.iter_mut().map(|input| InputType {
            name: input.name.into(),
            shape: core::mem::replace(&mut input.shape, Shape::of_struct([])),
        });
        let (checksums, (names, parts)) = (digester.checksums(self), digester.parts(self));
        let mut recorder = Recorder {
            is_listening: true,
            tape: Tape { save, inputs: types.collect(), parts: names, start: Vec::new(), entries: Vec::new() },
            legend: Legend { tick_rate: S::INFO.tick_rate.to_bits(), parts },
            inputs,
            // So the first entry has them all, which it needs for those that the save lacks.
            last_inputs: Vec::new(),
            last_checksums: checksums.iter().map(|_| 0).collect(),
            digester,
            checksums: Digester::checksums,
        };
        recorder.tape.start = recorder.changed_checksums(checksums);
        self.extension.recorder = Some(Box::new(recorder));
        Ok(())
    }

    /// Stops recording and returns the result, or `None` if none was started.
    pub fn finish_recording(&mut self) -> Option<Recording> {
        let Recorder { tape, legend, .. } = *self.extension.recorder.take()?;
        Some(Recording { tape, legend: Some(legend) })
    }
}

impl<S: Resumable> World<S> {
    /// Runs a stage, or else a step, as an entry of the recording.
    #[cold]
    #[inline(never)]
    pub(crate) fn run_recorded(&mut self, stage: Option<S::Stage>) {
        let is_open = self.open_entry(stage).is_some();
        match stage {
            Some(stage) => self.run_stage(stage),
            None => self.tick(),
        }
        if is_open {
            self.close_entry();
        }
    }

    fn open_entry(&mut self, stage: Option<S::Stage>) -> Option<()> {
        let recorder = self.extension.recorder.as_mut()?;
        recorder.is_listening = false;
        let inputs = (0..).zip(recorder.read_inputs(&self.resources)?);
        let changed = inputs.filter(|(input, bytes)| recorder.last_inputs.get(*input as usize) != Some(bytes));
        let inputs = changed.map(|(input, bytes)| InputValue { input, bytes }).collect();
        let stage = stage.map_or("", Kind::name).into();
        recorder.tape.entries.push(Entry { stage, inputs, checksums: Vec::new(), finished: false });
        Some(())
    }

    fn close_entry(&mut self) -> Option<()> {
        // A system may have finished the recording, or started another.
        let recorder = self.extension.recorder.as_ref().filter(|recorder| !recorder.is_listening)?;
        let checksums = (recorder.checksums)(&recorder.digester, self);
        let recorder = self.extension.recorder.as_mut()?;
        let checksums = recorder.changed_checksums(checksums);
        let entry = recorder.tape.entries.last_mut()?;
        (entry.checksums, entry.finished) = (checksums, true);
        recorder.last_inputs = recorder.read_inputs(&self.resources)?;
        recorder.is_listening = true;
        Some(())
    }
}
