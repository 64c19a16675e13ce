//! The time and the rows of each system and each flush.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;
use std::sync::LazyLock;
use std::time::Instant;

use super::{Inspectable, Work};
use crate::world::schema::{Call, HookPoint, StageRun};
use crate::{Kind, World};

/// How many samples are kept of each system and flush.
const SAMPLES: usize = 120;

/// The loop that the generator gave a system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Looping {
    /// It has no loop.
    None,
    /// One that is built to vectorise. `ecsgen vectors` tells whether the compiler then packed it.
    Vectorized,
    /// One that is not, and why.
    Scalar(&'static str),
}

impl fmt::Display for Looping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "",
            Self::Vectorized => "vectorised",
            Self::Scalar(_) => "scalar",
        })
    }
}

/// What a system or a flush did in one step or, in a frame stage, in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// How many steps had begun since profiling did. Unlike the world's step, it never goes back.
    pub round: u64,
    /// How long it took.
    pub time: Duration,
    /// The entities that a system visited, or the pairs of its relation; an observer's calls; a flush's commands.
    pub rows: usize,
}

/// The recent samples of one system or flush.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figures<S: Inspectable> {
    /// Which one.
    pub work: Work<S>,
    /// Its loop.
    pub looping: Looping,
    /// The last 120, oldest first.
    pub samples: VecDeque<Sample>,
    /// When the run that is under way began, and its rows.
    current: (Duration, usize),
    is_per_frame: bool,
}

impl<S: Inspectable> Figures<S> {
    /// The mean time of its samples.
    pub fn mean_time(&self) -> Duration {
        self.samples.iter().map(|sample| sample.time).sum::<Duration>() / self.samples.len().max(1) as u32
    }

    /// The longest.
    pub fn longest_time(&self) -> Duration {
        self.samples.iter().map(|sample| sample.time).max().unwrap_or_default()
    }

    /// The rows of its latest sample.
    pub fn rows(&self) -> usize {
        self.samples.back().map_or(0, |sample| sample.rows)
    }

    /// Whether it is an observer, whose time is also in that of the flush or the system that set it off.
    pub fn is_observer(&self) -> bool {
        matches!(self.work, Work::System(system) if S::INFO.system(system).stage.is_none())
    }

    fn add(&mut self, round: u64, time: Duration) {
        let rows = self.current.1;
        match self.samples.back_mut() {
            Some(last) if last.round == round && !self.is_per_frame => {
                (last.time, last.rows) = (last.time + time, last.rows + rows);
            }
            _ => {
                self.samples.drain(..(self.samples.len() + 1).saturating_sub(SAMPLES));
                self.samples.push_back(Sample { round, time, rows });
            }
        }
    }
}

/// The figures of a world's systems and flushes. It prints as a table.
#[derive(Clone, Debug)]
pub struct Profile<S: Inspectable> {
    clock: fn() -> Duration,
    round: u64,
    /// By system.
    systems: Vec<Figures<S>>,
    /// By stage.
    flushes: Vec<Figures<S>>,
    /// The stage whose flush is under way.
    flushing: Option<S::Stage>,
}

impl<S: Inspectable> Profile<S> {
    /// The systems of each stage and then its flush, and last the observers.
    pub fn iter(&self) -> impl Iterator<Item = &Figures<S>> {
        let stages = S::INFO.stages.iter().filter(|info| !info.systems.is_empty());
        let staged = stages
            .flat_map(|info| self.systems[info.systems.clone()].iter().chain([&self.flushes[info.stage.index()]]));
        staged.chain(S::INFO.observers.iter().map(|(_, observer)| &self.systems[observer.index()]))
    }

    /// The figures of one system or flush.
    pub fn of(&self, work: Work<S>) -> &Figures<S> {
        match work {
            Work::System(system) => &self.systems[system.index()],
            Work::Flush(stage) => &self.flushes[stage.index()],
        }
    }

    /// The [`Sample::round`] of the latest step.
    pub fn round(&self) -> u64 {
        self.round
    }
}

