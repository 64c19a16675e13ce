//! Calling observers.

use alloc::vec::Vec;

use super::schema::{Schema, Subject, Trigger};
use super::states::Move;
use super::{World, touch};
use crate::storage::Touch;
use crate::structure::Location;
use crate::system::{Partitions, Request};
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
    const WATCHES_STATES: bool =
        any_const!(S::INFO.systems, |info| any_const!(info.watches, |watch| matches!(watch.0, Subject::Partition(_))));

    /// Whether anything must hear when an entity comes into a state of the partition, or leaves one.
    #[inline(always)]
    pub(super) fn is_watched(partition: S::Partition) -> bool {
        (const { !S::Partition::WATCHED.is_empty() }) && S::Partition::WATCHED[partition.index()]
    }

    #[inline(always)]
    pub(super) fn has_observers(trigger: Trigger) -> bool {
        (const { !S::INFO.observers.is_empty() }) && S::INFO.observers.iter().any(|(on, _)| *on == trigger)
    }

    /// The observers that are `due` and match the entity, in order.
    #[inline(always)]
    fn matching(&self, at: Location, due: impl Fn(Trigger, S::System) -> bool) -> impl Iterator<Item = S::System> {
        let observers = S::INFO.observers.iter().filter(move |&&(on, observer)| due(on, observer));
        observers.map(|(_, observer)| *observer).filter(move |&observer| S::observes(observer, &self.structure, at))
    }

    #[inline(always)]
    pub(super) fn is_observed(&self, trigger: Trigger, at: Location) -> bool {
        Self::has_observers(trigger) && self.matching(at, |on, _| on == trigger).next().is_some()
    }

    /// The observers that match the entity as it is now. The list goes back through [`notify`](Self::notify).
    #[inline(always)]
    pub(super) fn observers_of(&mut self, trigger: Trigger, at: Location) -> Vec<S::System> {
        if Self::has_observers(trigger) { self.listed(at, |on, _| on == trigger) } else { Vec::new() }
    }

    #[inline(always)]
    fn listed(&mut self, at: Location, due: impl Fn(Trigger, S::System) -> bool) -> Vec<S::System> {
        let mut observers = core::mem::take(&mut self.work.observers);
        observers.extend(self.matching(at, due));
        observers
    }

    /// Tells of a new entity.
    #[inline(always)]
    pub(super) fn announce(&mut self, entity: Entity, at: Location, reason: Reason) {
        touch::<S>(&mut self.stores, at.index, Touch::Shape);
        self.mark_states(at, true, |_| true);
        if self.is_observed(Trigger::Spawn, at) || self.is_observed(Trigger::Enter, at) {
            let observers = self.listed(at, |on, _| matches!(on, Trigger::Spawn | Trigger::Enter));
            self.notify(observers, entity, at, reason);
        }
    }

    /// Tells of an entity that is about to leave its state in each partition that it `leaves`.
    #[inline(always)]
    pub(super) fn leave_states(
        &mut self,
        entity: Entity,
        at: Location,
        reason: Reason,
        leaves: impl Fn(S::Partition) -> bool,
    ) {
        if self.is_observed(Trigger::Exit, at) {
            let observers = self.listed(at, |on, observer| on == Trigger::Exit && concerns::<S>(observer, &leaves));
            self.notify(observers, entity, at, reason);
        }
        self.mark_states(at, false, leaves);
    }

    /// Tells the move observers that match the entity now and are not among those that did `before`, and all that
    /// follow the partitions in which it has `entered` a state.
    #[inline(always)]
    pub(super) fn announce_move(
        &mut self,
        mut before: Vec<S::System>,
        entity: Entity,
        at: Location,
        reason: Reason,
        entered: impl Fn(S::Partition) -> bool,
    ) {
        self.mark_states(at, true, &entered);
        if Self::has_observers(Trigger::Move) || Self::has_observers(Trigger::Enter) {
            if !Self::has_observers(Trigger::Move) {
                before = core::mem::take(&mut self.work.observers);
            }
            let matched = before.len();
            let due = |on, observer| on == Trigger::Move || on == Trigger::Enter && concerns::<S>(observer, &entered);
            for observer in self.matching(at, due) {
                if !before[..matched].contains(&observer) {
                    before.push(observer);
                }
            }
            before.drain(..matched);
            self.notify(before, entity, at, reason);
        }
    }

    #[inline(always)]
    fn mark_states(&mut self, at: Location, is_marked: bool, among: impl Fn(S::Partition) -> bool) {
        if const { Self::WATCHES_STATES } {
            for &(partition, _) in S::INFO.owner_of(at.table).partitions.iter().filter(|(it, _)| among(*it)) {
                if let Some(marks) = S::state_marks_mut(&mut self.stores, partition) {
                    marks.put_key(at.index, is_marked);
                }
            }
        }
    }

    pub(super) fn notify(&mut self, mut observers: Vec<S::System>, entity: Entity, at: Location, reason: Reason) {
        for observer in observers.drain(..) {
            let waiting = self.systems[observer.index()].queue.len();
            S::run_observer(self, observer, Observed { entity, reason, at });
            let state = &mut self.systems[observer.index()];
            while let Some(request) = state.requests.pop() {
                match request {
                    Request::Despawn(entity) => {
                        state.queue.push(move |world, skipped| skipped.note(world.apply_despawn(entity)))
                    }
                    Request::SkipBlending(entity) => {
                        state.queue.push(move |world, skipped| skipped.note(world.skip_blending(entity)))
                    }
                    Request::Move(entity, partition, to, carried, position) => {
                        let values = state.requests.take_values(partition, carried, position);
                        state.queue.push(move |world, skipped| {
                            skipped.note(world.apply_move(entity, Move::requested(partition, to, values)));
                        });
                    }
                }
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

/// Whether an enter or exit observer is for a state in one of the partitions that change.
#[inline(always)]
fn concerns<S: Schema>(observer: S::System, changes: impl Fn(S::Partition) -> bool) -> bool {
    S::INFO.system(observer).partitions.iter().copied().any(changes)
}
