//! What is done to a world, and what can be seen of it, in terms that every variant and the model share.

use std::collections::BTreeMap;
use std::fmt::Debug;

use ecsgen_runtime::Entity;

/// An entity, by its place in the order of spawning.
pub type Serial = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Unit,
    Wall,
    Ghost,
}

/// A component. Each holds one number, which for `Mark` is 0 and for `Aim` a serial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Body,
    Name,
    Shield,
    Mark,
    Task,
    Plan,
    Lean,
    Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Axis {
    Work,
    Side,
    Duty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    Parent,
    Post,
    Mate,
    Likes,
    Owns,
    Does,
    Allied,
    Wed,
}

impl Tie {
    pub fn is_symmetric(self) -> bool {
        matches!(self, Self::Allied | Self::Wed)
    }

    /// Which end of a symmetric pair a reader gets first can depend on the order of rows, which the model leaves open.
    pub fn ordered(self, [a, b]: [Serial; 2]) -> [Serial; 2] {
        if self.is_symmetric() { [a.min(b), a.max(b)] } else { [a, b] }
    }
}

/// Those that can hold any number.
pub const PARTS: [Part; 7] = [Part::Body, Part::Name, Part::Shield, Part::Mark, Part::Task, Part::Plan, Part::Lean];
pub const TIES: [Tie; 8] = [Tie::Parent, Tie::Post, Tie::Mate, Tie::Likes, Tie::Owns, Tie::Does, Tie::Allied, Tie::Wed];
pub const BUSY: usize = 1;
/// The `Aim` that a transfer leaves of a handle to an entity that stays behind.
pub const NOBODY: u32 = u32::MAX;

/// What can be done both directly and by command.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// With this number in each required component.
    Spawn(Kind, u32),
    /// A unit that is busy, and then in this state of `Work` with this number in its data.
    SpawnIn(usize, u32),
    Despawn(Serial),
    Insert(Serial, Part, u32),
    /// Inserts an `Aim` at the second.
    Aim(Serial, Serial),
    Remove(Serial, Part),
    Move(Serial, Axis, usize),
    /// With this number in the data of the state.
    MoveWith(Serial, Axis, usize, u32),
    Convert(Serial, Kind),
    ConvertWith(Serial, Kind, u32),
    Link(Tie, Serial, Serial, u32),
    /// With this state of `Duty` for the source.
    LinkAndMove(Tie, Serial, Serial, usize),
    Unlink(Tie, Serial, Serial),
    UnlinkAll(Tie, Serial),
    /// Of `Post`.
    Retarget(Serial, Serial),
}

#[derive(Debug)]
pub enum Step {
    Direct(Op),
    /// A tick in which a system gives these commands.
    Tick(Vec<Op>),
    SpawnUnits(u32),
    MoveBatch(Vec<Serial>, usize),
    DespawnBatch(Vec<Serial>),
    Set(Serial, Part, u32),
    Duplicate(Serial),
    /// Takes an entity out into a holder and adds it again.
    Reinsert(Serial),
    CloneBatch(Vec<Serial>),
    /// With its descendants in `Parent`.
    CloneTree(Serial),
    /// Transfers entities to another world, and back.
    Excursion(Vec<Serial>),
    /// Sends an input event.
    Press(u32),
    /// Takes the outgoing events.
    Drain,
    Clear,
    Snapshot,
    Restore,
    SaveAndLoad,
}

