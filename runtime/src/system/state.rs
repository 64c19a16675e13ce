//! What a world keeps for each system, and how it is lent out for a run.

use alloc::boxed::Box;

use super::{ChangedPairs, PairOrder, Queue, Requests, Scratch, Selection};
use crate::schema::{Kind, Schema, StageRun};
use crate::structure::{Allocator, Location, Structure};
use crate::{Entity, Error, Holder, Reason, Rng, Time};

/// The commands of one system that could not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there have been.
    pub count: u64,
    /// Why the latest could not.
    pub last: Option<Error>,
}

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

pub(crate) struct SystemState<S: Schema> {
    pub enabled: bool,
    /// Still set when a run starts if the last one panicked.
    pub running: bool,
    pub runs: u64,
    /// How often its stage has come round, for `every` outside fixed stages.
    pub turns: u64,
    pub reading: Reading,
    pub cursors: Box<[u64]>,
    pub queue: Queue<S>,
    pub requests: Requests<S>,
    pub skipped: Skipped,
    pub selection: Selection,
    pub changed_pairs: ChangedPairs,
    pub scratch: Scratch,
    pair_order: PairOrder,
    /// A hash of its name, so that its random numbers do not depend on its place in the schedule.
    name_hash: u64,
    #[cfg(feature = "parallel")]
    pub pacer: super::Pacer,
}

impl<S: Schema> SystemState<S> {
    pub fn new(system: S::System) -> Self {
        let info = S::INFO.system(system);
        Self {
            enabled: true,
            running: false,
            runs: 0,
            turns: 0,
            reading: if info.run() == Some(StageRun::Fixed) { Reading::Open } else { Reading::Provisional },
            cursors: info.logs.iter().map(|_| 0).collect(),
            queue: Queue::default(),
            requests: Requests::default(),
            skipped: Skipped::default(),
            selection: Selection::default(),
            changed_pairs: ChangedPairs::default(),
            scratch: Scratch::default(),
            pair_order: PairOrder::default(),
            name_hash: system.name().bytes().fold(0, |hash, byte| crate::rng::mix(hash ^ u64::from(byte))),
            #[cfg(feature = "parallel")]
            pacer: super::Pacer::default(),
        }
    }
}

/// A world taken apart, so that systems can borrow from it side by side.
pub struct Parts<'a, S: Schema> {
    pub stores: &'a mut S::Stores,
    pub resources: &'a mut S::Resources,
    pub allocator: &'a mut Allocator,
    pub turns: Turns<'a, S>,
    /// By the first system of each wave.
    #[cfg(feature = "parallel")]
    pub waves: &'a mut [super::Pacer],
}

pub struct Turns<'a, S: Schema> {
    pub(crate) structure: &'a Structure,
    pub(crate) time: &'a Time,
    pub(crate) seed: u64,
    pub(crate) systems: &'a mut [SystemState<S>],
}

/// One system's share of a world, apart from what it is granted.
pub struct Turn<'a, S: Schema> {
    pub structure: &'a Structure,
    pub time: &'a Time,
    pub rng: Rng,
    pub queue: &'a mut Queue<S>,
    pub requests: &'a mut Requests<S>,
    pub cursors: &'a [u64],
    pub selection: &'a mut Selection,
    pub changed_pairs: &'a ChangedPairs,
    pub scratch: &'a mut Scratch,
    pub pair_order: &'a mut PairOrder,
    #[cfg(feature = "parallel")]
    pub pacer: &'a mut super::Pacer,
}

impl<'a, S: Schema> Turn<'a, S> {
    #[inline(always)]
    fn new(structure: &'a Structure, time: &'a Time, seed: u64, state: &'a mut SystemState<S>) -> Self {
        Self {
            structure,
            time,
            rng: Rng::for_run(seed, state.name_hash, state.runs),
            queue: &mut state.queue,
            requests: &mut state.requests,
            cursors: &state.cursors,
            selection: &mut state.selection,
            changed_pairs: &state.changed_pairs,
            scratch: &mut state.scratch,
            pair_order: &mut state.pair_order,
            #[cfg(feature = "parallel")]
            pacer: &mut state.pacer,
        }
    }
}

impl<'a, S: Schema> Turns<'a, S> {
    #[inline(always)]
    pub fn of(self, system: S::System) -> Turn<'a, S> {
        Turn::new(self.structure, self.time, self.seed, &mut self.systems[system.index()])
    }

    #[inline(always)]
    pub fn of_each<const N: usize>(self, systems: [S::System; N]) -> [Turn<'a, S>; N] {
        let mut states =
            self.systems.get_disjoint_mut(systems.map(Kind::index)).expect("a wave lists a system once").into_iter();
        core::array::from_fn(
            #[inline(always)]
            |_| {
                Turn::new(
                    self.structure,
                    self.time,
                    self.seed,
                    states.next().expect("there is a state for each system"),
                )
            },
        )
    }
}

/// The entity that an observer is called for.
pub struct Observed<'a, S: Schema> {
    pub entity: Entity,
    pub reason: Reason,
    /// Where it is, or for a despawn observer where it was.
    pub at: Location,
    /// For a despawn observer, its last values.
    pub remains: &'a mut Holder<S>,
}
