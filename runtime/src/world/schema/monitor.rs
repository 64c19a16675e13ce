//! The places at which an inspector can follow a world as it runs, and hold it up.

use super::Schema;
use crate::world::World;

/// A place in a world's running. Those that say so can be refused.
pub enum Waypoint<S: Schema> {
    /// A step is about to start, unless refused.
    Step,
    /// A stage is about to run, unless refused.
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
    /// A restore or a load has replaced the world's state, and the load stages come next.
    Resumed,
}

/// What a world keeps for an inspector. Without the `inspect` feature it is `()`, and all of this compiles to nothing.
pub trait Monitor<S: Schema>: Default {
    /// Returns whether the world may go on.
    #[inline(always)]
    fn reach(_world: &mut World<S>, _waypoint: Waypoint<S>) -> bool {
        true
    }

    /// What a stage's `run_if` counts as, given whether it holds now.
    #[inline(always)]
    fn latch(&mut self, _stage: S::Stage, holds: bool) -> bool {
        holds
    }
}

impl<S: Schema> Monitor<S> for () {}

impl<S: Schema> World<S> {
    #[inline(always)]
    pub(crate) fn reach(&mut self, waypoint: Waypoint<S>) -> bool {
        S::Monitor::reach(self, waypoint)
    }

    /// A stage that is run one system at a time is entered once for each, and must keep the first result of its test.
    #[doc(hidden)]
    #[inline(always)]
    pub fn latch_run_if(&mut self, stage: S::Stage, holds: bool) -> bool {
        self.monitor.latch(stage, holds)
    }
}

/// The [`Monitor`] of the schema `Self`.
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
