//! The time and the rows of each system and each flush.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;
use core::time::Duration;
use std::sync::LazyLock;
use std::time::Instant;

use super::{Figures, Inspectable, Mean, Work};
use crate::world::schema::{Call, HookPoint, StageRun};
use crate::{Kind, World};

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

    /// The [`round`](super::Sample::round) of the latest step.
    pub fn round(&self) -> u64 {
        self.round
    }

    /// What [`iter`](Self::iter) has, each with its share of the time of a step, from 0 to 1, the largest first. A frame
    /// stage has no share, nor has what has not run in 120 steps. An observer's is part of another's too.
    pub fn by_share(&self) -> Vec<(&Figures<S>, Option<f64>)> {
        let mut all = Vec::from_iter(self.iter().map(|figures| (figures, figures.seconds_per_step(self.round))));
        let step: f64 = all.iter().filter(|(figures, _)| !figures.is_observer()).filter_map(|(_, time)| *time).sum();
        all.iter_mut().for_each(|(_, time)| *time = time.filter(|_| step > 0.0).map(|time| time / step));
        // Positive floats are in the order of their bits.
        all.sort_by_cached_key(|(figures, share)| {
            Reverse((share.map(f64::to_bits), figures.mean_time(), !figures.samples.is_empty()))
        });
        all
    }

    /// The step of the clock, if it is so coarse that some runs seem to take no time.
    pub fn clock_step(&self) -> Option<Duration> {
        let times = || self.iter().flat_map(|figures| &figures.samples).map(|sample| sample.time);
        times().filter(|time| !time.is_zero()).min().filter(|_| times().any(|time| time.is_zero()))
    }
}

impl<S: Inspectable> fmt::Display for Profile<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.iter().map(|figures| figures.work.to_string().len()).max().unwrap_or(0);
        writeln!(f, "{:width$}  {:>10}  {:>10}  {:>9}  loop", "", "mean µs", "longest µs", "rows")?;
        self.iter().try_for_each(|figures| {
            let micros = |time: Duration| format!("{:.1}", time.as_secs_f64() * 1e6);
            let (mean, longest) = match figures.mean() {
                Mean::NoSamples => ("no samples".into(), String::new()),
                Mean::BelowClock => ("too short".into(), String::new()),
                Mean::Rough(time) => (format!("~{}", micros(time)), micros(figures.longest_time())),
                Mean::Measured(time) => (micros(time), micros(figures.longest_time())),
            };
            let (name, rows, looping) = (figures.work.to_string(), figures.rows(), figures.looping);
            writeln!(f, "{}", format!("{name:width$}  {mean:>10}  {longest:>10}  {rows:9}  {looping}").trim_end())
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
        let figures = |work, looping, run, every| {
            Figures::new(work, looping, matches!(run, Some(StageRun::EarlyFrame | StageRun::Frame)), every)
        };
        let systems = S::INFO.systems.iter().zip(S::SYSTEMS);
        let systems = systems.map(|(it, (looping, _))| figures(Work::System(it.system), *looping, it.run(), it.every));
        let flushes = S::INFO.stages.iter();
        let flushes = flushes.map(|it| figures(Work::Flush(it.stage), Looping::None, Some(it.run), it.every));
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
            HookPoint::Call(Call::Step) | HookPoint::Frame => {
                let is_frame = matches!(point, HookPoint::Frame);
                *round += u64::from(!is_frame);
                let switches = self.systems.iter().map(|state| state.overridden.unwrap_or(state.enabled));
                let all = systems.iter_mut().zip(switches).chain(flushes.iter_mut().map(|flush| (flush, true)));
                all.filter(|(it, _)| it.is_per_frame == is_frame).for_each(|(figures, is_on)| figures.wait(is_on));
            }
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
