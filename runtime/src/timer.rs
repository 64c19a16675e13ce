//! The value of a component with `timer = true`.

use core::fmt;

use crate::Time;

/// A timer, which every component with `timer = true` dereferences to.
///
/// It counts whole steps. One that is started in step `n` for `k` steps runs out as step `n + k` begins, and then stays
/// run out until it is started again. Starting needs no clock: the world notes the step before the next one begins.
///
/// The longest timer has 2³² − 1 steps. One of no length is due in the next step to begin. Losing a timer drops the
/// visits that systems with `due` have yet to make for it.
///
/// A value names a step of its own world, so take a timer to another world in a holder. A holder, a clone or a transfer
/// keeps what is left. If a system had yet to visit the timer, it runs out again there, for every system.
///
/// # Cost
///
/// A timer takes 16 bytes. A timer component that some system has under `due` also has a wheel, with a list for each
/// coming step and 8 bytes for each running timer. A restore or a load rebuilds the wheel in one pass.
///
/// # Snapshots and saves
///
/// - A system that the save lacks visits all the timers that have run out.
/// - A frame system keeps its waiting visits through a restore, where the restored timer has run out. A load leaves it
///   none.
/// - A load at another `tick_rate` keeps a timer's seconds, to the nearest step. A timer that was started in steps
///   since the last step keeps those steps.
/// - A component that has become a timer needs a hook at load, such as `*value = Timer::steps(left).into()`.
/// - A `transient` timer keeps its step through a restore.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Timer {
    /// The step at which it runs out, or one of the patterns below. There is no enum, so that loops need no branch.
    pub(crate) due: u64,
    /// In steps or, with `SECONDS`, the bits of an `f32`.
    pub(crate) length: u32,
    /// The bits of the `f32` tick rate that the steps were counted at, or 0 for that of any world.
    pub(crate) rate: u32,
}

/// The flag of a timer that starts with the present step. The steps that it has left are in the low half.
const STEPS: u64 = 1 << 63;
const SECONDS: u64 = u64::MAX - 1;
const STOPPED: u64 = u64::MAX;

/// A timer taken apart.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Phase {
    /// A world has noted when it runs out, which may be in the past.
    Running {
        due: u64,
        length: u32,
        tick_rate: f32,
    },
    /// Just started.
    Seconds {
        length: f32,
    },
    /// Just started, or taken out of a world.
    Steps {
        left: u32,
        length: u32,
        tick_rate: f32,
    },
    Stopped,
}

impl Timer {
    /// A timer that does not run out.
    pub const STOPPED: Self = Self { due: STOPPED, length: 0, rate: 0 };

    /// A timer that runs for this long from the step in which an entity gets it.
    ///
    /// The time is rounded to the nearest step, and to at least one if it is above zero. A negative time or NaN is zero.
    #[inline(always)]
    pub const fn seconds(seconds: f32) -> Self {
        Self { due: SECONDS, length: if seconds > 0.0 { seconds.to_bits() } else { 0 }, rate: 0 }
    }

    /// A timer that runs for this many steps from the one in which an entity gets it.
    #[inline(always)]
    pub const fn steps(steps: u32) -> Self {
        Self { due: STEPS | steps as u64, length: steps, rate: 0 }
    }

    /// Starts it anew, for a time that is rounded as in [`seconds`](Self::seconds).
    #[inline(always)]
    pub const fn start(&mut self, seconds: f32) {
        *self = Self::seconds(seconds);
    }

    /// Starts it anew, for a number of steps.
    #[inline(always)]
    pub const fn start_steps(&mut self, steps: u32) {
        *self = Self::steps(steps);
    }

    /// Starts it anew, for as long as the last time. A stopped timer stays stopped.
    #[inline(always)]
    pub const fn restart(&mut self) {
        if self.due < SECONDS {
            self.due = STEPS | self.length as u64;
        }
    }

    /// Stops it, so that it does not run out.
    #[inline(always)]
    pub const fn stop(&mut self) {
        *self = Self::STOPPED;
    }

    /// Whether it has been stopped, or never started.
    #[inline(always)]
    pub const fn is_stopped(&self) -> bool {
        self.due == STOPPED
    }

    /// Whether it has time left.
    #[inline(always)]
    pub fn is_running(&self, time: Time) -> bool {
        self.steps_left(time) > 0
    }

    /// Whether it has run out, in this step or an earlier one.
    #[inline(always)]
    pub fn has_run_out(&self, time: Time) -> bool {
        !self.is_stopped() && !self.is_running(time)
    }

    /// The steps until it runs out. Zero if it has, or is stopped.
    #[inline(always)]
    pub fn steps_left(&self, time: Time) -> u32 {
        match self.due {
            ..STEPS => self.due.saturating_sub(time.step).min(u32::MAX.into()) as u32,
            STEPS..SECONDS => self.due as u32,
            _ => self.length_at(time.tick_rate),
        }
    }

    /// The seconds until it runs out. Zero if it has, or is stopped. In a frame stage they fall smoothly between steps.
    #[inline(always)]
    pub fn seconds_left(&self, time: Time) -> f32 {
        self.exact_steps_left(time) / time.tick_rate
    }

    /// How far along it is, from 0 at its start to 1 when it has run out. Zero if it is stopped. In a frame stage it
    /// rises smoothly between steps.
    #[inline(always)]
    pub fn progress(&self, time: Time) -> f32 {
        let length = self.length_at(time.tick_rate).max(1) as f32;
        if self.is_stopped() { 0.0 } else { (1.0 - self.exact_steps_left(time) / length).max(0.0) }
    }

