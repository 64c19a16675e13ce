//! Applying commands.

use super::World;
use super::schema::{HookPoint, Schema};
use super::states::{Move, Mover};
use crate::system::{Queue, Request, Skipped, SystemState};
use crate::{Kind, Site};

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
        if !self.reach(HookPoint::Flush(stage)) {
            return;
        }
        let systems = &S::INFO.stages[stage.index()].systems;
        let mut position = systems.start;
        while position < systems.end {
            let state = &self.systems[position];
            if state.queue.len() > 0 || state.requests.count() > 0 {
                self.apply_all(S::System::ALL[position]);
            }
            position += 1;
        }
        self.flush_observers();
        if const { !S::INFO.relations.is_empty() } && S::INFO.stages[stage.index()].regroups {
            self.regroup();
        }
        self.reach(HookPoint::Flushed(stage));
    }

    #[inline(never)]
    fn apply_all(&mut self, system: S::System) {
        self.apply_commands(system, usize::MAX);
        loop {
            if const { !S::Partition::ALL.is_empty() } && self.move_convoy(system) {
                continue;
            }
            let result = match self.systems[system.index()].requests.pop() {
                Some(Request::Despawn(entity)) => self.apply_despawn(entity),
                Some(Request::SkipBlending(entity)) => self.skip_blending(entity),
                Some(first) => {
                    self.apply_moves(system, first);
                    continue;
                }
                None => return,
            };
            self.end_unpaired_states();
            self.systems[system.index()].skipped.note(result);
        }
    }

    /// Applies a move that has been popped, and those that follow it in the same partition.
    #[inline(never)]
    fn apply_moves(&mut self, system: S::System, first: Request<S::Partition>) {
        let (mut mover, mut next) = (Mover::new(self), Some(first));
        while let Some(Request::Move(entity, partition, state, carried, position)) = next {
            let values = mover.world.systems[system.index()].requests.take_values(partition, carried, position);
            let result = mover.move_to(entity, Move::requested(partition, state, values));
            let SystemState { requests, skipped, .. } = &mut mover.world.systems[system.index()];
            skipped.note(result);
            let follows = matches!(requests.waiting.front(), Some(&Request::Move(_, its, ..)) if its == partition);
            next = if follows { requests.pop() } else { None };
        }
    }

    /// Applies the commands of observers until there are none.
    #[inline(always)]
    pub(super) fn flush_observers(&mut self) {
        if const { !S::INFO.observers.is_empty() } && !self.work.pending.is_empty() {
            self.run_chain();
        }
    }

    #[inline(never)]
    fn run_chain(&mut self) {
        let allowance = (self.len() + self.observer_backlog()).saturating_mul(CHAIN_PER_ITEM);
        let (mut responses, mut applied) = (0, 0);
        while let Some((observer, count)) = self.work.pending.pop_front() {
            if responses > CHAIN_RESPONSES.saturating_add(allowance)
                || applied + self.observer_backlog() > CHAIN_COMMANDS.saturating_add(allowance)
            {
                panic!(
                    "observer `{}` is in an endless chain: observers have set each other off {responses} times in one flush",
                    observer.name()
                );
            }
            self.apply_commands(observer, count);
            (responses, applied) = (responses + 1, applied + count);
        }
    }

    fn observer_backlog(&self) -> usize {
        S::INFO.observers.iter().map(|(_, observer)| self.systems[observer.index()].queue.len()).sum()
    }

    fn apply_commands(&mut self, system: S::System, mut count: usize) {
        self.reach(HookPoint::Apply(system, count));
        if cfg!(debug_assertions) {
            self.work.site = Some(Site::System(system.name()));
        }
        let mut skipped = self.systems[system.index()].skipped;
        while count > 0 && Queue::apply_first(self, |world| &mut world.systems[system.index()].queue, &mut skipped) {
            self.end_unpaired_states();
            count -= 1;
        }
        self.systems[system.index()].skipped = skipped;
        self.reach(HookPoint::Applied(system));
    }
}
