//! Constant descriptions of a schema. Each list is in the order of its generated enum.

use core::ops::Range;

use super::Schema;
use crate::structure::{Bookkeeping, Location, Order, Structure, TableId, TableRange, TableSet};
use crate::{Entity, Kind, PairEnd};

/// All that the runtime looks up about a schema.
pub struct Info<S: Schema> {
    /// Steps per second.
    pub tick_rate: f64,
    /// Whether frames must leave the simulation alone.
    pub deterministic: bool,
    /// The archetypes that are not abstract.
    pub archetypes: &'static [ArchetypeInfo<S>],
    /// The archetype of each table.
    pub tables: &'static [S::Archetype],
    /// The names of each partition's states.
    pub states: &'static [&'static [&'static str]],
    /// The relations.
    pub relations: &'static [RelationInfo<S>],
    /// The components with `interpolate = true`.
    pub interpolated: &'static [S::Component],
    /// The stages.
    pub stages: &'static [StageInfo<S>],
    /// The systems, and then the observers.
    pub systems: &'static [SystemInfo<S>],
    /// What sets off each observer.
    pub observers: &'static [(Trigger, S::System)],
    /// The logs of events and removals.
    pub logs: &'static [LogInfo<S>],
}

impl<S: Schema> Info<S> {
    #[inline(always)]
    pub(crate) fn archetype_at(&self, table: TableId) -> S::Archetype {
        self.tables[table.index()]
    }

    #[inline(always)]
    pub(crate) fn archetype(&self, archetype: S::Archetype) -> &'static ArchetypeInfo<S> {
        &self.archetypes[archetype.index()]
    }

    #[inline(always)]
    pub(crate) fn owner_of(&self, table: TableId) -> &'static ArchetypeInfo<S> {
        self.archetype(self.archetype_at(table))
    }

    /// The components that a table has columns of.
    pub(crate) fn columns(&self, table: TableId) -> impl Iterator<Item = S::Component> + use<S> {
        let info = self.owner_of(table);
        let of_states = info.of_states.iter().filter(move |data| match info.storage_of(data.partition) {
            Some(StateStorage::Tables { stride }) => data.is_of(info.state_in(table, data.partition, stride)),
            _ => false,
        });
        info.required.iter().copied().chain(of_states.map(|data| data.component))
    }

    pub(crate) fn state_name(&self, partition: S::Partition, state: u8) -> &'static str {
        self.states[partition.index()][usize::from(state)]
    }

    /// The names of the states that a table stands for.
    pub(crate) fn states_of(&self, table: TableId) -> impl Iterator<Item = &'static str> {
        let info = self.owner_of(table);
        info.partitions.iter().filter_map(move |&(partition, storage)| {
            let StateStorage::Tables { stride } = storage else { return None };
            Some(self.state_name(partition, info.state_in(table, partition, stride)))
        })
    }

    #[inline(always)]
    pub(crate) fn relation(&self, relation: S::Relation) -> &'static RelationInfo<S> {
        &self.relations[relation.index()]
    }

    #[inline(always)]
    pub(crate) fn system(&self, system: S::System) -> &'static SystemInfo<S> {
        &self.systems[system.index()]
    }
}

/// One archetype.
pub struct ArchetypeInfo<S: Schema> {
    /// Which one.
    pub archetype: S::Archetype,
    /// Its own tables.
    pub tables: TableRange,
    /// The components that are its columns.
    pub required: &'static [S::Component],
    /// Those that its entities have in some states.
    pub of_states: &'static [StateData<S>],
    /// Those that its entities may have.
    pub optional: &'static [S::Component],
    /// Its partitions.
    pub partitions: &'static [(S::Partition, StateStorage)],
    /// The relations that it can be an end of.
    pub relations: &'static [S::Relation],
    /// The relation that orders its rows.
    pub grouped_by: Option<S::Relation>,
    /// What its tables keep by row besides their columns.
    pub bookkeeping: Bookkeeping,
    /// How many entities a new world has room for.
    pub capacity: usize,
}

impl<S: Schema> ArchetypeInfo<S> {
    /// With nothing in it, for struct update syntax.
    pub const fn of(archetype: S::Archetype, tables: TableRange) -> Self {
        Self {
            archetype,
            tables,
            required: &[],
            of_states: &[],
            optional: &[],
            partitions: &[],
            relations: &[],
            grouped_by: None,
            bookkeeping: Bookkeeping::None,
            capacity: 0,
        }
    }

