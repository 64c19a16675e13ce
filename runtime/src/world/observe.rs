//! Calling observers.

use alloc::vec::Vec;

use super::World;
use crate::schema::{Kind, Schema, Trigger};
use crate::structure::Location;
use crate::system::{Observed, Op, Request};
use crate::{Entity, Holder, Reason};

impl<S: Schema> World<S> {
    #[inline(always)]
    pub(super) fn has_observers(trigger: Trigger) -> bool {
        !S::INFO.observers.is_empty() && S::INFO.observers.iter().any(|(on, _)| *on == trigger)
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
            self.notify(observers, entity, at, reason, &mut Holder::new());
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
            self.notify(before, entity, at, reason, &mut Holder::new());
        }
    }

    pub(super) fn notify(
        &mut self,
        mut observers: Vec<S::System>,
        entity: Entity,
        at: Location,
        reason: Reason,
        remains: &mut Holder<S>,
    ) {
        for observer in observers.drain(..) {
            let waiting = self.systems[observer.index()].queue.ops.len();
            S::run_observer(self, observer, Observed { entity, reason, at, remains });
            let state = &mut self.systems[observer.index()];
            state.queue.ops.extend(state.requests.0.drain(..).map(|request| match request {
                Request::Despawn(entity) => Op::Despawn(entity),
                Request::Move(entity, partition, state) => Op::Move(entity, partition, state),
            }));
            if state.queue.ops.len() > waiting {
                self.work.pending.push_back((observer, state.queue.ops.len() - waiting));
            }
        }
        if observers.capacity() > 0 {
            self.work.observers = observers;
        }
    }
}
