//! A timer in checksums, saves and prefabs.
//!
//! A save has it as an enum. `Running` has `due`, the step at which it runs out, with its `length` in steps and the
//! `tick_rate` that those were counted at. `Seconds` with a `length`, and `Steps` with `left`, `length` and a
//! `tick_rate` that may be 0, start at the save's step. `Stopped` has no fields.

use core::marker::PhantomData;

use crate::Timer;
#[cfg(any(feature = "save", feature = "serde"))]
use crate::codec::{Decode, Fault, Field, Input, Output, Shape, Value, decode_tree};
use crate::encode::{Encode, Sink};
use crate::items::Description;
#[cfg(feature = "inspect")]
use crate::reflection::Reflection;
use crate::storage::Stored;
use crate::timer::Phase;

/// The description of the timer component `C` of schema `S`.
pub struct TimerOf<S, C>(PhantomData<(S, C)>);

impl<S: 'static, C: Stored<S>> Encode for TimerOf<S, C> {
    type Value = C;

    #[inline]
    fn encode(value: &C, out: &mut impl Sink) {
        out.put::<Timer>(&C::TIMER.map_or(Timer::STOPPED, |timing| (timing.read)(value)));
    }
}

#[cfg(any(feature = "save", feature = "serde"))]
impl<S: 'static, C: Stored<S>> Decode for TimerOf<S, C> {
    fn shape() -> Shape {
        Timer::shape()
    }

    #[inline]
    fn decode(input: &mut Input<'_>) -> Result<C, Fault> {
        Timer::decode(input).map(C::TIMER.expect("the component is a timer").wrap)
    }

    fn spelled_out(written: Value) -> Result<Value, Fault> {
        const FORMS: &str = "seconds from 0 up, `{ steps = 30 }` or \"stopped\"";
        let timer = match (&written, written.only_entry()) {
            (Value::Map(entries), _) if entries.is_empty() => return Ok(written),
            (Value::Text(text), _) if text == "stopped" => Some(Timer::STOPPED),
            (_, Some(("steps", steps))) => {
                let count = steps.as_integer().and_then(|count| count.try_into().ok());
                Some(Timer::steps(count.ok_or_else(|| steps.mismatch("a number of steps that fits `u32`"))?))
            }
            _ => written.as_f64().map(|it| it as f32).filter(|it| it.is_finite() && *it >= 0.0).map(Timer::seconds),
        };
        timer.map(Value::from).ok_or_else(|| written.mismatch(FORMS))
    }
}

impl<S: 'static, C: Stored<S>> Description<S> for TimerOf<S, C> {
    #[cfg(feature = "inspect")]
    fn reflection() -> Reflection<C> {
        Reflection::timer(C::TIMER.expect("the component is a timer"))
    }
}

/// As an enum with the variants of [`Phase`].
impl Encode for Timer {
    type Value = Self;

    #[inline]
    fn encode(timer: &Self, out: &mut impl Sink) {
        match timer.phase() {
            Phase::Running { due, length, tick_rate } => {
                out.number(0);
                out.put::<(u64, u32, f32)>(&(due, length, tick_rate));
            }
            Phase::Seconds { length } => {
                out.number(1);
                out.f32(length);
            }
            Phase::Steps { left, length, tick_rate } => {
                out.number(2);
                out.put::<(u32, u32, f32)>(&(left, length, tick_rate));
            }
            Phase::Stopped => out.number(3),
        }
    }
}

#[cfg(any(feature = "save", feature = "serde"))]
impl Decode for Timer {
    fn shape() -> Shape {
        let (steps, rate) = (|name| Field::of::<u32>(name, None), || Field::of::<f32>("tick_rate", None));
        Shape::of_enum([
            Field::variant("Running", [Field::of::<u64>("due", None), steps("length"), rate()]),
            Field::variant("Seconds", [Field::of::<f32>("length", None)]),
            Field::variant("Steps", [steps("left"), steps("length"), rate()]),
            Field::variant("Stopped", []),
        ])
    }

    #[inline]
    fn decode(input: &mut Input<'_>) -> Result<Self, Fault> {
        let phase = match input.number()? {
            0 => {
                let (due, length, tick_rate) = input.take::<(u64, u32, f32)>()?;
                Phase::Running { due, length, tick_rate }
            }
            1 => Phase::Seconds { length: input.take::<f32>()? },
            2 => {
                let (left, length, tick_rate) = input.take::<(u32, u32, f32)>()?;
                Phase::Steps { left, length, tick_rate }
            }
            3 => Phase::Stopped,
            _ => return Err(input.unknown_variant()),
        };
        Self::of_phase(phase).ok_or_else(|| Fault::new("a timer's step or tick rate is out of range"))
    }
}

/// For a load's hook that makes a timer of what a save has.
#[cfg(any(feature = "save", feature = "serde"))]
impl From<Timer> for Value {
    fn from(timer: Timer) -> Self {
        let bytes = Output::of(|out| Timer::encode(&timer, out));
        bytes.and_then(|bytes| decode_tree(&Timer::shape(), &mut Input::new(&bytes))).expect("a timer has its shape")
    }
}
