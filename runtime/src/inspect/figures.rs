//! The samples of one system or flush, and the means of them.

use alloc::collections::VecDeque;
use core::time::Duration;

use super::{Inspectable, Looping, Work};

/// How many samples are kept of each system and flush.
const SAMPLES: usize = 120;
/// How many sums of as many earlier samples are kept, for a coarse clock.
const SUMS: usize = 59;
/// The mean of a time below the clock's step is off by about a tenth once the clock has moved in this many runs.
const ENOUGH: usize = 100;
/// A run that took this many times as long as any other near it is taken to have been interrupted.
const STALL: u32 = 10;

/// What a system or a flush did in one step or, in a frame stage, in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// How many steps had begun since profiling did. Unlike the world's step, it never goes back.
    pub round: u64,
    /// How long it took.
    pub time: Duration,
    /// The entities that a system visited, or the pairs of its relation; an observer's calls; a flush's commands.
    /// Those of a search are its sources. To count them, a system that tests each row or goes over a relation costs one
    /// more pass, outside its time.
    pub rows: usize,
}

/// The mean time of a system or a flush, and what it rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mean {
    /// It has not run since profiling began, or is switched off.
    NoSamples,
    /// The clock has not moved in any of its runs.
    BelowClock,
    /// The clock has moved in so few of its runs that the time may be off by more than a tenth.
    Rough(Duration),
    /// The clock is fine enough, or the runs are many enough.
    Measured(Duration),
}

/// Consecutive samples, added up.
#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    first_round: u64,
    runs: usize,
    /// The runs in which the clock moved.
    timed: usize,
    time: Duration,
    /// The longest run, and the next longest.
    longest: [Duration; 2],
}

impl Sum {
    fn of(sample: &Sample) -> Self {
        let (time, longest) = (sample.time, [sample.time, Duration::ZERO]);
        Self { first_round: sample.round, runs: 1, timed: usize::from(!time.is_zero()), time, longest }
    }

    fn then(self, later: Self) -> Self {
        let (runs, timed, time) = (self.runs + later.runs, self.timed + later.timed, self.time + later.time);
        let ([ours, our_next], [theirs, their_next]) = (self.longest, later.longest);
        let longest = [ours.max(theirs), ours.min(theirs).max(our_next).max(their_next)];
        Self { runs, timed, time, longest, ..self }
    }

    /// Counts an interrupted run as the next longest, if runs are shorter than the clock's step. One wait for the
    /// processor outweighs thousands of those, and would stay in their long mean for minutes.
    fn without_stall(self) -> Self {
        let [longest, next] = self.longest;
        let has_stall = self.timed < self.runs && !next.is_zero() && longest / STALL > next;
        if has_stall { Self { time: self.time - longest + next, longest: [next; 2], ..self } } else { self }
    }
}

/// The recent samples of one system or flush.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figures<S: Inspectable> {
    /// Which one.
    pub work: Work<S>,
    /// Its loop.
    pub looping: Looping,
    /// The last 120, oldest first. A system that is switched off has none.
    pub samples: VecDeque<Sample>,
    /// Of the samples before those, oldest first.
    earlier: VecDeque<Sum>,
    /// When the run that is under way began, and its rows.
    pub(super) current: (Duration, usize),
    pub(super) is_per_frame: bool,
    /// It is due in one of this many steps or frames.
    every: u32,
    /// How many have begun since it ran.
    waited: u32,
}

impl<S: Inspectable> Figures<S> {
    pub(super) fn new(work: Work<S>, looping: Looping, is_per_frame: bool, every: u32) -> Self {
        let (samples, earlier, current) = Default::default();
        Self { work, looping, samples, earlier, current, is_per_frame, every, waited: 0 }
    }

    /// The mean of its last 120 runs. If those are shorter than a step of the clock, as in a browser, it is of as many
    /// more as it takes for the clock to have moved in 100, up to 7,200. There, a lone run that took ten
    /// times as long as any near it counts as the next longest.
    pub fn mean(&self) -> Mean {
        let Some(Sum { runs, timed, time, .. }) = self.sum() else { return Mean::NoSamples };
        match timed {
            0 => Mean::BelowClock,
            _ if timed < ENOUGH.min(runs) => Mean::Rough(time / runs as u32),
            _ => Mean::Measured(time / runs as u32),
        }
    }

    /// The time of [`mean`](Self::mean), or zero.
    pub fn mean_time(&self) -> Duration {
        self.sum().map_or(Duration::ZERO, |sum| sum.time / sum.runs as u32)
    }

    /// The longest of its samples.
    pub fn longest_time(&self) -> Duration {
        self.samples.iter().map(|sample| sample.time).max().unwrap_or_default()
    }

    /// The rows of its latest sample, or 0 if it [is idle](Self::is_idle).
    pub fn rows(&self) -> usize {
        self.samples.back().filter(|_| !self.is_idle()).map_or(0, |sample| sample.rows)
    }

    /// Whether it did not run when it was last due, as under a `run_if` that does not hold.
    pub fn is_idle(&self) -> bool {
        self.samples.is_empty() || self.waited > self.every
    }

    /// Whether it is an observer, whose time is also in that of the flush or the system that set it off.
    pub fn is_observer(&self) -> bool {
        matches!(self.work, Work::System(system) if S::INFO.system(system).stage.is_none())
    }

    fn sum(&self) -> Option<Sum> {
        let recent = self.samples.iter().map(Sum::of).reduce(Sum::then)?.without_stall();
        let earlier = self.earlier.iter().map(|sum| sum.without_stall());
        Some(earlier.rfold(recent, |sum, earlier| if sum.timed < ENOUGH { earlier.then(sum) } else { sum }))
    }

    /// Its seconds in a mean step up to this round, counting the steps in which it did not run.
    pub(super) fn seconds_per_step(&self, round: u64) -> Option<f64> {
        let has_run = self.samples.back()?.round + u64::from(self.every).max(SAMPLES as u64) >= round;
        let sum = self.sum().filter(|_| has_run && !self.is_per_frame)?;
        let steps = (round - sum.first_round + 1).max(round.min(SAMPLES as u64));
        Some(sum.time.as_secs_f64() / steps as f64)
    }

    /// A step begins, or for a frame stage a frame.
    pub(super) fn wait(&mut self, is_on: bool) {
        self.waited = self.waited.saturating_add(1);
        if !is_on {
            self.samples.clear();
            self.earlier.clear();
        }
    }

    pub(super) fn add(&mut self, round: u64, time: Duration) {
        let rows = self.current.1;
        self.waited = 0;
        match self.samples.back_mut() {
            Some(last) if last.round == round && !self.is_per_frame => {
                (last.time, last.rows) = (last.time + time, last.rows + rows);
            }
            _ => {
                if self.samples.len() == SAMPLES {
                    self.sum_up_oldest();
                }
                self.samples.push_back(Sample { round, time, rows });
            }
        }
    }

    fn sum_up_oldest(&mut self) {
        let Some(oldest) = self.samples.pop_front().as_ref().map(Sum::of) else { return };
        match self.earlier.back_mut() {
            Some(last) if last.runs < SAMPLES => *last = last.then(oldest),
            _ => {
                self.earlier.drain(..(self.earlier.len() + 1).saturating_sub(SUMS));
                self.earlier.push_back(oldest);
            }
        }
    }
}