    /// The required ones first.
    pub(crate) fn components(&self) -> impl Iterator<Item = S::Component> + Clone + use<S> {
        let of_states = self.of_states.iter().map(|data| &data.component);
        self.required.iter().chain(of_states).chain(self.optional).copied()
    }

    pub(crate) fn fits(&self, component: S::Component) -> bool {
        self.components().any(|own| own == component)
    }

    #[inline]
    pub(crate) fn state_data(&self, component: S::Component) -> Option<&'static StateData<S>> {
        self.of_states.iter().find(|data| data.component == component)
    }

    /// The data of its flag partitions, which has no columns and is kept as optional components are.
    #[inline(always)]
    pub(crate) fn of_flags(&self) -> impl Iterator<Item = S::Component> + Clone {
        let of_flags = self.of_states.iter().filter(|data| self.storage_of(data.partition) == Some(StateStorage::Flag));
        of_flags.map(|data| data.component)
    }

    #[inline(always)]
    pub(crate) fn storage_of(&self, partition: S::Partition) -> Option<StateStorage> {
        self.partitions.iter().find(|(listed, _)| *listed == partition).map(|(_, storage)| *storage)
    }

    /// The state that `table` stands for, in a partition that is stored as tables.
    #[inline(always)]
    pub(crate) fn state_in(&self, table: TableId, partition: S::Partition, stride: u16) -> u8 {
        let states = S::INFO.states[partition.index()].len() as u16;
        ((table.0 - self.tables.start) / stride % states) as u8
    }

    /// The table for these states, ignoring partitions that the archetype does not have.
    pub(crate) fn table_for(&self, states: impl IntoIterator<Item = (S::Partition, u8)>) -> TableId {
        states
            .into_iter()
            .fold(self.tables.first(), |table, (partition, state)| self.table_with(table, partition, state))
    }

    /// The table that differs from `table` only in having this state. A flag leaves the table as it is.
    #[inline(always)]
    pub(crate) fn table_with(&self, table: TableId, partition: S::Partition, state: u8) -> TableId {
        match self.storage_of(partition) {
            Some(StateStorage::Tables { stride }) => {
                let current = self.state_in(table, partition, stride);
                TableId(table.0 - u16::from(current) * stride + u16::from(state) * stride)
            }
            _ => table,
        }
    }
}

/// A component that an entity has exactly while it is in one of some states.
pub struct StateData<S: Schema> {
    /// Which one.
    pub component: S::Component,
    /// The partition of those states.
    pub partition: S::Partition,
    /// Their numbers.
    pub states: &'static [u8],
}

impl<S: Schema> StateData<S> {
    /// Makes one.
    pub const fn of(component: S::Component, partition: S::Partition, states: &'static [u8]) -> Self {
        Self { component, partition, states }
    }

    #[inline(always)]
    #[allow(clippy::manual_contains, reason = "that is a call of `memchr`, which constants do not fold through")]
    pub(crate) fn is_of(&self, state: u8) -> bool {
        self.states.iter().any(|&own| own == state)
    }
}

/// A pair that an entity has for as long as it is in a state.
pub struct Need<S: Schema> {
    /// The partition of that state.
    pub partition: S::Partition,
    /// Its number.
    pub state: u8,
    /// The relation of the pair.
    pub relation: S::Relation,
    /// The end that the entity is; always the source in a symmetric relation.
    pub end: PairEnd,
    /// Whether leaving the state unlinks the pair, unless the next state needs it too.
    pub holds: bool,
    /// The state that an entity without the pair goes to. Following these leads to one that needs nothing.
    pub otherwise: u8,
}

/// How an archetype keeps a partition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateStorage {
    /// A table for each state.
    Tables {
        /// How many tables apart two neighbouring states are.
        stride: u16,
    },
    /// A byte for each row.
    Flag,
}