impl Step {
    pub fn operations(&self) -> u64 {
        if let Self::Tick(commands) = self { commands.len() as u64 + 1 } else { 1 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    pub kind: Kind,
    pub parts: BTreeMap<Part, u32>,
    pub states: BTreeMap<Axis, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub tie: Tie,
    pub source: Serial,
    pub target: Serial,
    pub payload: u32,
    pub orphan: bool,
}

/// What a reader or an observer was told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note<E = Serial> {
    ChangedEarly(E),
    ChangedLate(E),
    ChangedPair(E, E),
    /// With the ends in the order of spawning.
    ChangedAlliance(E, E),
    Heard(E),
    Removed(E, Part, u32),
    Unlinked(Tie, E, E, u32),
    NoLongerUnit(E),
    Mourned(E, u32),
    ParentChanged(E),
    Weight(u32),
    Pressed(u32),
    /// An outgoing event's step and weight.
    Drained(u64, u32),
    ChangedSide(E),
    /// With its `Lean`.
    Entered(E, u32),
    Exited(E, u32),
    /// With the first component that the system watches behind `Aim`.
    Woken(E, Part),
}

impl<E> Note<E> {
    pub fn by_serial(self, serial: impl Fn(E) -> Serial) -> Note {
        match self {
            Self::ChangedEarly(e) => Note::ChangedEarly(serial(e)),
            Self::ChangedLate(e) => Note::ChangedLate(serial(e)),
            Self::ChangedPair(a, b) => Note::ChangedPair(serial(a), serial(b)),
            Self::ChangedAlliance(a, b) => {
                let [a, b] = Tie::Allied.ordered([serial(a), serial(b)]);
                Note::ChangedAlliance(a, b)
            }
            Self::ParentChanged(e) => Note::ParentChanged(serial(e)),
            Self::Weight(total) => Note::Weight(total),
            Self::Pressed(key) => Note::Pressed(key),
            Self::Drained(step, total) => Note::Drained(step, total),
            Self::ChangedSide(e) => Note::ChangedSide(serial(e)),
            Self::Entered(e, lean) => Note::Entered(serial(e), lean),
            Self::Exited(e, lean) => Note::Exited(serial(e), lean),
            Self::Woken(e, part) => Note::Woken(serial(e), part),
            Self::Heard(e) => Note::Heard(serial(e)),
            Self::Removed(e, part, value) => Note::Removed(serial(e), part, value),
            Self::Unlinked(tie, a, b, payload) => {
                let [a, b] = tie.ordered([serial(a), serial(b)]);
                Note::Unlinked(tie, a, b, payload)
            }
            Self::NoLongerUnit(e) => Note::NoLongerUnit(serial(e)),
            Self::Mourned(e, value) => Note::Mourned(serial(e), value),
        }
    }
}

/// Where a body with this value stands.
pub fn spot(value: u32) -> [u32; 2] {
    [value % 5, value / 5]
}

#[derive(Default)]
pub struct Picture {
    pub things: Vec<(Serial, Thing)>,
    /// By relation, then source, then in link order.
    pub leaving: Vec<Pair>,
    /// By relation, then target, then in link order: each target and source.
    pub arriving: Vec<(Tie, Serial, Serial)>,
    /// The matches of two named queries and the answers of four indexes, sorted.
    pub matches: [Vec<Serial>; 6],
    /// Since the last picture, sorted.
    pub notes: Vec<Note>,
}

impl Picture {
    pub fn difference(&self, model: &Self) -> Option<String> {
        fn first<T: PartialEq + Debug>(what: &str, world: &[T], model: &[T]) -> Option<String> {
            let at = (0..world.len().max(model.len())).find(|&at| world.get(at) != model.get(at))?;
            Some(format!("{what} differ: the world has {:?} and the model {:?}", world.get(at), model.get(at)))
        }

        first("entities", &self.things, &model.things)
            .or_else(|| first("targets", &self.leaving, &model.leaving))
            .or_else(|| first("sources", &self.arriving, &model.arriving))
            .or_else(|| first("matches", &self.matches, &model.matches))
            .or_else(|| first("readers", &self.notes, &model.notes))
    }
}

pub type Notes = Vec<Note<Entity>>;

/// The commands for the next tick.
#[derive(Default)]
pub struct Script {
    pub commands: Vec<Op>,
    /// By serial.
    pub handles: Vec<Entity>,
}
