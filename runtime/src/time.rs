//! Time, counted in whole steps.

use core::fmt;
use core::time::Duration;

/// The time as a system sees it.
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Time {
    /// In seconds, the frame's length in a frame stage, and one step elsewhere, whatever the system's `every`.
    pub delta: f32,
    /// For a system with `every`, or in a stage with it, the sum of `delta` since it last ran or the world began. Elsewhere `delta`.
    pub interval: f32,
    /// How many fixed steps are complete.
    pub step: u64,
    /// Simulated seconds. In a frame stage they include the part of a step that `alpha` gives.
    pub elapsed: f64,
    /// In a frame stage, how far the present lies between the last step and the next, from 0 to 1. Elsewhere 1.
    pub alpha: f32,
    /// Steps per second, for timers.
    pub(crate) tick_rate: f32,
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Time")
            .field("delta", &self.delta)
            .field("interval", &self.interval)
            .field("step", &self.step)
            .field("elapsed", &self.elapsed)
            .field("alpha", &self.alpha)
            .finish()
    }
}

const DEFAULT_CATCH_UP: u32 = 8;

#[derive(Clone)]
pub(crate) struct Clock {
    pub step: u64,
    /// How often the simulation has run outside a step since the last one, or [`Self::IN_STEP`]. With `step`, it tells
    /// which outgoing events a restore undoes.
    pub calls: u64,
    /// Real time that has not been simulated yet.
    pub backlog: Duration,
    pub paused: bool,
    pub catch_up_limit: u32,
    tick_rate: f32,
    step_seconds: f64,
    /// Rounded down, so that a frame of one step's length always brings a step.
    step_length: Duration,
}

impl Clock {
    pub const IN_STEP: u64 = u64::MAX;

    pub fn new(tick_rate: f64) -> Self {
        Self {
            step: 0,
            calls: 0,
            backlog: Duration::ZERO,
            paused: false,
            catch_up_limit: DEFAULT_CATCH_UP,
            tick_rate: tick_rate as f32,
            step_seconds: 1.0 / tick_rate,
            step_length: Duration::from_nanos(((1e9 / tick_rate) as u64).max(1)),
        }
    }

    /// Takes in a frame and returns the number of steps to run for it.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        if self.paused {
            return 0;
        }
        let (backlog, step) = (self.backlog.saturating_add(elapsed).as_nanos(), self.step_length.as_nanos());
        self.backlog = Duration::from_nanos((backlog % step) as u64);
        (backlog / step).min(self.catch_up_limit.into()) as u32
    }

    pub fn alpha(&self) -> f32 {
        self.backlog.div_duration_f32(self.step_length)
    }

    /// NaN counts as 0.
    pub fn set_alpha(&mut self, alpha: f32) {
        let step = self.step_length.as_nanos() as u64;
        // As after `advance`, no whole step is owed.
        self.backlog = Duration::from_nanos(((step as f64 * f64::from(alpha)) as u64).min(step - 1));
    }

    #[inline(always)]
    pub fn in_step(&self) -> Time {
        let elapsed = self.step as i64 as f64 * self.step_seconds;
        let delta = self.step_seconds as f32;
        Time { delta, interval: delta, step: self.step, elapsed, alpha: 1.0, tick_rate: self.tick_rate }
    }

    pub fn in_frame(&self, length: Duration) -> Time {
        let alpha = self.alpha();
        let elapsed = (self.step as f64 + f64::from(alpha)) * self.step_seconds;
        let delta = length.as_secs_f32();
        Time { delta, interval: delta, step: self.step, elapsed, alpha, tick_rate: self.tick_rate }
    }
}
