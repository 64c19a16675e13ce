//! Constant descriptions of a schema. Each list is in the order of its generated enum.

use super::{Kind, Schema};
use crate::structure::{TableId, TableRange, TableSet};

pub struct Info<S: Schema> {
    pub tick_rate: f64,
    pub archetypes: &'static [ArchetypeInfo<S>],
    /// The archetype of each table.
    pub tables: &'static [S::Archetype],
    /// The names of each partition's states.
    pub states: &'static [&'static [&'static str]],
    pub relations: &'static [RelationInfo],
    pub interpolated: &'static [S::Component],
    pub stages: &'static [StageInfo],
    pub systems: &'static [SystemInfo<S>],
    pub observers: &'static [(Trigger, S::System)],
    /// The readers of each log: a system, and which of its cursors.
    pub logs: &'static [&'static [(S::System, usize)]],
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

    /// The names of the states that a table stands for.
    pub(crate) fn states_of(&self, table: TableId) -> impl Iterator<Item = &'static str> {
        let info = self.archetype(self.archetype_at(table));
        info.partitions.iter().filter_map(move |&(partition, storage)| {
            let StateStorage::Tables { stride } = storage else { return None };
            Some(self.states[partition.index()][usize::from(info.state_in(table, partition, stride))])
        })
    }

    #[inline(always)]
    pub(crate) fn relation(&self, relation: S::Relation) -> &'static RelationInfo {
        &self.relations[relation.index()]
    }

    #[inline(always)]
    pub(crate) fn system(&self, system: S::System) -> &'static SystemInfo<S> {
        &self.systems[system.index()]
    }
}

pub struct ArchetypeInfo<S: Schema> {
    pub tables: TableRange,
    pub required: &'static [S::Component],
    pub optional: &'static [S::Component],
    pub partitions: &'static [(S::Partition, StateStorage)],
    /// The relations that it can be an end of.
    pub relations: &'static [S::Relation],
    /// The relation that orders its rows.
    pub grouped_by: Option<S::Relation>,
    pub capacity: usize,
}

impl<S: Schema> ArchetypeInfo<S> {
    /// An archetype with nothing in it, for struct update syntax.
    pub const EMPTY: Self = Self {
        tables: TableRange::new(0, 0),
        required: &[],
        optional: &[],
        partitions: &[],
        relations: &[],
        grouped_by: None,
        capacity: 0,
    };

    pub(crate) fn fits(&self, component: S::Component) -> bool {
        self.required.contains(&component) || self.optional.contains(&component)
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateStorage {
    /// Neighbouring states are `stride` tables apart.
    Tables {
        stride: u16,
    },
    Flag,
}

pub struct RelationInfo {
    pub sources: &'static TableSet,
    pub targets: &'static TableSet,
    pub cardinality: Cardinality,
    pub on_source_despawn: OnDespawn,
    pub on_target_despawn: OnDespawn,
    pub acyclic: bool,
    pub grouped: bool,
    pub keeps_target_rows: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cardinality {
    ManyToOne,
    OneToOne,
    ManyToMany,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnDespawn {
    Release,
    Cascade,
    Keep,
}

pub struct StageInfo {
    pub run: StageRun,
    /// Positions in the enum of systems.
    pub systems: core::ops::Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StageRun {
    Fixed,
    /// A frame stage declared before the first fixed one.
    EarlyFrame,
    Frame,
    Startup,
    Load,
    Manual,
}

pub struct SystemInfo<S: Schema> {
    /// `None` for an observer.
    pub stage: Option<S::Stage>,
    pub every: u32,
    /// What it watches, and its position among the readers of that subject.
    pub watches: &'static [(Subject<S>, usize)],
    /// Whether it writes something that it watches.
    pub hides_own_writes: bool,
    /// The tables in which it looks for changes.
    pub tables: &'static TableSet,
    /// The logs that it reads, as positions in [`Info::logs`]; it has a cursor for each.
    pub logs: &'static [usize],
    /// The relation whose target rows it reads.
    pub target_rows: Option<S::Relation>,
}

impl<S: Schema> SystemInfo<S> {
    /// A system with no stage that watches nothing, for struct update syntax.
    pub const EMPTY: Self = Self {
        stage: None,
        every: 1,
        watches: &[],
        hides_own_writes: false,
        tables: &TableSet::new(&[]),
        logs: &[],
        target_rows: None,
    };

    #[inline(always)]
    pub(crate) fn run(&self) -> Option<StageRun> {
        self.stage.map(|stage| S::INFO.stages[stage.index()].run)
    }
}

pub enum Subject<S: Schema> {
    Component(S::Component),
    Relation(S::Relation),
}

impl<S: Schema> Clone for Subject<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Schema> Copy for Subject<S> {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watch {
    Changed,
    Added,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    Spawn,
    Despawn,
    Move,
}