/// One relation. The fields are its keys in the schema.
pub struct RelationInfo<S: Schema> {
    /// Which one.
    pub relation: S::Relation,
    /// The tables of `source`.
    pub sources: &'static TableSet,
    /// The tables of `target`.
    pub targets: &'static TableSet,
    /// How many pairs each end takes.
    pub cardinality: Cardinality,
    /// What a link does to the pair that an end has already.
    pub when_taken: WhenTaken,
    /// Whether each pair is seen from both ends.
    pub symmetric: bool,
    /// What a source's death does.
    pub on_source_despawn: OnDespawn,
    /// What a target's does.
    pub on_target_despawn: OnDespawn,
    /// Whether it refuses cycles.
    pub acyclic: bool,
    /// Whether it orders its sources' rows.
    pub grouped: bool,
    /// Whether the rows of its ends are kept for a pair system.
    pub keeps_rows: bool,
}

impl<S: Schema> RelationInfo<S> {
    #[inline(always)]
    pub(crate) fn is_many_to_many(&self) -> bool {
        matches!(self.cardinality, Cardinality::ManyToMany)
    }

    #[inline(always)]
    pub(crate) fn refuses_taken_sources(&self) -> bool {
        matches!(self.when_taken, WhenTaken::Refuse)
    }

    #[inline(always)]
    pub(crate) fn refuses_taken_targets(&self) -> bool {
        matches!((self.when_taken, self.cardinality), (WhenTaken::Refuse, Cardinality::OneToOne))
    }
}

/// How many pairs each end of a relation takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cardinality {
    /// A source takes one.
    ManyToOne,
    /// Each end takes one.
    OneToOne,
    /// There is no limit.
    ManyToMany,
}

/// What a link does when an end that takes one pair has another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WhenTaken {
    /// The new pair replaces it.
    Replace,
    /// The link is refused.
    Refuse,
}

/// What the death of one end does to a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnDespawn {
    /// Removes it.
    Release,
    /// Despawns the other end too.
    Cascade,
    /// Leaves the source as an orphan.
    Keep,
}

/// One stage.
pub struct StageInfo<S: Schema> {
    /// Which one.
    pub stage: S::Stage,
    /// When it runs.
    pub run: StageRun,
    /// Its positions in the enum of systems.
    pub systems: Range<usize>,
    /// It runs one time in this many. The `every` of each of its systems includes this factor.
    pub every: u32,
    /// Whether its flush sorts the rows of grouped relations.
    pub regroups: bool,
    /// For an enter or exit stage: all such stages whose `when` holds only while this one's does, itself included.
    pub screen: &'static [S::Stage],
    /// Whether its `when` tests a resource that a load does not bring back.
    pub tests_unsaved: bool,
}

impl<S: Schema> StageInfo<S> {
    /// One whose flush sorts nothing.
    pub const fn of(stage: S::Stage, run: StageRun, systems: Range<usize>) -> Self {
        Self { stage, run, systems, every: 1, regroups: false, screen: &[], tests_unsaved: false }
    }
}

/// When a stage runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StageRun {
    /// In each step.
    Fixed,
    /// In each frame, before its steps.
    EarlyFrame,
    /// In each frame, after them.
    Frame,
    /// Once, before all else.
    Startup,
    /// After a restore or a load.
    Load,
    /// When the game says.
    Manual,
    /// Once its condition has turned true.
    Enter,
    /// Once its condition has turned false.
    Exit,
}

impl StageRun {
    pub(crate) const fn is_turn(self) -> bool {
        matches!(self, Self::Enter | Self::Exit)
    }
}

/// One system or observer.
pub struct SystemInfo<S: Schema> {
    /// Which one.
    pub system: S::System,
    /// `None` for an observer.
    pub stage: Option<S::Stage>,
    /// It runs one time in this many.
    pub every: u32,
    /// The enter stages whose `when` holds whenever its `run_if` does. It does not run until they have.
    pub awaits: &'static [S::Stage],
    /// For a chunk system, the data of flag states that it is given slices of.
    pub sorted: &'static [S::Component],
    /// Groups of optional components. In its tables, the holders of the rarest of each group are listed for it.
    pub listed: &'static [&'static [S::Component]],
    /// What it watches, and its position among the watchers of that subject.
    pub watches: &'static [(Subject<S>, usize)],
    /// The components that it watches behind a handle.
    pub follows: &'static [WatchedFollow<S>],
    /// The resources that it watches.
    pub resources: &'static [WatchedResource<S>],
    /// For an enter or exit observer, the partitions of the states that it is called for.
    pub partitions: &'static [S::Partition],
    /// Whether it writes something that it watches.
    pub hides_own_writes: bool,
    /// Whether a client runs it only for the entities that it owns.
    pub visits_owned: bool,
    /// The tables in which it looks for changes, and for holders.
    pub tables: &'static TableSet,
    /// The logs that it reads, as positions in [`Info::logs`]; it has a cursor for each.
    pub logs: &'static [usize],
    /// For a pair system that needs more than a walk over its sources.
    pub pairs: Option<PairsInfo<S>>,
}

