//! How what is outside the core follows a world as it runs, and holds it up: a recorder, an inspector, outboxes
//! or timers.

use super::{Schema, StageRun};
use crate::world::World;

/// Something that moves the simulation on, and that a recording therefore holds.
pub enum Call<S: Schema> {
    /// A fixed step.
    Step,
    /// [`World::run_stage`].
    RunStage(S::Stage),
    /// The enter and exit stages that are due before a frame stage.
    Turns,
    /// [`World::reenter`].
    Reenter(S::Stage),
}

impl<S: Schema> Clone for Call<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Schema> Copy for Call<S> {}

/// A place in a world's running. Those that say so can be refused.
pub enum HookPoint<S: Schema> {
    /// A call is about to start, unless refused.
    Call(Call<S>),
    /// A frame is about to start.
    Frame,
    /// A step is about to run its first stage.
    StepBegan,
    /// It has run its last, and the clock moves on next.
    StepEnded,
    /// A stage is about to run.
    Stage(S::Stage),
    /// A system is about to be tested for being due, unless refused.
    Turn(S::System),
    /// It is due, and the changes that it is to visit have been selected.
    Run(S::System),
    /// It has returned.
    Ran(S::System),
    /// A stage's commands are about to be applied, unless refused.
    Flush(S::Stage),
    /// Up to this many of a system's commands come next. If it is no observer, its requests follow them.
    Apply(S::System, usize),
    /// Those commands are done.
    Applied(S::System),
    /// The flush is done.
    Flushed(S::Stage),
    /// What is new in the logs was sent by a stage of this kind, or else from outside, and may be dropped next.
    Sent(Option<StageRun>),
    /// A restore or a load has replaced the world's state, and the load stages come next.
    Resumed,
}

/// What a world keeps for a capability outside the core. Where the schema or the build lacks the capability, the hook
/// is `()`, and compiles to nothing.
pub trait Hook<S: Schema>: Default {
    /// Returns whether the world may go on.
    #[inline(always)]
    fn reach(_world: &mut World<S>, _waypoint: &HookPoint<S>) -> bool {
        true
    }

    /// The hook's cursor in the log at this position, if it reads that log.
    #[inline(always)]
    fn cursor(&self, _log: usize) -> Option<u64> {
        None
    }

    /// A number that tells the entity from others that have had its handle, before or after a restore.
    #[inline(always)]
    fn era_of(&self, _entity: crate::Entity) -> u32 {
        0
    }

    /// What a stage's `run_if` counts as, given whether it holds now.
    #[inline(always)]
    fn latch(&mut self, _stage: S::Stage, holds: bool) -> bool {
        holds
    }
}

impl<S: Schema> Hook<S> for () {}

impl<S: Schema> World<S> {
    /// A hook that refuses a call makes the call itself, so the later hooks hear of it once.
    #[inline(always)]
    pub(crate) fn reach(&mut self, point: HookPoint<S>) -> bool {
        S::Extension::reach(self, &point)
            && S::Monitor::reach(self, &point)
            && S::Outboxes::reach(self, &point)
            && S::Timers::reach(self, &point)
    }

    /// Makes a call, as a recording does.
    pub(crate) fn make_call(&mut self, call: Call<S>) {
        match call {
            Call::Step => self.tick(),
            Call::RunStage(stage) => self.run_stage(stage),
            Call::Turns => self.run_turns_between_steps(),
            Call::Reenter(stage) => self.reenter(stage),
        }
    }

    /// A stage that is run one system at a time is entered once for each, and must keep the first result of its test.
    #[doc(hidden)]
    #[inline(always)]
    pub fn latch_run_if(&mut self, stage: S::Stage, holds: bool) -> bool {
        self.monitor.latch(stage, holds)
    }
}

/// The inspector's [`Hook`] for the schema `Self`.
#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "inspect"))]
macro_rules! __monitor {
    () => {
        ()
    };
}

/// Keeps its items only with the `inspect` feature.
#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "inspect"))]
macro_rules! if_inspected {
    ($($item:tt)*) => {};
}
