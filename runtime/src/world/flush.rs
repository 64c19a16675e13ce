//! Applying commands.

use alloc::vec::Vec;

use super::World;
use super::components::Exchange;
use super::relations::Retarget;
use super::states::Mover;
use crate::schema::{Bundle, BundleOp, Kind, PayloadOp, Relation, RelationOp, Schema, StageRun};
use crate::structure::TableId;
use crate::system::{Op, Queue, Request, Skipped};
use crate::{Entity, Error, Reason, Site};

/// Observers are taken to be feeding each other for ever once they have responded this often in one flush, or made this
/// many commands. Both limits rise by `CHAIN_PER_ITEM` for each entity and command that there was when they began.
const CHAIN_RESPONSES: usize = 1 << 21;
const CHAIN_COMMANDS: usize = 1 << 24;
const CHAIN_PER_ITEM: usize = 16;

impl<S: Schema> World<S> {
    /// The commands of one system that could not apply.
    pub fn skipped(&self, system: S::System) -> Skipped {
        self.systems[system.index()].skipped
    }

    /// Applies the commands of a stage's systems, and then those of the observers that they set off.
    #[doc(hidden)]
    #[inline(always)]
    pub fn flush(&mut self, stage: S::Stage) {
        let systems = &S::INFO.stages[stage.index()].systems;
        let mut position = systems.start;
        while position < systems.end {
            let state = &self.systems[position];
            if !state.queue.ops.is_empty() || !state.requests.0.is_empty() {
                self.apply_all(S::System::ALL[position]);
            }
            position += 1;
        }
        self.settle();
        // A restored world must keep the row order that it was copied with.
        if !S::INFO.relations.is_empty() && S::INFO.stages[stage.index()].run != StageRun::Load {
            self.regroup();
        }
    }

    #[inline(never)]
    fn apply_all(&mut self, system: S::System) {
        self.apply_commands(system, usize::MAX);
        loop {
            let mut mover = Mover::new(self);
            let despawn = loop {
                match mover.world.systems[system.index()].requests.0.pop_front() {
                    Some(Request::Move(entity, partition, state)) => {
                        let result = mover.move_to(entity, partition, state);
                        mover.world.count_skipped(system, result);
                    }
                    Some(Request::Despawn(entity)) => break entity,
                    None => return,
                }
            };
            drop(mover);
            let result = self.apply_despawn(despawn);
            self.count_skipped(system, result);
        }
    }

    /// Applies the commands of observers until there are none.
    #[inline(always)]
    pub(crate) fn settle(&mut self) {
        if !S::INFO.observers.is_empty() && !self.work.pending.is_empty() {
            self.run_chain();
        }
    }

    #[inline(never)]
    fn run_chain(&mut self) {
        let allowance = (self.len() + self.observer_backlog()).saturating_mul(CHAIN_PER_ITEM);
        let (mut responses, mut applied) = (0, 0);
        while let Some((observer, count)) = self.work.pending.pop_front().or_else(|| self.left_by_a_panic()) {
            if responses > CHAIN_RESPONSES.saturating_add(allowance)
                || applied + self.observer_backlog() > CHAIN_COMMANDS.saturating_add(allowance)
            {
                self.work.pending.clear();
                Self::observers().for_each(|observer| self.systems[observer.index()].queue = Queue::default());
                panic!(
                    "observer `{}` is in an endless chain: observers have set each other off {responses} times in one flush",
                    observer.name()
                );
            }
            self.apply_commands(observer, count);
            (responses, applied) = (responses + 1, applied + count);
        }
    }

    fn observers() -> impl Iterator<Item = S::System> {
        S::INFO.observers.iter().map(|(_, observer)| *observer)
    }

    fn observer_backlog(&self) -> usize {
        Self::observers().map(|observer| self.systems[observer.index()].queue.ops.len()).sum()
    }

    /// An observer's commands that are not listed as pending, which would hold up all its later ones.
    fn left_by_a_panic(&self) -> Option<(S::System, usize)> {
        let mut waiting = Self::observers().map(|observer| (observer, self.systems[observer.index()].queue.ops.len()));
        waiting.find(|(_, count)| *count > 0)
    }

