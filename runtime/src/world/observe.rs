//! Calling observers.

use alloc::vec::Vec;

use super::World;
use super::schema::{Schema, Trigger};
use crate::structure::Location;
use crate::system::Request;
use crate::{Entity, Kind, Reason};

/// What an observer is called for.
#[derive(Clone, Copy)]
pub struct Observed {
    /// The entity.
    pub entity: Entity,
    /// What happened to it.
    pub reason: Reason,
    /// Where it is or, if it is dead, was.
    pub at: Location,
}

impl<S: Schema> World<S> {
    #[inline(always)]
    pub(super) fn has_observers(trigger: Trigger) -> bool {
        (const { !S::INFO.observers.is_empty() }) && S::INFO.observers.iter().any(|(on, _)| *on == trigger)
    }

    #[inline(always)]
    fn matching(&self, trigger: Trigger, at: Location) -> impl Iterator<Item = S::System> {
        let observers = S::INFO.observers.iter().filter(move |(on, _)| *on == trigger).map(|(_, observer)| *observer);
        observers.filter(move |&observer| S::observes(observer, &self.structure, at))
    }

    #[inline(always)]
    pub(super) fn is_observed(&self, trigger: Trigger, at: Location) -> bool {
        Self::has_observers(trigger) && self.matching(trigger, at).next().is_some()
    }

    /// The observers that match the entity as it is now. The list goes back through [`notify`](Self::notify).
    #[inline(always)]
    pub(super) fn observers_of(&mut self, trigger: Trigger, at: Location) -> Vec<S::System> {
        if !Self::has_observers(trigger) {
            return Vec::new();
        }
        let mut observers = core::mem::take(&mut self.work.observers);
        observers.extend(self.matching(trigger, at));
        observers
    }

    #[inline(always)]
    pub(super) fn announce(&mut self, entity: Entity, at: Location, reason: Reason) {
        if self.is_observed(Trigger::Spawn, at) {
            let observers = self.observers_of(Trigger::Spawn, at);
            self.notify(observers, entity, at, reason);
        }
    }

    /// Tells the move observers that match the entity now and are not among those that did `before`.
    #[inline(always)]
    pub(super) fn announce_move(&mut self, mut before: Vec<S::System>, entity: Entity, at: Location, reason: Reason) {
        if Self::has_observers(Trigger::Move) {
            let matched = before.len();
            for observer in self.matching(Trigger::Move, at) {
                if !before[..matched].contains(&observer) {
                    before.push(observer);
                }
            }
            before.drain(..matched);
            self.notify(before, entity, at, reason);
        }
    }

    pub(super) fn notify(&mut self, mut observers: Vec<S::System>, entity: Entity, at: Location, reason: Reason) {
        for observer in observers.drain(..) {
            let waiting = self.systems[observer.index()].queue.len();
            S::run_observer(self, observer, Observed { entity, reason, at });
            let state = &mut self.systems[observer.index()];
            while let Some(request) = state.requests.0.pop_front() {
                state.queue.push(move |world, skipped| match request {
                    Request::Despawn(entity) => skipped.note(world.apply_despawn(entity)),
                    Request::SkipBlending(entity) => skipped.note(world.skip_blending(entity)),
                    Request::Move(entity, partition, state) => skipped.note(world.apply_move(entity, partition, state)),
                });
            }
            if state.queue.len() > waiting {
                self.work.pending.push_back((observer, state.queue.len() - waiting));
            }
        }
        if observers.capacity() > 0 {
            self.work.observers = observers;
        }
    }
}