/// `"Handle.Component"` under `changed`.
pub struct WatchedFollow<S: Schema> {
    /// The component with the handle, and the system's position among its watchers.
    pub holder: (S::Component, usize),
    /// The fields that lead to the handle, each after a dot.
    pub fields: &'static str,
    /// The component behind the handle, and the system's position among its watchers.
    pub component: (S::Component, usize),
    /// Whether the handle is that of the system's own entity or source, and whether that of its target.
    pub ends: [bool; 2],
    /// Reads the handle.
    pub handle: ReadHandle<S>,
}

/// Gives the entity that a handle names, or `None` if the entity at the location lacks the component that holds it.
pub type ReadHandle<S> = fn(&<S as Schema>::Stores, &Structure, Location) -> Option<Option<Entity>>;

/// A resource under `changed`.
pub struct WatchedResource<S: Schema> {
    /// Its name.
    pub name: &'static str,
    /// Resources are plain fields that any code can write, so a change shows only in the value.
    pub checksum: fn(&S::Resources) -> u64,
}

/// What is made ready for a pair system.
pub struct PairsInfo<S: Schema> {
    /// Its relation.
    pub relation: S::Relation,
    /// Whether it reads the row of each source's target.
    pub target_rows: bool,
    /// The order that it goes in.
    pub order: Option<Order>,
    /// For each of its watches, whether that is of the source and whether of the target. `None` if it visits all the
    /// pairs of each source that has changed.
    pub ends: Option<&'static [[bool; 2]]>,
}

impl<S: Schema> PairsInfo<S> {
    /// Whether its watches select pairs by key. Otherwise a selected source stands for all that it has.
    #[inline(always)]
    pub(crate) fn are_picked(&self) -> bool {
        let relation = S::INFO.relation(self.relation);
        self.ends.is_some() && (self.order.is_some() || relation.is_many_to_many() || relation.symmetric)
    }
}

impl<S: Schema> SystemInfo<S> {
    /// One that watches nothing, for struct update syntax.
    pub const fn of(system: S::System, stage: Option<S::Stage>) -> Self {
        Self {
            system,
            stage,
            every: 1,
            awaits: &[],
            sorted: &[],
            listed: &[],
            watches: &[],
            follows: &[],
            resources: &[],
            partitions: &[],
            hides_own_writes: false,
            visits_owned: false,
            tables: const { &TableSet::new(&[]) },
            logs: &[],
            pairs: None,
        }
    }

    /// Whether marks choose the rows that it visits.
    #[inline(always)]
    pub(crate) const fn selects(&self) -> bool {
        !self.watches.is_empty() || !self.follows.is_empty()
    }

    /// Whether what it has yet to read is part of the simulation. Frame and load systems start afresh instead.
    pub(crate) fn is_simulated(&self) -> bool {
        !matches!(self.run(), Some(StageRun::EarlyFrame | StageRun::Frame | StageRun::Load))
    }

    #[inline(always)]
    pub(crate) fn run(&self) -> Option<StageRun> {
        self.stage.map(|stage| S::INFO.stages[stage.index()].run)
    }
}

/// One log.
pub struct LogInfo<S: Schema> {
    /// Its event, or the item whose removals it holds.
    pub name: &'static str,
    /// Each system that reads it, and with which of its cursors.
    pub readers: &'static [(S::System, usize)],
}

/// What a system watches.
pub enum Subject<S: Schema> {
    /// A component or tag.
    Component(S::Component),
    /// A relation's pairs.
    Relation(S::Relation),
    /// The state of each entity in a partition.
    Partition(S::Partition),
}

impl<S: Schema> Clone for Subject<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Schema> Copy for Subject<S> {}

/// What an observer is called for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// An entity has come.
    Spawn,
    /// One has gone.
    Despawn,
    /// A move or a conversion has made one match.
    Move,
    /// One has come into its states.
    Enter,
    /// One is about to leave them.
    Exit,
}
