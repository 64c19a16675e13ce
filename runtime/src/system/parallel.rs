//! Running systems side by side, and splitting one system's rows, on rayon.
//!
//! Handing work to another thread costs tens of microseconds, so work is timed now and then, and stays on the calling
//! thread unless it is long enough to gain. Nothing but speed depends on the outcome.

use alloc::vec::Vec;
use core::time::Duration;

use super::{Origins, Queue, Requests, Running, system_span};
use crate::storage::{Layout, Values};

/// When work goes to other threads. Results are the same under all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threading {
    /// When it has been timed to be long enough.
    #[default]
    Auto,
    /// Whenever the plan allows it, however small. This is for tests.
    Always,
    /// Never.
    Never,
}

/// The least time that other threads must be expected to save.
const WORTH_A_THREAD: Duration = Duration::from_micros(150);
const RUNS_BETWEEN_TIMINGS: u8 = 255;
/// A timed run of split rows does this fraction of them on the calling thread.
const SAMPLE: usize = 32;
const PIECES_PER_THREAD: usize = 8;

/// Sends one piece of work to other threads when that has been timed to pay.
#[derive(Default)]
pub struct Dispatcher {
    pub(crate) threading: Threading,
    until_timing: u8,
    /// For split rows, the seconds per row; for a wave, the seconds that threads would save.
    seconds: f32,
}

impl Dispatcher {
    #[inline(always)]
    fn is_time_to_measure(&mut self) -> bool {
        let due = self.until_timing == 0 && self.threading == Threading::Auto;
        self.until_timing = if due { RUNS_BETWEEN_TIMINGS } else { self.until_timing.saturating_sub(1) };
        due
    }

    #[inline(always)]
    fn uses_threads(&self, saved_seconds: f32) -> bool {
        match self.threading {
            Threading::Auto => saved_seconds > WORTH_A_THREAD.as_secs_f32() && rayon::current_num_threads() > 1,
            Threading::Always => true,
            Threading::Never => false,
        }
    }

    /// Runs systems that do not conflict.
    #[inline(always)]
    pub fn side_by_side(&mut self, tasks: impl Tasks) {
        let threads = self.uses_threads(self.seconds);
        if threads || self.is_time_to_measure() {
            let (total, longest) = tasks.run_timed(threads);
            self.seconds = (total - longest).as_secs_f32();
        } else {
            tasks.run();
        }
    }

    /// Calls `work` on pieces of `columns`, with each piece's offset, and merges what they send in row order. Every
    /// cut is at a multiple of `granule`.
    #[inline(always)]
    pub fn split<K: Sinks, C: Cut>(
        &mut self,
        len: usize,
        granule: usize,
        mut columns: C,
        mut sinks: K::Mut<'_>,
        work: impl Fn(usize, C, K::Mut<'_>) + Sync,
    ) {
        let mut start = 0;
        if len >= 2 * granule && self.is_time_to_measure() {
            start = len.div_ceil(SAMPLE).next_multiple_of(granule);
            let (sample, rest) = columns.cut(start);
            self.seconds = timed(|| work(0, sample, K::reborrow(&mut sinks))).as_secs_f32() / start as f32;
            columns = rest;
        }
        let len = len - start;
        if !self.uses_threads(self.seconds * len as f32 / 2.0) {
            return work(start, columns, sinks);
        }
        let piece = len.div_ceil(rayon::current_num_threads() * PIECES_PER_THREAD);
        // A cut at a multiple of 64 rows keeps two threads out of one cache line.
        let piece = piece.next_multiple_of(if piece > 64 { granule.max(64) } else { granule });
        halve::<K, C>(start, len, piece, columns, sinks, &work);
    }
}

/// A browser has no clock that std can read. All work counts as short there, and so stays on one thread.
fn timed(work: impl FnOnce()) -> Duration {
    let clock = cfg!(not(all(target_family = "wasm", target_os = "unknown"))).then(std::time::Instant::now);
    work();
    clock.map_or(Duration::ZERO, |clock| clock.elapsed())
}

fn halve<K: Sinks, C: Cut>(
    start: usize,
    len: usize,
    piece: usize,
    columns: C,
    mut sinks: K::Mut<'_>,
    work: &(impl Fn(usize, C, K::Mut<'_>) + Sync),
) {
    if len <= piece {
        return work(start, columns, sinks);
    }
    let half = len.div_ceil(piece) / 2 * piece;
    let (first, second) = columns.cut(half);
    let (earlier, mut later) = (K::reborrow(&mut sinks), K::default());
    rayon::join(
        || halve::<K, C>(start, half, piece, first, earlier, work),
        || halve::<K, C>(start + half, len - half, piece, second, later.as_mut(), work),
    );
    K::append(sinks, later);
}

/// Columns of one length, which can be cut in two at a row.
pub trait Cut: Sized + Send {
    /// The rows before this one, and the rest.
    fn cut(self, row: usize) -> (Self, Self);
}

impl<T: Sync> Cut for &[T] {
    fn cut(self, row: usize) -> (Self, Self) {
        self.split_at(row)
    }
}

impl<T: Send> Cut for &mut [T] {
    fn cut(self, row: usize) -> (Self, Self) {
        self.split_at_mut(row)
    }
}

impl<L: Layout<Item: Send + Sync>, A> Cut for Values<'_, L, A> {
    fn cut(self, row: usize) -> (Self, Self) {
        self.split_at(row)
    }
}

/// Where a piece of work puts its commands and events.
pub trait Sinks: Default + Send + 'static {
    /// A reference to each.
    type Mut<'a>: Send;

    /// Lends them to a piece.
    fn as_mut(&mut self) -> Self::Mut<'_>;
    /// Lends them on.
    fn reborrow<'a>(sinks: &'a mut Self::Mut<'_>) -> Self::Mut<'a>;
    /// Adds what a later piece sent.
    fn append(sinks: Self::Mut<'_>, later: Self);
}

macro_rules! sink {
    ([$($generics:tt)*] $type:ty, |$to:ident, $from:ident| $append:block) => {
        impl<$($generics)*> Sinks for $type where Self: Send {
            type Mut<'a> = &'a mut Self;

            fn as_mut(&mut self) -> &mut Self {
                self
            }

            fn reborrow<'a>(sinks: &'a mut &mut Self) -> &'a mut Self {
                sinks
            }

            fn append($to: &mut Self, $from: Self) $append
        }
    };
}

