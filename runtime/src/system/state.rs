//! What a world keeps for each system, and what it lends to one that runs.

use alloc::boxed::Box;

use super::{ChangedPairs, PairOrder, Queue, Requests, Scratch, Selection, Skipped};
use crate::structure::Structure;
use crate::{Rng, Time};

/// How far a system holds its logs open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// Until it next runs.
    Open,
    /// Only until the next fixed step starts, because its stage is not known to run.
    Provisional,
    /// Its `run_if` was false. It keeps what arrives between the end of that step, frame or manual stage and its next
    /// turn, since the condition may have become true by then.
    Resting,
    Closed,
}

/// What a world of type `W`, whose partitions are `P`, keeps for one system.
pub struct SystemState<W, P> {
    pub(crate) enabled: bool,
    pub(crate) runs: u64,
    /// How often its stage has come round, for `every` outside fixed stages.
    pub(crate) stage_runs: u64,
    pub(crate) reading: Reading,
    pub(crate) skipped: Skipped,
    #[cfg(feature = "parallel")]
    pub(crate) name: &'static str,
    /// So that its random numbers do not depend on its place in the schedule.
    name_hash: u64,
    /// How far it has read each of its logs.
    pub cursors: Box<[u64]>,
    /// Its commands.
    pub queue: Queue<W>,
    /// Its rows' requests.
    pub requests: Requests<P>,
    /// The rows that it is to visit, unless it visits all.
    pub selection: Selection,
    /// The pairs that it is to visit, if it watches a many-to-many relation.
    pub changed_pairs: ChangedPairs,
    /// Space for its loop.
    pub scratch: Scratch,
    /// Space for `order = "targets-first"`.
    pub pair_order: PairOrder,
    /// Shares its rows among threads.
    #[cfg(feature = "parallel")]
    pub dispatcher: super::Dispatcher,
}

impl<W, P> SystemState<W, P> {
    pub(crate) fn new(name: &'static str, reading: Reading, logs: usize) -> Self {
        Self {
            enabled: true,
            runs: 0,
            stage_runs: 0,
            reading,
            skipped: Skipped::default(),
            #[cfg(feature = "parallel")]
            name,
            name_hash: name.bytes().fold(0, |hash, byte| crate::rng::mix(hash ^ u64::from(byte))),
            cursors: alloc::vec![0; logs].into(),
            queue: Queue::default(),
            requests: Requests::default(),
            selection: Selection::default(),
            changed_pairs: ChangedPairs::default(),
            scratch: Scratch::default(),
            pair_order: PairOrder::default(),
            #[cfg(feature = "parallel")]
            dispatcher: super::Dispatcher::default(),
        }
    }

    /// Drops what a run has left for a flush or, if it panicked, by row.
    pub(crate) fn abandon_run(&mut self) {
        self.requests.0.clear();
        self.selection.clear();
        self.scratch = Scratch::default();
        self.queue.clear();
    }
}

/// What a system has for one run, besides what it reads and writes.
pub struct Running<'a, W, P> {
    pub(crate) structure: &'a Structure,
    pub(crate) time: &'a Time,
    pub(crate) seed: u64,
    pub(crate) state: &'a mut SystemState<W, P>,
}

impl<'a, W, P> Running<'a, W, P> {
    /// The structure, the stage's time, this run's random numbers, and what is kept for the system.
    #[inline(always)]
    pub fn into_parts(self) -> (&'a Structure, &'a Time, Rng, &'a mut SystemState<W, P>) {
        (self.structure, self.time, Rng::for_run(self.seed, self.state.name_hash, self.state.runs), self.state)
    }
}
