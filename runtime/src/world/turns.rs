//! Enter and exit stages, which run when their conditions turn.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::schema::{Call, HookPoint, Schema, StageInfo, StageRun, SystemInfo};
use super::{Rules, World};
use crate::Kind;

/// What an enter or exit stage last saw of its condition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Latch {
    /// The condition was false, or has never been tested.
    Outside,
    Inside,
    /// The condition was true, and is to count as having turned false since.
    Reentering,
}

impl Latch {
    pub fn of(holds: bool) -> Self {
        if holds { Self::Inside } else { Self::Outside }
    }
}

/// What a world keeps for its enter and exit stages.
pub(crate) struct Turns {
    /// By stage. It is empty if the schema has no such stage.
    pub latches: Box<[Latch]>,
    /// Between two entries of a replay, whose recording says when turns come. The frames that draw it run none.
    pub awaits_replay: bool,
}

impl Turns {
    pub fn new<S: Schema>() -> Self {
        let stages = if World::<S>::HAS_TURNS { S::INFO.stages.len() } else { 0 };
        Self { latches: alloc::vec![Latch::Outside; stages].into(), awaits_replay: false }
    }
}

impl<S: Schema> World<S> {
    pub(super) const HAS_TURNS: bool = any_const!(S::INFO.stages, |info| info.run.is_turn());

    /// Enters the present screen again, as to restart a level. `stage` is one of the screen's enter or exit stages.
    ///
    /// When conditions are next tested, the stage's `when` counts as having turned false and then true. So the exit
    /// stages run and then the enter stages, of all those whose `when` can hold only while this one does. Nothing
    /// happens if the screen has not been entered. Snapshots, saves and recordings keep the request.
    ///
    /// # Panics
    /// If it is another kind of stage.
    #[track_caller]
    pub fn reenter(&mut self, stage: S::Stage) {
        Self::assert_is_turn(stage);
        if !self.reach(HookPoint::Call(Call::Reenter(stage))) {
            return;
        }
        for nested in S::INFO.stages[stage.index()].screen {
            let latch = &mut self.turns.latches[nested.index()];
            if *latch == Latch::Inside {
                *latch = Latch::Reentering;
            }
        }
    }

    #[track_caller]
    pub(crate) fn assert_is_turn(stage: S::Stage) {
        let is_turn = S::INFO.stages[stage.index()].run.is_turn();
        assert!(is_turn, "`reenter` takes an enter or exit stage, and `{}` is neither", stage.name());
    }

    pub(crate) fn turn_stages() -> impl Iterator<Item = &'static StageInfo<S>> {
        S::INFO.stages.iter().filter(|info| info.run.is_turn())
    }

    /// Whether the system belongs to a screen whose enter stage has yet to run.
    #[inline(always)]
    pub(super) fn awaits_entry(&self, info: &SystemInfo<S>) -> bool {
        Self::HAS_TURNS
            && info.awaits.iter().any(|stage| self.turns.latches[stage.index()] == Latch::Outside)
            && self.rules == Rules::Present
    }

    /// Runs the stages that are due, and then those that they have made due.
    #[inline(always)]
    pub(super) fn run_turns(&mut self) {
        if Self::HAS_TURNS && self.has_turned() {
            self.run_due_turns();
        }
    }

    /// Runs the stages that are due before a frame stage, unless frames must leave the simulation alone.
    #[inline(always)]
    pub(super) fn run_turns_for_frame(&mut self) {
        let may_run = Self::HAS_TURNS && !S::INFO.deterministic && !self.turns.awaits_replay;
        if may_run && self.is_between_steps() && self.has_turned() {
            self.run_turns_between_steps();
        }
    }

    pub(super) fn run_turns_between_steps(&mut self) {
        if self.reach(HookPoint::Call(Call::Turns)) {
            self.run_between_steps(Self::run_turns);
        }
    }

    fn has_turned(&self) -> bool {
        Self::turn_stages().any(|info| self.turns.latches[info.stage.index()] != Latch::of(S::holds(self, info.stage)))
    }

    fn run_due_turns(&mut self) {
        let mut turned = Vec::new();
        loop {
            let due = self.next_turns(&mut turned);
            Unstarted { world: self, stages: due.iter() }.run();
            if due.is_empty() || self.rules == Rules::OfVersion2 {
                return;
            }
        }
    }

    /// Tests each condition once, and returns the exit stages that are due and then the enter stages.
    ///
    /// `turned` collects the stages of one chain. If one of them is due again the chain ends, with all its turns left
    /// for the next test, so conditions that flip each other for ever cannot hold up a step.
    pub(crate) fn next_turns<'a>(&mut self, turned: &'a mut Vec<S::Stage>) -> &'a [S::Stage] {
        let start = turned.len();
        for run in [StageRun::Exit, StageRun::Enter] {
            let due = Self::turn_stages().filter(|info| info.run == run && self.is_due(info));
            turned.extend(due.map(|info| info.stage));
        }
        let (earlier, due) = turned.split_at(start);
        if due.iter().any(|stage| earlier.contains(stage)) {
            return &[];
        }
        for info in Self::turn_stages() {
            self.turns.latches[info.stage.index()] = Latch::of(S::holds(self, info.stage));
        }
        due
    }

    fn is_due(&self, info: &StageInfo<S>) -> bool {
        let holds = S::holds(self, info.stage);
        let has_turned = match (info.run, self.turns.latches[info.stage.index()]) {
            (StageRun::Enter, latch) => holds && latch != Latch::Inside,
            (_, Latch::Outside) => false,
            (_, Latch::Inside) => !holds,
            (_, Latch::Reentering) => true,
        };
        has_turned && !info.systems.is_empty()
    }

    /// Makes an enter or exit stage that was due, and did not start, due at the next test.
    pub(crate) fn leave_due(&mut self, stage: S::Stage) {
        match S::INFO.stages[stage.index()].run {
            StageRun::Enter => self.turns.latches[stage.index()] = Latch::Outside,
            StageRun::Exit => self.turns.latches[stage.index()] = Latch::Reentering,
            _ => {}
        }
    }
}

/// The stages that a test has found due, and that have yet to start. If one panics, the rest are due at the next test.
struct Unstarted<'a, S: Schema> {
    world: &'a mut World<S>,
    stages: core::slice::Iter<'a, S::Stage>,
}

impl<S: Schema> Unstarted<'_, S> {
    fn run(mut self) {
        for &stage in &mut self.stages {
            self.world.run_one(stage);
        }
    }
}

impl<S: Schema> Drop for Unstarted<'_, S> {
    fn drop(&mut self) {
        self.stages.by_ref().for_each(|&stage| self.world.leave_due(stage));
    }
}