sink!([E: 'static] Vec<E>, |to, from| { to.extend(from) });
sink!([W: 'static, P: 'static] Requests<W, P>, |to, from| { to.append(from) });
sink!([W: 'static] Queue<W>, |to, from| { to.append(from) });
sink!([] Origins, |to, from| { to.append(from) });

impl Sinks for () {
    type Mut<'a> = ();

    fn as_mut(&mut self) {}
    fn reborrow((): &mut ()) {}
    fn append((): (), (): ()) {}
}

/// A system, if it is due, and the call that runs it.
pub struct Task<'a, W, P, F>(Option<Running<'a, W, P>>, F);

impl<'a, W, P, F: FnOnce(Running<'a, W, P>)> Task<'a, W, P, F> {
    /// Makes one.
    #[inline(always)]
    pub fn new(system: Option<Running<'a, W, P>>, run: F) -> Self {
        Self(system, run)
    }
}

/// A [`Task`], or a pair of `Tasks`.
pub trait Tasks: Send {
    /// Runs them on this thread.
    fn run(self);
    /// Returns the time that all took together, and that the longest took.
    fn run_timed(self, threads: bool) -> (Duration, Duration);
}

impl<'a, W, P: Send, F: FnOnce(Running<'a, W, P>) + Send> Tasks for Task<'a, W, P, F> {
    #[inline(always)]
    fn run(self) {
        if let Some(system) = self.0 {
            let _span = system_span(system.state.name);
            #[cfg(feature = "inspect")]
            let _lap = system.state.stopwatch.as_ref().map(super::stopwatch::Stopwatch::lap);
            self.1(system);
        }
    }

    fn run_timed(self, _: bool) -> (Duration, Duration) {
        let elapsed = timed(|| self.run());
        (elapsed, elapsed)
    }
}

impl<A: Tasks, B: Tasks> Tasks for (A, B) {
    #[inline(always)]
    fn run(self) {
        self.0.run();
        self.1.run();
    }

    fn run_timed(self, threads: bool) -> (Duration, Duration) {
        let (a, b) = (|| self.0.run_timed(threads), || self.1.run_timed(threads));
        let (a, b) = if threads { rayon::join(a, b) } else { (a(), b()) };
        (a.0 + b.0, a.1.max(b.1))
    }
}

macro_rules! tuples {
    ($last:ident $_:ident) => {};
    ($first:ident $other:ident $($rest:ident $others:ident)+) => {
        tuples!(@impl $first $other $($rest $others)+);
        tuples!($($rest $others)+);
    };
    (@impl $($member:ident $other:ident)+) => {
        #[allow(non_snake_case)]
        impl<$($member: Cut),+> Cut for ($($member,)+) {
            fn cut(self, row: usize) -> (Self, Self) {
                let ($($member,)+) = self;
                $(let $member = $member.cut(row);)+
                (($($member.0,)+), ($($member.1,)+))
            }
        }

        #[allow(non_snake_case)]
        impl<$($member: Sinks),+> Sinks for ($($member,)+) {
            type Mut<'a> = ($($member::Mut<'a>,)+);

            fn as_mut(&mut self) -> Self::Mut<'_> {
                let ($($member,)+) = self;
                ($($member.as_mut(),)+)
            }

            fn reborrow<'a>(($($member,)+): &'a mut Self::Mut<'_>) -> Self::Mut<'a> {
                ($($member::reborrow($member),)+)
            }

            fn append(($($member,)+): Self::Mut<'_>, ($($other,)+): Self) {
                $($member::append($member, $other);)+
            }
        }
    };
}

tuples!(A a B b C c D d E e F f G g H h);
