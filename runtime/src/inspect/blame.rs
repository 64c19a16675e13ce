//! Who last changed a value.
//!
//! Nothing is tracked as the game runs. The history is searched for the last step that the value did not survive, and
//! that step is run again in a second world, where the value is read after each system.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::catalog::Standing;
use super::history::Rewind;
use super::{Datum, HistoryError, Inspectable, Spot};
use crate::world::schema::HookPoint;
use crate::{Kind, World};

/// What changed a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause<S: Inspectable> {
    /// This system or observer wrote it.
    System(S::System),
    /// One of its commands did.
    Command(S::System),
    /// No system did when the step was run again. So it was the main loop, a frame system or an edit, or else the step
    /// depends on something that snapshots lack.
    Outside,
}

/// The last change of a value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change<S: Inspectable> {
    /// How many steps were complete, so going to this step comes before a system's change.
    pub step: u64,
    /// Who made it.
    pub cause: Cause<S>,
    /// The value before it, if there was one.
    pub before: Option<Datum>,
    /// The value now.
    pub after: Option<Datum>,
}

impl<S: Inspectable> fmt::Display for Change<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = [&self.before, &self.after].map(crate::reflection::or_nothing);
        write!(f, "from {before} to {after}, ")?;
        match self.cause {
            Cause::System(system) => write!(f, "by `{}` in step {}", system.name(), self.step),
            Cause::Command(system) => write!(f, "by a command of `{}` in step {}", system.name(), self.step),
            Cause::Outside => write!(f, "by no system, at step {}", self.step),
        }
    }
}

/// Follows one value through a step.
pub(super) struct Trail<S: Inspectable> {
    spot: Spot<S>,
    value: Reading,
    /// Who is at work, innermost last.
    actors: Vec<Cause<S>>,
    /// Who last changed it, and from what.
    last: Option<(Cause<S>, Option<Datum>)>,
}

struct Reading {
    /// All of it, as text, in which a NaN equals itself.
    whole: Option<String>,
    excerpt: Option<Datum>,
}

impl<S: Inspectable> World<S> {
    /// The last change of the value that the [history](Self::keep_history) has, if any. A change that the same step
    /// undid does not count. This world is not touched, but one step's systems run again in another.
    ///
    /// # Errors
    /// If there is no history, or it does not hold such values.
    pub fn last_change(&self, spot: &Spot<S>) -> Result<Option<Change<S>>, HistoryError> {
        S::Snapshot::TAKE.ok_or(HistoryError::NoSnapshots)?;
        let now = self.clock.step;
        let history = self.monitor.history.as_ref().ok_or(HistoryError::NotKept(now))?;
        if self.catalog().standing(spot.item) == Standing::Unsaved {
            return Err(HistoryError::Unsaved);
        }
        let (present, mut twin) = (self.reading(spot), self.twin()?);
        for past in history.steps.iter().rev().filter(|past| past.step <= now) {
            past.snapshot.put_into(&mut twin);
            let value = twin.reading(spot);
            if value.whole == present.whole {
                continue;
            }
            twin.monitor.trail = Some(Box::new(Trail { spot: spot.clone(), value, actors: Vec::new(), last: None }));
            twin.start_listening();
            let calls =
                if past.step < now { usize::MAX } else { self.monitor.stepping.as_ref().map_or(0, |it| it.calls) };
            (0..calls).map_while(|_| twin.step_system()).for_each(drop);

            let (end, last) = (twin.reading(spot), twin.monitor.trail.take().and_then(|trail| trail.last));
            let (step, (cause, before)) = match last.filter(|_| end.whole == present.whole) {
                Some(last) => (past.step, last),
                None => (twin.clock.step, (Cause::Outside, end.excerpt)),
            };
            return Ok(Some(Change { step, cause, before, after: present.excerpt }));
        }
        Ok(None)
    }

    fn reading(&self, spot: &Spot<S>) -> Reading {
        let timeless = self.catalog().entry(spot.item).and_then(|entry| entry.values.timeless(self, spot.item));
        let whole = timeless.or_else(|| self.read_up_to(spot, usize::MAX).map(|it| it.to_string()));
        Reading { whole, excerpt: self.read_spot(spot) }
    }

    pub(super) fn follow_trail(&mut self, point: &HookPoint<S>) {
        let Some(mut trail) = self.monitor.trail.take() else { return };
        let Trail { spot, value, actors, last } = &mut *trail;
        let before = core::mem::replace(value, self.reading(spot));
        if before.whole != value.whole {
            *last = actors.last().map(|&actor| (actor, before.excerpt));
        }
        let is_observer = |system| S::INFO.system(system).stage.is_none();
        match *point {
            HookPoint::Run(system) => actors.push(Cause::System(system)),
            HookPoint::Flush(_) => actors.push(Cause::Outside),
            HookPoint::Apply(system, _) if is_observer(system) => actors.push(Cause::Command(system)),
            // Its requests come after its commands, so it is at work until the next one is.
            HookPoint::Apply(system, _) => actors.last_mut().into_iter().for_each(|it| *it = Cause::Command(system)),
            HookPoint::Applied(system) if !is_observer(system) => {}
            HookPoint::Ran(_) | HookPoint::Applied(_) | HookPoint::Flushed(_) => _ = actors.pop(),
            _ => {}
        }
        self.monitor.trail = Some(trail);
    }
}
