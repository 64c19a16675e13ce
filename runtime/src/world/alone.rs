//! Running one system by itself, for a test.

use alloc::vec::Vec;

use super::World;
use super::schema::{Event, Schema};
use crate::Kind;
use crate::system::Reading;

/// What a system did when it [ran alone](World::run_alone).
pub struct Ran<'a, S: Schema> {
    stores: &'a mut S::Stores,
    /// Where each log ended beforehand.
    ends: Vec<u64>,
}

impl<S: Schema> Ran<'_, S> {
    /// The events of one type that it sent, and then the observers that it set off, whether anything receives them
    /// or not.
    pub fn sent<E: Event<S>>(&mut self) -> &[E] {
        E::LOG(self.stores).unread(self.ends[E::POSITION])
    }
}

impl<S: Schema> World<S> {
    /// Runs one system now and applies its commands, whatever its `every` and `run_if` and even if it is disabled. No
    /// other system runs, not even those of startup stages, and no time passes.
    ///
    /// The system's `changed` and `added` still select the entities that it visits.
    ///
    /// # Panics
    /// If it is an observer.
    #[track_caller]
    pub fn run_alone(&mut self, system: S::System) -> Ran<'_, S> {
        let Some(stage) = S::INFO.system(system).stage else {
            panic!("`{}` is an observer, which runs only when something happens to an entity", system.name());
        };
        let ends = (0..S::INFO.logs.len()).map(|log| S::log(&mut self.stores, log).map_or(0, |log| log.end)).collect();
        for position in S::INFO.stages[stage.index()].systems.clone() {
            let state = &mut self.systems[position];
            state.overridden = Some(core::mem::replace(&mut state.enabled, position == system.index()));
        }
        let recover = |world: &mut Self| {
            world.end_overrides();
            world.abandon_work();
        };
        self.on_panic(recover, |world| {
            S::run_stage(world, stage);
            world.flush(stage);
        });
        self.end_overrides();
        Ran { stores: &mut self.stores, ends }
    }

    pub(crate) fn end_overrides(&mut self) {
        for state in &mut self.systems {
            state.enabled = state.overridden.take().unwrap_or(state.enabled);
            if !state.is_on() {
                state.reading = Reading::Closed;
            }
        }
    }
}