    #[inline(always)]
    fn exact_steps_left(&self, time: Time) -> f32 {
        let part_of_step = if time.alpha < 1.0 { time.alpha } else { 0.0 };
        (self.steps_left(time) as f32 - part_of_step).max(0.0)
    }

    #[inline(always)]
    pub(crate) fn length_at(&self, tick_rate: f32) -> u32 {
        if self.due != SECONDS {
            return self.length;
        }
        whole_steps(f64::from(f32::from_bits(self.length)) * f64::from(tick_rate))
    }

    /// The step at which it runs out, once a world has noted that.
    #[inline(always)]
    pub(crate) fn due(&self) -> Option<u64> {
        (self.due < STEPS).then_some(self.due)
    }

    /// Whether it has been started, and no world has noted the step yet.
    #[inline(always)]
    pub(crate) fn is_fresh(&self) -> bool {
        matches!(self.due, STEPS..=SECONDS)
    }

    /// The same timer, with the step noted at which it runs out.
    #[inline(always)]
    pub(crate) fn anchored(self, time: Time) -> Self {
        if !self.is_fresh() {
            return self;
        }
        let length = self.length_at(time.tick_rate);
        let left = if self.due == SECONDS { length } else { self.due as u32 };
        Self { due: time.step + u64::from(left), length, rate: time.tick_rate.to_bits() }
    }

    /// The timer as a holder keeps it: with the steps that it has left, whichever world it comes to. One that has run
    /// out does so again there only if it `is_awaited`.
    pub(crate) fn lifted(self, time: Time, is_awaited: bool) -> Self {
        match (self.due(), self.steps_left(time)) {
            (None, _) => self,
            (Some(_), 0) if !is_awaited => Self { due: 0, ..self },
            (Some(_), left) => Self { due: STEPS | u64::from(left), ..self },
        }
    }

    /// The timer with as many seconds left at the tick rate of `time` as it had at its own.
    #[inline]
    pub(crate) fn rescaled(self, time: Time) -> Self {
        let rate = time.tick_rate.to_bits();
        if self.rate == rate || self.rate == 0 {
            return self;
        }
        let factor = f64::from(time.tick_rate) / f64::from(f32::from_bits(self.rate));
        let [left, length] = [self.steps_left(time), self.length].map(|steps| whole_steps(f64::from(steps) * factor));
        let due = match self.due() {
            Some(due) if left == 0 => due,
            Some(_) => time.step + u64::from(left),
            None => STEPS | u64::from(left),
        };
        Self { due, length, rate }
    }

    #[inline]
    pub(crate) fn phase(self) -> Phase {
        let (length, tick_rate) = (self.length, f32::from_bits(self.rate));
        match self.due {
            due @ ..STEPS => Phase::Running { due, length, tick_rate },
            STEPS..SECONDS => Phase::Steps { left: self.due as u32, length, tick_rate },
            SECONDS => Phase::Seconds { length: f32::from_bits(length) },
            STOPPED => Phase::Stopped,
        }
    }

    /// `None` if no timer has this phase.
    #[inline]
    pub(crate) fn of_phase(phase: Phase) -> Option<Self> {
        let is_rate = |rate: f32| rate.is_finite() && rate > 0.0;
        match phase {
            Phase::Running { due, length, tick_rate } => {
                (due < STEPS && is_rate(tick_rate)).then_some(Self { due, length, rate: tick_rate.to_bits() })
            }
            Phase::Steps { left, length, tick_rate } => (is_rate(tick_rate) || tick_rate.to_bits() == 0)
                .then_some(Self { due: STEPS | u64::from(left), length, rate: tick_rate.to_bits() }),
            Phase::Seconds { length } => Some(Self::seconds(length)),
            Phase::Stopped => Some(Self::STOPPED),
        }
    }
}

/// The nearest whole number, but not zero for a time that is more.
#[inline(always)]
fn whole_steps(steps: f64) -> u32 {
    ((steps + 0.5) as u32).max(u32::from(steps > 0.0))
}

impl Default for Timer {
    fn default() -> Self {
        Self::STOPPED
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.phase().fmt(f)
    }
}

/// How the runtime reaches the timer in a component of type `C`.
pub struct Timing<C> {
    /// Gives its timer.
    pub read: fn(&C) -> Timer,
    /// Makes one of a timer.
    pub wrap: fn(Timer) -> C,
    /// The position among its watchers of the marks that its wheel reads.
    pub watcher: usize,
    /// That of the feed of changes, if it is one of them.
    pub feed: Option<usize>,
}

/// Gives the newtype of a timer its constructors.
#[doc(hidden)]
#[macro_export]
macro_rules! __timer {
    ($name:ident) => {
        #[allow(dead_code)]
        impl $name {
            /// A timer that does not run out.
            pub const STOPPED: Self = Self($crate::Timer::STOPPED);

            /// A timer that runs for this long, to the nearest step, from the step in which an entity gets it.
            #[inline(always)]
            #[must_use]
            pub const fn seconds(seconds: f32) -> Self {
                Self($crate::Timer::seconds(seconds))
            }

            /// A timer that runs for this many steps from the one in which an entity gets it.
            #[inline(always)]
            #[must_use]
            pub const fn steps(steps: u32) -> Self {
                Self($crate::Timer::steps(steps))
            }
        }
    };
}