impl<S: Inspectable> fmt::Display for Profile<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.iter().map(|figures| figures.work.to_string().len()).max().unwrap_or(0);
        writeln!(f, "{:width$}  {:>10}  {:>10}  {:>9}  loop", "", "mean µs", "longest µs", "rows")?;
        self.iter().try_for_each(|figures| {
            let [mean, longest] = [figures.mean_time(), figures.longest_time()].map(|time| time.as_secs_f64() * 1e6);
            let (name, rows, looping) = (figures.work.to_string(), figures.rows(), figures.looping);
            writeln!(
                f,
                "{}",
                alloc::format!("{name:width$}  {mean:10.1}  {longest:10.1}  {rows:9}  {looping}").trim_end()
            )
        })
    }
}

impl<S: Inspectable> World<S> {
    /// Times each system and each flush from here on. A browser has no clock that std can read, so every time there
    /// is zero; see [`start_profiling_with`](Self::start_profiling_with).
    pub fn start_profiling(&mut self) {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        let has_clock = cfg!(not(all(target_family = "wasm", target_os = "unknown")));
        self.start_profiling_with(if has_clock { || START.elapsed() } else { || Duration::ZERO });
    }

    /// Starts to profile, by a clock that gives the time since any fixed moment.
    pub fn start_profiling_with(&mut self, clock: fn() -> Duration) {
        let figures = |work, looping, run| {
            let is_per_frame = matches!(run, Some(StageRun::EarlyFrame | StageRun::Frame));
            Figures { work, looping, samples: VecDeque::new(), current: Default::default(), is_per_frame }
        };
        let systems = S::INFO.systems.iter().zip(S::SYSTEMS);
        let systems = systems.map(|(info, (looping, _))| figures(Work::System(info.system), *looping, info.run()));
        let flushes = S::INFO.stages.iter().map(|info| figures(Work::Flush(info.stage), Looping::None, Some(info.run)));
        let profile =
            Profile { clock, round: 0, systems: systems.collect(), flushes: flushes.collect(), flushing: None };
        self.monitor.profile = Some(Box::new(profile));
        #[cfg(feature = "parallel")]
        self.systems.iter_mut().for_each(|it| it.stopwatch = Some(crate::system::stopwatch::Stopwatch::new(clock)));
        self.start_listening();
    }

    /// Stops timing, and returns the figures.
    pub fn finish_profiling(&mut self) -> Option<Profile<S>> {
        #[cfg(feature = "parallel")]
        self.systems.iter_mut().for_each(|system| system.stopwatch = None);
        self.monitor.profile.take().map(|profile| *profile)
    }

    /// The figures so far, if the world is being profiled.
    pub fn profile(&self) -> Option<&Profile<S>> {
        self.monitor.profile.as_deref()
    }

    pub(super) fn measure(&mut self, point: &HookPoint<S>) {
        let Some(mut profile) = self.monitor.profile.take() else { return };
        let Profile { clock, round, systems, flushes, flushing } = &mut *profile;
        match *point {
            HookPoint::Call(Call::Step) => *round += 1,
            HookPoint::Run(system) => {
                let rows = self.rows_of(system);
                systems[system.index()].current = (clock(), rows);
            }
            HookPoint::Ran(system) => {
                let figures = &mut systems[system.index()];
                let time = clock().saturating_sub(figures.current.0);
                // The systems of a wave all begin before any runs, so each has timed itself.
                #[cfg(feature = "parallel")]
                let time =
                    self.systems[system.index()].stopwatch.as_ref().and_then(|it| it.take_reading()).unwrap_or(time);
                figures.add(*round, time);
            }
            HookPoint::Flush(stage) => (flushes[stage.index()].current, *flushing) = ((clock(), 0), Some(stage)),
            HookPoint::Apply(system, count) => {
                let state = &self.systems[system.index()];
                let commands = state.queue.len().min(count) + state.requests.count();
                flushing.iter().for_each(|stage| flushes[stage.index()].current.1 += commands);
            }
            HookPoint::Flushed(stage) => {
                let figures = &mut flushes[stage.index()];
                figures.add(*round, clock().saturating_sub(figures.current.0));
                *flushing = None;
            }
            _ => {}
        }
        self.monitor.profile = Some(profile);
    }
}