    fn apply_commands(&mut self, system: S::System, count: usize) {
        if cfg!(debug_assertions) {
            self.work.site = Some(Site::System(system.name()));
        }
        for _ in 0..count {
            let Some(op) = self.systems[system.index()].queue.ops.pop_front() else { break };
            let result = self.apply(system, op).unwrap_or(Ok(()));
            self.count_skipped(system, result);
        }
    }

    #[inline(always)]
    fn count_skipped(&mut self, system: S::System, result: Result<(), Error>) {
        if let Err(error) = result {
            let skipped = &mut self.systems[system.index()].skipped;
            *skipped = Skipped { count: skipped.count + 1, last: Some(error) };
        }
    }

    /// `None` if there was nothing to do.
    #[inline(always)]
    fn apply(&mut self, system: S::System, op: Op<S>) -> Option<Result<(), Error>> {
        let queue = &mut self.systems[system.index()].queue;
        Some(match op {
            Op::Place(entity, table) => S::with_bundle(queue.bundles.pop_front()?, Place(self, entity, table)),
            Op::StartFlag(entity, partition, state) => {
                self.structure.set_flag(self.structure.locate(entity)?, partition.index(), state);
                Ok(())
            }
            Op::Announce(entity) => {
                self.announce(entity, self.structure.locate(entity)?, Reason::Spawned);
                Ok(())
            }
            Op::Add(entity, archetype, reason) => {
                let holder = queue.holders.pop_front()?;
                self.apply_add(entity, holder, archetype, reason);
                Ok(())
            }
            Op::Despawn(entity) => self.apply_despawn(entity),
            Op::Insert(entity) => {
                let value = queue.values.pop_front()?;
                self.insert_value(entity, value)
            }
            Op::Remove(entity, component) => self.remove_value(entity, component).map(drop),
            Op::Exchange(entity, old) => {
                S::with_value(queue.values.pop_front()?, Exchange { world: self, entity, old })
            }
            Op::Move(entity, partition, state) => self.apply_move(entity, partition, state),
            Op::Convert(entity, archetype) => self.apply_convert(entity, archetype, Vec::new()),
            Op::ConvertWith(entity) => S::with_bundle(queue.bundles.pop_front()?, ConvertWith(self, entity)),
            Op::Link(source, target) => S::with_payload(queue.payloads.pop_front()?, Link(self, source, target)),
            Op::Retarget(source, target, relation) => {
                S::with_relation(relation, Retarget { world: self, source, target })
            }
            Op::Unlink(source, target, relation) => S::with_relation(relation, Unlink(self, source, target)),
        })
    }
}

struct Place<'a, S: Schema>(&'a mut World<S>, Entity, TableId);

impl<S: Schema> BundleOp<S> for Place<'_, S> {
    type Output = Result<(), Error>;

    #[inline]
    fn apply<A: Bundle<Schema = S>>(self, bundle: A) -> Self::Output {
        self.0.place_row(self.1, A::KIND, self.2);
        bundle.push(&mut self.0.stores, self.2);
        Ok(())
    }
}

struct ConvertWith<'a, S: Schema>(&'a mut World<S>, Entity);

impl<S: Schema> BundleOp<S> for ConvertWith<'_, S> {
    type Output = Result<(), Error>;

    fn apply<A: Bundle<Schema = S>>(self, bundle: A) -> Self::Output {
        let mut values = Vec::new();
        bundle.unpack(&mut values);
        self.0.apply_convert(self.1, A::KIND, values)
    }
}

struct Link<'a, S: Schema>(&'a mut World<S>, Entity, Entity);

impl<S: Schema> PayloadOp<S> for Link<'_, S> {
    type Output = Result<(), Error>;

    #[inline]
    fn apply<R: Relation<S>>(self, payload: R) -> Self::Output {
        self.0.apply_link(self.1, payload, self.2)
    }
}

struct Unlink<'a, S: Schema>(&'a mut World<S>, Entity, Option<Entity>);

impl<S: Schema> RelationOp<S> for Unlink<'_, S> {
    type Output = Result<(), Error>;

    fn apply<R: Relation<S>>(self) -> Self::Output {
        match self.2 {
            Some(target) => self.0.unlink::<R>(self.1, target).map(drop),
            None => self.0.unlink_all::<R>(self.1).map(drop),
        }
    }
}
