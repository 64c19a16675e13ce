//! What a world is made of: components, resources, events, partitions, archetypes, tables and relations.

use proc_macro2::TokenStream;

use super::{ArchetypeId, ComponentId, Data, Header, List, Model, PartitionId, RelationId, StateId, TableId, Value};
use crate::collections::{Map, Set};

pub type TableSet = Set<TableId>;

/// Whether a value is part of the simulation's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Persistence {
    Saved,
    Transient,
    Derived,
    /// Only for a resource, which no system then writes.
    Constant,
}

#[derive(Debug)]
pub struct Component {
    pub header: Header,
    pub data: Data,
    /// The function that stands in for `Clone`. Never on plain data.
    pub copy: Option<TokenStream>,
    pub is_tag: bool,
    /// `Split` only on plain data.
    pub layout: LayoutChoice,
    /// Only on plain data that holds a float.
    pub interpolate: bool,
    /// Whether the feed of changes has its values.
    pub is_fed: bool,
    pub persistence: Persistence,
    /// The tables that have a column of it, for their archetype or one of their states.
    pub required_in: TableSet,
    /// The tables whose archetype has it as optional, or in a state of a flag. None of these is in `required_in`.
    pub optional_in: TableSet,
    /// All the tables of the archetypes that have it in some states.
    pub by_state: TableSet,
}

impl Component {
    /// Whether the table's entities can gain and lose it by `insert` and `remove`.
    pub fn is_optional_in(&self, table: TableId) -> bool {
        self.optional_in.contains(&table) && !self.by_state.contains(&table)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutChoice {
    Auto,
    Split,
    Whole,
}

#[derive(Debug)]
pub struct Resource {
    pub header: Header,
    pub data: Data,
    /// As for a component.
    pub copy: Option<TokenStream>,
    pub input: bool,
    pub persistence: Persistence,
}

impl Resource {
    pub fn is_constant(&self) -> bool {
        self.persistence == Persistence::Constant
    }
}

#[derive(Debug)]
pub struct Event {
    pub header: Header,
    pub data: Data,
    pub input: bool,
    /// Never with `input`.
    pub outgoing: bool,
}

#[derive(Debug)]
pub struct Partition {
    pub header: Header,
    /// From 1 to 255; the first is the default.
    pub states: List<StateId, Header>,
    /// The components and tags of each state. Those of the first have defaults.
    pub data: List<StateId, Vec<ComponentId>>,
    pub storage: PartitionStorage,
    /// By state. The first state has none.
    pub needs: Vec<Need>,
}

/// A pair that an entity has for as long as it is in a state.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub state: StateId,
    /// Never `transient`.
    pub relation: RelationId,
    /// Always the source in a symmetric relation.
    pub end: PairEnd,
    /// Whether leaving the state unlinks the pair.
    pub holds: bool,
    /// Following these leads to a state without needs. The data of each state on the way has defaults or carries over.
    pub otherwise: StateId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PairEnd {
    Source,
    Target,
}

impl std::fmt::Display for PairEnd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Source { "source" } else { "target" })
    }
}

impl Partition {
    pub fn has_data(&self) -> bool {
        self.data.values().any(|components| !components.is_empty())
    }

    /// The states that an entity can end up in when this one loses its pair, nearest first.
    pub fn fallbacks(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let next = |state| self.needs.iter().find(|need| need.state == state).map(|need| need.otherwise);
        std::iter::successors(next(state), move |&state| next(state)).take(self.states.len())
    }

    pub fn states_with(&self, component: ComponentId) -> impl Iterator<Item = StateId> {
        self.data.iter().filter(move |(_, components)| components.contains(&component)).map(|(state, _)| state)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartitionStorage {
    Tables,
    Flag,
}

/// An archetype with all that it inherits.
#[derive(Debug)]
pub struct Archetype {
    pub header: Header,
    pub is_abstract: bool,
    /// All that it extends, directly or not.
    pub ancestors: Set<ArchetypeId>,
    /// Required components and tags: inherited ones first, then in written order.
    pub components: Vec<ComponentId>,
    /// With `"*"` expanded, and without the required ones.
    pub optional: Set<ComponentId>,
    pub partitions: Set<PartitionId>,
    /// The data of its states, each of one partition. None of it is required or optional.
    pub of_states: Map<ComponentId, PartitionId>,
    /// For required components and those of states. The value has the shape of the component's fields, or of its one type.
    pub defaults: Map<ComponentId, Value>,
    pub capacity: usize,
    /// Its own tables; none if it is abstract.
    pub own_tables: TableSet,
    /// Its own tables, and those of all that extend it.
    pub tables: TableSet,
}

/// An archetype in one combination of the states that are stored as tables. The last partition varies fastest.
#[derive(Debug)]
pub struct Table {
    pub archetype: ArchetypeId,
    pub states: Map<PartitionId, StateId>,
}

#[derive(Debug)]
pub struct Relation {
    pub header: Header,
    pub data: Data,
    pub source: End,
    pub target: End,
    pub cardinality: Cardinality,
    /// Never `Refuse` if it is many-to-many.
    pub when_taken: WhenTaken,
    /// Its ends are then the same, and so are its policies unless the target's is `Keep`. It is not many-to-one,
    /// `acyclic` or `grouped`.
    pub symmetric: bool,
    pub on_target_despawn: OnDespawn,
    /// Never `Keep`.
    pub on_source_despawn: OnDespawn,
    pub acyclic: bool,
    /// Only on a to-one relation, and no table is the source of two grouped relations.
    pub grouped: bool,
    /// Never `Derived`.
    pub persistence: Persistence,
}

#[derive(Clone, Debug)]
pub struct End {
    /// As listed; empty for any entity.
    pub archetypes: Vec<ArchetypeId>,
    pub tables: TableSet,
}

impl End {
    /// Whether some entity of the archetype fits it, in this world or in one that extends the archetype.
    pub fn takes(&self, model: &Model, id: ArchetypeId) -> bool {
        let archetype = &model.archetypes[id];
        let mut lineage = archetype.ancestors.iter().chain([&id]);
        self.archetypes.is_empty()
            || lineage.any(|it| self.archetypes.contains(it))
            || !archetype.tables.is_disjoint(&self.tables)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cardinality {
    ManyToOne,
    OneToOne,
    ManyToMany,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhenTaken {
    Replace,
    Refuse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnDespawn {
    Release,
    Cascade,
    Keep,
}
