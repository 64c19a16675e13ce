//! What restoring a snapshot and loading a save share: all that is not copied has to be made to fit what is.

mod unsaved;
mod watchers;

use alloc::vec::Vec;

pub(crate) use unsaved::carry_over;
pub(crate) use watchers::{Watcher, marked_entities, watchers};

use crate::schema::{Kind, Schema, StageRun};
use crate::system::{Queue, Reading, SystemState};
use crate::{Entity, World};

/// A schema with the "snapshot" or "save" feature.
pub trait Resumable: Schema {
    const TRANSIENT: &'static [Self::Component] = &[];
    const DERIVED: &'static [Self::Component] = &[];
    const TRANSIENT_RELATIONS: &'static [Self::Relation] = &[];

    fn reset_derived(_resources: &mut Self::Resources) {}
}

/// Gives a resource its default, if it has one.
pub fn reset<T>(resource: &mut T, default: Option<fn() -> T>) {
    if let Some(default) = default {
        *resource = default();
    }
}

/// Does not compile unless an unsaved component can be made anew.
pub const fn needs_default<T: Default>() {}

/// Whether what the system has yet to read is part of the simulation. Frame and load systems start afresh instead.
pub(crate) fn is_simulated<S: Schema>(system: S::System) -> bool {
    !matches!(S::INFO.system(system).run(), Some(StageRun::EarlyFrame | StageRun::Frame | StageRun::Load))
}

/// The part of a system's state that is kept, apart from its cursors.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub enabled: bool,
    pub runs: u64,
    pub turns: u64,
    pub reading: Reading,
}

impl Progress {
    pub fn of<S: Schema>(state: &SystemState<S>) -> Self {
        Self { enabled: state.enabled, runs: state.runs, turns: state.turns, reading: state.reading }
    }

    pub fn put_into<S: Schema>(self, state: &mut SystemState<S>) {
        (state.enabled, state.runs, state.turns, state.reading) = (self.enabled, self.runs, self.turns, self.reading);
    }
}

/// Where a world is in time and in its random numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    pub step: u64,
    pub backlog: core::time::Duration,
    pub seed: u64,
    pub streams: u64,
    pub started: bool,
}

impl<S: Resumable> World<S> {
    pub(crate) fn moment(&self) -> Moment {
        let (step, backlog) = (self.clock.step, self.clock.backlog);
        Moment { step, backlog, seed: self.seed, streams: self.streams, started: self.started }
    }

    /// Takes up the simulation at `moment`, once its entities, resources and systems are in place.
    ///
    /// `derived_marks` are set after the load stages: rebuilding a value is no change to the simulation.
    pub(crate) fn resume(&mut self, moment: Moment, derived_marks: Vec<(Watcher<S>, Vec<Entity>)>) {
        (self.clock.step, self.clock.backlog, self.last_frame) = (moment.step, moment.backlog, moment.step);
        (self.seed, self.streams, self.started) = (moment.seed, moment.streams, moment.started);
        self.time = self.clock.in_step();
        self.work.forget();
        self.recorder.iter_mut().for_each(|recorder| recorder.is_listening = false);
        for &system in S::System::ALL {
            let state = &mut self.systems[system.index()];
            if !state.queue.ops.is_empty() {
                state.queue = Queue::default();
            }
            state.requests.0.clear();
            if S::INFO.system(system).run() == Some(StageRun::Load) {
                // Its random numbers must not depend on how often the world has been restored.
                state.runs = 0;
            }
            if !is_simulated::<S>(system) {
                self.skip_to_end(system);
            }
        }
        S::reset_derived(&mut self.resources);
        self.remember_step();
        self.run_stages(StageRun::Load);
        self.remember_step();
        for (watcher, entities) in derived_marks {
            watcher.mark_only(&self.structure, &mut self.stores, entities);
        }
    }
}
