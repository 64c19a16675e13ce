//! A timer as an inspector shows it: in seconds, whatever it holds.

use alloc::format;
use alloc::vec::Vec;

use super::heap::Scale;
use super::{Checked, Comparison, Datum, Edit, EditError, Key, Reflect, Reflection};
use crate::structure::Structure;
use crate::timer::{Phase, Timing};
use crate::{Time, Timer};

const RUNNING: &str = "Running";
const RUN_OUT: &str = "RunOut";
const STOPPED: &str = "Stopped";
const LEFT: &str = "left";
const LENGTH: &str = "length";

/// Without a clock a timer can only be compared, and printed as it is stored.
impl<C: 'static> Reflect<C> for Timing<C> {
    fn read(&self, value: &C, path: &[Key], _: usize) -> Option<Datum> {
        path.is_empty().then(|| Datum::Opaque(format!("{:?}", (self.read)(value))))
    }

    fn compare(&self, values: [&C; 2], comparison: &mut Comparison) {
        if (self.read)(values[0]) != (self.read)(values[1]) {
            comparison.report(self, values.map(Some));
        }
    }

    fn weigh(&self, _: &C, _: &mut Scale) {}

    fn check(&self, _: &C, _: &[Key], _: &Edit, _: &Structure) -> Result<Checked<C>, EditError> {
        Err(EditError::Unsupported)
    }
}

impl<C: 'static> Reflection<C> {
    pub(crate) fn timer(timing: Timing<C>) -> Self {
        Self::new(timing)
    }
}

impl Timer {
    fn shown(&self, time: Time) -> (&'static str, Vec<(&'static str, Datum)>) {
        let length = (LENGTH, Datum::F32(self.length_at(time.tick_rate) as f32 / time.tick_rate));
        match () {
            () if self.is_stopped() => (STOPPED, Vec::new()),
            () if self.is_running(time) => (RUNNING, [(LEFT, Datum::F32(self.seconds_left(time))), length].into()),
            () => (RUN_OUT, [length].into()),
        }
    }

    pub(crate) fn datum(&self, time: Time, path: &[Key]) -> Option<Datum> {
        let (name, fields) = self.shown(time);
        match path {
            [] => Some(Datum::Variant { name, among: [RUNNING, RUN_OUT, STOPPED].into(), fields }),
            [key] => fields.into_iter().find(|(name, _)| *key == Key::Field(name)).map(|(_, datum)| datum),
            _ => None,
        }
    }

    /// A timer that an edit ends runs out as any other, so the systems with `due` visit its entity.
    pub(crate) fn edited(self, time: Time, path: &[Key], edit: &Edit) -> Result<Self, EditError> {
        let misfit = |given: &str| EditError::DoesNotFit { given: given.into(), expected: "Timer" };
        let steps_in = |text: &str| {
            let seconds = text.trim().parse().ok().filter(|it: &f32| it.is_finite() && *it >= 0.0);
            seconds.map(|it| Self::seconds(it).length_at(time.tick_rate)).ok_or_else(|| misfit(text))
        };
        self.datum(time, path).ok_or(EditError::Absent)?;
        let (left, length) = (self.steps_left(time), self.length_at(time.tick_rate));
        let (left, length) = match (path, edit) {
            ([], &Edit::Choose(name)) if name == self.shown(time).0 => return Ok(self),
            ([], Edit::Choose(STOPPED)) => return Ok(Self::STOPPED),
            ([], Edit::Choose(RUNNING)) if length == 0 => return Ok(Self::seconds(1.0)),
            ([], Edit::Choose(RUNNING)) => (length, length),
            ([], Edit::Choose(RUN_OUT)) => (0, length),
            ([], Edit::Choose(name)) => return Err(misfit(name)),
            ([], Edit::Set(text)) => steps_in(text).map(|steps| (steps, steps))?,
            ([Key::Field(LEFT)], Edit::Set(text)) => steps_in(text).map(|left| (left, length.max(left)))?,
            (_, Edit::Set(text)) if left == 0 => return Ok(Self { length: steps_in(text)?, ..self.anchored(time) }),
            (_, Edit::Set(text)) => steps_in(text).map(|length| (left.min(length), length))?,
            _ => return Err(EditError::Unsupported),
        };
        Self::of_phase(Phase::Steps { left, length, tick_rate: time.tick_rate }).ok_or(EditError::Unsupported)
    }
}
