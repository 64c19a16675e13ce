//! What a world keeps for each system, and what it lends to one that runs.

use alloc::boxed::Box;

use super::{ChangedPairs, Origins, Queue, Requests, Scratch, Selection, Skipped};
use crate::rng::mix;
use crate::structure::Structure;
use crate::{Rng, Time};

/// How far a system holds its logs open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// Until it next runs.
    Open,
    /// Only until the next fixed step starts, or in an enter or exit stage the one after, because its stage is not known
    /// to run.
    Provisional,
    /// Its `run_if` was false. It keeps what arrives between the end of that step, frame or manual stage and its next
    /// turn, since the condition may have become true by then.
    Resting,
    Closed,
}

/// What a world of type `W`, whose partitions are `P`, keeps for one system.
pub struct SystemState<W, P> {
    pub(crate) enabled: bool,
    /// Whether the world is a server's or a client's, and the system is for the other side. No save or snapshot has this.
    pub(crate) is_elsewhere: bool,
    /// While one system of its stage runs alone: whether this one is enabled at other times.
    pub(crate) overridden: Option<bool>,
    /// For a system with `every`, its [`Time::interval`]. That of a frame system grows between its runs.
    pub(crate) interval: f32,
    /// How often its stage has come round, for `every` outside fixed stages.
    pub(crate) stage_runs: u64,
    /// For a system with `every`, how many turns it has had since it last ran.
    pub(crate) turns_sat_out: u64,
    /// The checksum of each resource that it watches, as it last saw it, or 0.
    pub(crate) seen_checksums: Box<[u64]>,
    pub(crate) reading: Reading,
    /// In an enter or exit stage, for each of its logs: how many of the unread items came before the latest step.
    pub(crate) stale: Box<[u64]>,
    /// For how many manual stages and frames it has been idle, with more unread than an idle reader may keep.
    pub(crate) rounds_behind: u64,
    pub(crate) skipped: Skipped,
    #[cfg(feature = "parallel")]
    pub(crate) name: &'static str,
    #[cfg(all(feature = "inspect", feature = "parallel"))]
    pub(crate) stopwatch: Option<super::stopwatch::Stopwatch>,
    /// Its random numbers.
    pub streams: Streams,
    /// How far it has read each of its logs.
    pub cursors: Box<[u64]>,
    /// Its commands.
    pub queue: Queue<W>,
    /// Its rows' requests.
    pub requests: Requests<W, P>,
    /// The rows that it is to visit, unless it visits all.
    pub selection: Selection,
    /// The pairs that it is to visit, unless it visits all those of a source.
    pub changed_pairs: ChangedPairs,
    /// The scratch columns of each of its loops.
    pub scratch: Scratch,
    /// The space in which a pair system lists its targets or its pairs, or a system its scattered rows.
    pub partners: Scratch,
    /// For sorting the commands of a system with `order = "targets-first"`.
    pub origins: Origins,
    /// Shares its rows among threads.
    #[cfg(feature = "parallel")]
    pub dispatcher: super::Dispatcher,
}

impl<W, P> SystemState<W, P> {
    pub(crate) fn new(name: &'static str, reading: Reading, logs: usize, watched_resources: usize) -> Self {
        Self {
            enabled: true,
            is_elsewhere: false,
            overridden: None,
            interval: 0.0,
            stage_runs: 0,
            turns_sat_out: 0,
            seen_checksums: alloc::vec![0; watched_resources].into(),
            reading,
            stale: alloc::vec![0; logs].into(),
            rounds_behind: 0,
            skipped: Skipped::default(),
            #[cfg(feature = "parallel")]
            name,
            #[cfg(all(feature = "inspect", feature = "parallel"))]
            stopwatch: None,
            streams: Streams { name_hash: name.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte))), runs: 0 },
            cursors: alloc::vec![0; logs].into(),
            queue: Queue::default(),
            requests: Requests::default(),
            selection: Selection::default(),
            changed_pairs: ChangedPairs::default(),
            scratch: Scratch::default(),
            partners: Scratch::default(),
            origins: Origins::default(),
            #[cfg(feature = "parallel")]
            dispatcher: super::Dispatcher::default(),
        }
    }

    /// Whether it is enabled, and for this side.
    #[inline(always)]
    pub(crate) fn is_on(&self) -> bool {
        self.enabled && !self.is_elsewhere
    }

    /// The time as a system with `every` sees it.
    #[inline(always)]
    pub fn with_interval(&self, time: &Time) -> Time {
        Time { interval: self.interval, ..*time }
    }

    /// Drops what a run has left for a flush or, if it panicked, by row.
    pub(crate) fn abandon_run(&mut self) {
        self.requests.clear();
        self.selection.clear();
        self.origins.clear();
        self.scratch = Scratch::default();
        self.partners = Scratch::default();
        self.queue.clear();
    }
}

/// Gives a system a stream of random numbers for each run.
pub struct Streams {
    /// So that they do not depend on its place in the schedule.
    name_hash: u64,
    pub(crate) runs: u64,
}

impl Streams {
    /// The generator of this run. It costs nothing if the system draws no numbers.
    #[inline(always)]
    pub fn rng(&self, seed: &u64) -> Rng {
        Rng::for_run(*seed, self.name_hash, self.runs)
    }
}

/// What a system has for one run, besides what it reads and writes.
pub struct Running<'a, W, P> {
    /// Who exists, and where.
    pub structure: &'a Structure,
    /// The stage's time.
    pub time: &'a Time,
    /// The world's seed.
    pub seed: &'a u64,
    /// What is kept for the system.
    pub state: &'a mut SystemState<W, P>,
}
