//! What restoring a snapshot and loading a save share: all that is not copied has to be made to fit what is.

mod lineage;
mod turnover;
mod unsaved;
mod watchers;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(crate) use lineage::Lineage;
pub(crate) use turnover::turnover;
pub(crate) use unsaved::carry_over;
pub(crate) use watchers::{Watcher, marked_entities, watchers};

use crate::structure::{Allocator, Structure};
use crate::system::Reading;
use crate::world::SystemOf;
use crate::world::schema::{Extension, Notice, Schema, StageRun, Subject};
use crate::{Entity, Kind, World};

/// A schema with the "snapshot" or "save" feature.
pub trait Resumable: Schema<Extension = Persistence<Self>> {
    /// Its `transient` components.
    const TRANSIENT: &'static [Self::Component] = &[];
    /// Its `derived` components.
    const DERIVED: &'static [Self::Component] = &[];
    /// Its `transient` relations.
    const TRANSIENT_RELATIONS: &'static [Self::Relation] = &[];
    /// Whether some system has `restored = true`.
    const LISTS_RESTORED: bool = false;

    /// If so, adds the entities in the logs of removals.
    fn unread_removals(_stores: &Self::Stores, _entities: &mut Vec<Entity>) {}

    /// Gives the `derived` resources their defaults.
    fn reset_derived(_resources: &mut Self::Resources) {}
}

/// What a world of such a schema keeps besides its core.
pub struct Persistence<S: Schema> {
    pub(crate) recorder: Option<Box<super::replay::Recorder<S>>>,
    pub(crate) lineage: Lineage,
}

impl<S: Schema> Default for Persistence<S> {
    fn default() -> Self {
        Self { recorder: None, lineage: Lineage::default() }
    }
}

impl<S: Resumable> Extension<S> for Persistence<S> {
    #[inline(always)]
    fn intercept(world: &mut World<S>, stage: Option<S::Stage>) -> bool {
        let is_recording = matches!(&world.extension.recorder, Some(recorder) if recorder.is_listening);
        if is_recording {
            world.run_recorded(stage);
        }
        is_recording
    }

    #[inline]
    fn cursor(&self, log: usize) -> Option<u64> {
        self.recorder.as_ref()?.cursor(log)
    }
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
    pub stage_runs: u64,
    pub reading: Reading,
}

impl Progress {
    pub fn of<S: Schema>(state: &SystemOf<S>) -> Self {
        Self { enabled: state.enabled, runs: state.streams.runs, stage_runs: state.stage_runs, reading: state.reading }
    }

    pub fn put_into<S: Schema>(self, state: &mut SystemOf<S>) {
        (state.enabled, state.streams.runs, state.stage_runs, state.reading) =
            (self.enabled, self.runs, self.stage_runs, self.reading);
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

    /// Runs `replace`, which overwrites the entities and stops any recording. A `Clone`, `Default` or `Drop` that panics
    /// in it may leave the columns out of step with the tables, so the world is then emptied.
    pub(crate) fn replace_entities<T>(&mut self, replace: impl FnOnce(&mut Self) -> T) -> T {
        self.extension.recorder.iter_mut().for_each(|recorder| recorder.is_listening = false);
        self.collect_outgoing(None);
        let result = self.on_panic(Self::reset_entities, replace);
        S::Component::ALL.iter().for_each(|&it| Subject::<S>::Component(it).marks(&mut self.stores).drop_indexes());
        result
    }

    #[cold]
    fn reset_entities(&mut self) {
        (self.structure, self.allocator) = (Structure::empty::<S>(), Allocator::default());
        self.extension.lineage.start_era();
        self.systems.iter_mut().for_each(|system| system.cursors.fill(0));
        drop(core::mem::take(&mut self.stores));
    }

    /// Brings back each cursor that is beyond the end of its log.
    pub(crate) fn clamp_cursors(&mut self) {
        for (position, info) in S::INFO.logs.iter().enumerate() {
            let Some(log) = S::log(&mut self.stores, position) else { continue };
            for &(system, cursor) in info.readers {
                let cursor = &mut self.systems[system.index()].cursors[cursor];
                *cursor = (*cursor).min(log.end);
            }
        }
    }

    /// Takes up the simulation at `moment`, once its entities, resources and systems are in place.
    ///
    /// `derived_marks` are set after the load stages: rebuilding a value is no change to the simulation.
    pub(crate) fn resume(&mut self, moment: Moment, derived_marks: Vec<(Watcher<S>, Vec<Entity>)>) {
        (self.clock.step, self.clock.backlog, self.last_frame) = (moment.step, moment.backlog, moment.step);
        (self.seed, self.streams, self.started) = (moment.seed, moment.streams, moment.started);
        self.time = self.clock.in_step();
        S::tell_outboxes(&mut self.stores, Notice::Resumed { step: moment.step });
        for &system in S::System::ALL {
            if S::INFO.system(system).run() == Some(StageRun::Load) {
                // Its random numbers must not depend on how often the world has been restored.
                self.systems[system.index()].streams.runs = 0;
            }
            if !is_simulated::<S>(system) {
                self.systems[system.index()].cursors.fill(0);
                self.skip_to_end(system);
            }
        }
        self.remember_step();
        S::reset_derived(&mut self.resources);
        self.run_stages(StageRun::Load);
        self.remember_step();
        for (watcher, entities) in derived_marks {
            watcher.mark_only(&self.structure, &mut self.stores, entities);
        }
    }
}
