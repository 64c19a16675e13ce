//! Whether the simulation is in the middle of something, which no snapshot or save could take up again.

use core::fmt;

use super::World;
use super::schema::Schema;
use crate::Kind;

/// The two ways in which a game can hold a world whose step or stage has not ended.
pub(crate) struct Underway<S: Schema> {
    /// The outermost exclusive system of the simulation that is running.
    pub exclusive: Option<S::System>,
    /// Whether an inspector has begun a step, to run it one system at a time.
    pub is_stepped: bool,
}

impl<S: Schema> Default for Underway<S> {
    fn default() -> Self {
        Self { exclusive: None, is_stepped: false }
    }
}

/// Why a world is not [between steps](World::is_between_steps).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unfinished {
    /// The exclusive system of this name is running, outside a frame stage.
    System(&'static str),
    /// `step_system` has begun a step that has not ended.
    Stepping,
}

impl fmt::Display for Unfinished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::System(name) => write!(
                f,
                "the system `{name}` is in the middle of a step or stage; \
                 have it send an outgoing event, and do this in the main loop"
            ),
            Self::Stepping => f.write_str("`step_system` has begun a step; end it first, with `tick`"),
        }
    }
}

impl<S: Schema> World<S> {
    /// Whether a snapshot or a save can be taken now. It is false in an exclusive system outside the frame stages, and
    /// while an inspector holds a step up.
    pub fn is_between_steps(&self) -> bool {
        self.unfinished().is_none()
    }

    pub(crate) fn unfinished(&self) -> Option<Unfinished> {
        self.unfinished_system().or(self.underway.is_stepped.then_some(Unfinished::Stepping))
    }

    /// What forbids a restore or a load. Either gives up an inspector's step, but the rest of a system's stage would
    /// run on the state that they bring.
    pub(crate) fn unfinished_system(&self) -> Option<Unfinished> {
        self.underway.exclusive.map(|system| Unfinished::System(system.name()))
    }

    /// Calls the function of an exclusive system.
    #[inline(always)]
    pub(super) fn lend_to(&mut self, system: S::System, run: impl FnOnce(&mut Self)) {
        let outer = self.underway.exclusive;
        if !Self::is_frame_system(system) {
            self.underway.exclusive = outer.or(Some(system));
        }
        let recover: fn(&mut Self) = if outer.is_none() { |world| world.underway.exclusive = None } else { |_| {} };
        self.on_panic(recover, run);
        self.underway.exclusive = outer;
    }
}
