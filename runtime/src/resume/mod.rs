//! What restoring a snapshot and loading a save share: all that is not copied has to be made to fit what is.

mod lineage;
mod recorder;
mod turnover;
mod unsaved;
mod watchers;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(crate) use lineage::Lineage;
pub(crate) use recorder::{Bookmark, Recorder};
pub(crate) use turnover::turnover;
pub(crate) use unsaved::{carry_over, reset_resources};
pub(crate) use watchers::{Watcher, marked_entities, watchers};

use crate::items::{Items, Role};
use crate::structure::{Allocator, Structure};
use crate::system::Reading;
use crate::world::SystemOf;
use crate::world::schema::{Hook, HookPoint, Schema, StageRun, Subject};
use crate::{Entity, Kind, World};

/// A schema with the "snapshot" or "save" feature.
pub trait Resumable: Items + Schema<Extension = Persistence<Self>> {
    /// Its `transient` components.
    const TRANSIENT: &'static [Self::Component] = &[];
    /// Its `derived` components.
    const DERIVED: &'static [Self::Component] = &[];
    /// Its `transient` relations.
    const TRANSIENT_RELATIONS: &'static [Self::Relation] = &[];
    /// Whether some system has `restored = true`.
    const LISTS_RESTORED: bool = false;

    /// If some system has, adds the entities in the logs of removals.
    fn unread_removals(_stores: &Self::Stores, _entities: &mut Vec<Entity>) {}
}

/// What a world of such a schema keeps besides its core.
pub struct Persistence<S: Schema> {
    pub(crate) recorder: Option<Box<dyn Recorder<S>>>,
    pub(crate) lineage: Lineage,
}

impl<S: Schema> Default for Persistence<S> {
    fn default() -> Self {
        Self { recorder: None, lineage: Lineage::default() }
    }
}

impl<S: Resumable> Hook<S> for Persistence<S> {
    #[inline(always)]
    fn reach(world: &mut World<S>, point: &HookPoint<S>) -> bool {
        let (&HookPoint::Call(call), Some(recorder)) = (point, &world.extension.recorder) else { return true };
        let is_recorded = recorder.is_listening();
        if is_recorded {
            recorder.recorded_call()(world, call);
        }
        !is_recorded
    }

    #[inline]
    fn cursor(&self, log: usize) -> Option<u64> {
        self.recorder.as_ref()?.cursor(log)
    }

    #[inline]
    fn era_of(&self, entity: Entity) -> u32 {
        self.lineage.era_of(entity)
    }
}

/// Does not compile unless an unsaved component can be made anew.
pub const fn needs_default<T: Default>() {}

/// The part of a system's state that is kept. Each field is that of `SystemState`.
#[derive(Clone)]
pub(crate) struct Progress {
    pub enabled: bool,
    pub runs: u64,
    pub stage_runs: u64,
    pub turns_sat_out: u64,
    pub seen_checksums: Box<[u64]>,
    pub reading: Reading,
    pub cursors: Box<[u64]>,
    pub stale: Box<[u64]>,
    pub rounds_behind: u64,
}

impl Progress {
    pub fn of<S: Schema>(state: &SystemOf<S>) -> Self {
        Self {
            enabled: state.enabled,
            runs: state.streams.runs,
            stage_runs: state.stage_runs,
            turns_sat_out: state.turns_sat_out,
            seen_checksums: state.seen_checksums.clone(),
            reading: state.reading,
            cursors: state.cursors.clone(),
            stale: state.stale.clone(),
            rounds_behind: state.rounds_behind,
        }
    }

    /// As [`of`](Self::of) the same system, without allocating.
    pub fn take_from<S: Schema>(&mut self, state: &SystemOf<S>) {
        self.enabled = state.enabled;
        self.runs = state.streams.runs;
        self.stage_runs = state.stage_runs;
        self.turns_sat_out = state.turns_sat_out;
        self.seen_checksums.copy_from_slice(&state.seen_checksums);
        self.reading = state.reading;
        self.cursors.copy_from_slice(&state.cursors);
        self.stale.copy_from_slice(&state.stale);
        self.rounds_behind = state.rounds_behind;
    }

    pub fn put_into<S: Schema>(&self, state: &mut SystemOf<S>) {
        state.enabled = self.enabled;
        state.streams.runs = self.runs;
        state.stage_runs = self.stage_runs;
        state.turns_sat_out = self.turns_sat_out;
        state.seen_checksums.copy_from_slice(&self.seen_checksums);
        state.reading = self.reading;
        state.cursors.copy_from_slice(&self.cursors);
        state.stale.copy_from_slice(&self.stale);
        state.rounds_behind = self.rounds_behind;
    }
}

/// Where a world is in time and in its random numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    pub step: u64,
    pub calls: u64,
    pub backlog: core::time::Duration,
    pub seed: u64,
    pub streams: u64,
    pub started: bool,
}

impl<S: Resumable> World<S> {
    pub(crate) fn moment(&self) -> Moment {
        let (step, backlog) = (self.clock.step, self.clock.backlog);
        Moment { step, calls: self.clock.calls, backlog, seed: self.seed, streams: self.streams, started: self.started }
    }

    /// Runs `replace`, which overwrites the entities and stops any recording. A `Clone`, `Default` or `Drop` that panics
    /// in it may leave the columns out of step with the tables, so the world is then emptied.
    pub(crate) fn replace_entities<T>(&mut self, replace: impl FnOnce(&mut Self) -> T) -> T {
        self.extension.recorder.iter_mut().for_each(|recorder| recorder.set_listening(false));
        self.collect_outgoing(None);
        S::touched(&mut self.stores).into_iter().for_each(|touched| touched.is_complete = false);
        self.on_panic(Self::reset_entities, |world| {
            let result = replace(world);
            // An index holds copies of keys, so this too calls the game's `Drop`.
            for &component in S::Component::ALL {
                Subject::<S>::Component(component).marks(&mut world.stores).drop_indexes();
            }
            result
        })
    }

    #[cold]
    fn reset_entities(&mut self) {
        (self.structure, self.allocator) = (Structure::empty::<S>(), Allocator::default());
        self.extension.lineage.start_era();
        for system in &mut self.systems {
            system.cursors.fill(0);
            system.seen_checksums.fill(0);
        }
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
        self.clock.calls = moment.calls;
        self.turns.awaits_replay = false;
        for &system in S::System::ALL {
            if S::INFO.system(system).run() == Some(StageRun::Load) {
                // Its random numbers must not depend on how often the world has been restored.
                self.systems[system.index()].streams.runs = 0;
            }
            // The world that was saved may have been of another side.
            let (state, run) = (&self.systems[system.index()], S::INFO.system(system).run());
            let may_be_done = state.is_on() && matches!(run, Some(StageRun::Startup | StageRun::Load));
            if S::HAS_FEED && !may_be_done && state.is_on() == (state.reading == Reading::Closed) {
                self.restart_reading(system);
            }
            if !S::INFO.system(system).is_simulated() {
                let state = &mut self.systems[system.index()];
                state.seen_checksums.fill(0);
                state.turns_sat_out = 0;
                self.skip_to_end(system);
            }
        }
        self.remember_step();
        reset_resources::<S>(&mut self.resources, Role::Derived);
        self.run_stages(StageRun::Load);
        self.remember_step();
        for (watcher, entities) in derived_marks {
            watcher.mark_only(&self.structure, &mut self.stores, entities);
        }
    }
}
