//! What runs: queries, stages and systems.

use proc_macro2::TokenStream;

use super::{
    ArchetypeId, ComponentId, EnumId, EventId, Header, LocalId, Model, Nearness, Part, PartitionId, Point, QueryId,
    RelationId, ResourceId, StageId, StateId, TableSet, Ty, Wrap,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
}

/// The query keys.
#[derive(Debug, Default)]
pub struct Query {
    /// Reads and then writes, in written order. A component appears once, and a tag only as a read with `maybe`.
    pub terms: Vec<Term>,
    pub with: Vec<Filter>,
    pub without: Vec<Filter>,
    pub any: Vec<Filter>,
    /// The tables in which a row can match: by the terms, the filters, the relation's end (for a pair), and the
    /// system's `changed` and `added`.
    pub tables: TableSet,
}

impl Query {
    /// The partitions of the states under `with`.
    pub fn partitions_named(&self) -> impl Iterator<Item = PartitionId> {
        self.with.iter().filter_map(|filter| if let Filter::State(id, _) = filter { Some(*id) } else { None })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub component: ComponentId,
    pub access: Access,
    /// Written with a trailing `?`.
    pub maybe: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Component(ComponentId),
    Archetype(ArchetypeId),
    State(PartitionId, StateId),
    Source(RelationId),
    Target(RelationId),
}

/// Which rows of a table pass a filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    None,
    Some,
    All,
}

#[derive(Debug)]
pub struct NamedQuery {
    pub header: Header,
    pub query: Query,
    /// At most one of each kind.
    pub indexes: Vec<Index>,
    /// Whether it has a system's own entities too. That system's rows then hold nothing that either could see changed.
    pub includes_self: bool,
}

#[derive(Debug)]
pub struct Index {
    /// A part of a component that is a term of the query, and not `maybe`.
    pub by: Part<ComponentId>,
    pub kind: IndexKind,
}

#[derive(Debug)]
pub enum IndexKind {
    /// `cell` is finite and above zero.
    Near {
        point: Point,
        cell: f64,
        wrap: Option<Wrap>,
    },
    Key,
    Sort,
}

#[derive(Debug)]
pub struct Stage {
    pub header: Header,
    pub run: StageRun,
    pub run_if: Vec<Condition>,
    /// At least one for an enter or exit stage, and none for another.
    pub when: Vec<Condition>,
    /// At least 1, and 1 unless it is a fixed, frame or manual stage.
    pub every: u32,
}

impl Model {
    /// Whether it is a frame stage that `update` runs before the steps, being declared before the first fixed stage.
    pub fn is_early_frame(&self, id: StageId) -> bool {
        let first_fixed = || self.stages.iter().find(|(_, stage)| stage.run == StageRun::Fixed);
        self.stages[id].run == StageRun::Frame && first_fixed().is_some_and(|(fixed, _)| id < fixed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageRun {
    Fixed,
    Frame,
    Startup,
    Load,
    Manual,
    Enter,
    Exit,
}

#[derive(Debug)]
pub struct System {
    pub header: Header,
    /// The path of the user's function.
    pub function: TokenStream,
    /// `None` for an observer.
    pub stage: Option<StageId>,
    pub kind: SystemKind,
    /// The systems of its stage that `after` and `before` put ahead of it, directly.
    pub after: Vec<super::SystemId>,
    pub resources: Vec<(ResourceId, Access)>,
    /// `sum`, `min` and `max`, on a system that loops over rows. None is among `resources`, and each is a few numbers.
    pub folds: Vec<(ResourceId, Fold)>,
    pub receives: Vec<EventId>,
    pub sends: Vec<EventId>,
    /// A pair system lists its own relation only to navigate it (`Read`) or to edit the pair's payload (`Write`).
    pub relations: Vec<(RelationId, Access)>,
    /// No two of them share a table in which one writes a component that the other names.
    pub queries: Vec<QueryId>,
    /// `changed`, `added` and `due`. For a pair system: its own relation, and components of its ends.
    pub watches: Vec<Watch>,
    /// The paths under `changed`. Each has two of `watches`, which say at which ends; its handle need not be a term.
    pub watched_follows: Vec<Follow>,
    /// The resources under `changed`.
    pub watched_resources: Vec<ResourceId>,
    pub locals: Vec<LocalId>,
    /// Not on a chunk system.
    pub follows: Vec<Follow>,
    /// Empty for an observer.
    pub removed: Vec<Removable>,
    /// What a despawn observer lists under `removed`.
    pub former_pairs: Vec<RelationId>,
    /// Only in a load stage.
    pub restored: bool,
    /// None is abstract.
    pub spawn: Vec<ArchetypeId>,
    /// Whether its commands can spawn. A module's can, even in a world where nothing extends what it lists.
    pub spawns: bool,
    /// False for a frame or load system of a deterministic schema.
    pub has_commands: bool,
    /// Whether it is declared in a frame stage, so that its rows have `interpolate` components blended too.
    pub blends: bool,
    /// Only on an `Each`, `Chunk` or `Pair` system, in a world with the "parallel" feature.
    pub parallel: bool,
    pub vectorize: Option<bool>,
    /// `Server` in a world that does not replicate.
    pub side: super::Side,
    /// Only on an `Each` or `Pair` system.
    pub rare_effects: bool,
    pub run_if: Vec<Condition>,
    /// Its own `every` times its stage's. At least 1, and 1 for an observer.
    pub every: u32,
}

/// A value that one system keeps between its runs.
#[derive(Debug)]
pub struct Local {
    /// The header of its system.
    pub owner: Header,
    /// The header of its type.
    pub header: Header,
    /// A declared type or enum, with a default.
    pub ty: Ty,
    pub is_saved: bool,
}

impl Local {
    /// As saves and checksums call it.
    pub fn label(&self) -> String {
        format!("{}.{}", self.owner.name, self.header.name)
    }

    /// The others that it may have in a save.
    pub fn former_labels(&self) -> Vec<String> {
        let [owners, types] =
            [&self.owner, &self.header].map(|it| [vec![it.name.to_string()], it.was.clone()].concat());
        owners.iter().flat_map(|owner| types.iter().map(move |ty| format!("{owner}.{ty}"))).skip(1).collect()
    }
}

impl System {
    /// Its stage's `run_if`, and then its own.
    pub fn conditions<'m>(&'m self, model: &'m Model) -> impl Iterator<Item = &'m Condition> {
        self.stage.iter().flat_map(|&id| &model.stages[id].run_if).chain(&self.run_if)
    }
}

#[derive(Debug)]
pub enum SystemKind {
    Once,
    Each(Query),
    /// Its terms are required in all its tables, and none is `maybe`. No listed query shares a table with it in
    /// which either writes a component that the other names.
    Chunk(Query),
    /// It lists nothing and has no watches.
    Exclusive,
    Pair {
        pairs: Pairs,
        source: Query,
        target: Query,
        order: PairOrder,
    },
    /// It has no watches.
    Observer(Trigger, Query),
}

impl SystemKind {
    /// The type, in the system's module, that stands for the entities that its function is given.
    pub fn row_type(&self) -> Option<&'static str> {
        match self {
            Self::Once | Self::Exclusive => None,
            Self::Each(_) | Self::Observer(..) => Some("Row"),
            Self::Chunk(_) => Some("Chunk"),
            Self::Pair { .. } => Some("Pair"),
        }
    }
}

/// Where a pair system's pairs come from.
#[derive(Debug)]
pub enum Pairs {
    Linked(RelationId),
    /// Such a system has no `order`, and does not watch its targets. Only one with `near` has `rare_effects`.
    Searched(Box<Search>),
}

/// Every source with every other target, or with those near it.
#[derive(Debug)]
pub struct Search {
    pub near: Option<Nearness>,
    /// Not with watches.
    pub unordered: bool,
}

impl std::fmt::Display for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.unordered { "each unordered pair" } else { "each pair" })?;
        match &self.near {
            None => f.write_str(" of a source and another target"),
            Some(Nearness { by, within, wrap, .. }) => {
                write!(f, " whose {} is within {within}", by.text)?;
                wrap.iter().try_for_each(|wrap| write!(f, ", in a world that wraps at {wrap}"))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairOrder {
    Sources,
    /// As `Sources`, but a pair of a symmetric relation that could come from both ends comes only from the first.
    Unordered,
    TargetsFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Spawn,
    Despawn,
    Move,
    /// Its `with` names a state, and so does that of `Exit`.
    Enter,
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Watch {
    pub subject: Watched,
    pub kind: WatchKind,
    /// Whether it is of the system's own entity or source, and whether of its target.
    pub ends: [bool; 2],
}

/// `"Handle.Component"` under `read`: a component of the entity that a row's handle names.
#[derive(Debug)]
pub struct Follow {
    /// 1 for the target of a pair, and otherwise 0.
    pub side: usize,
    /// A part of a component that is a term of that side, and not `maybe`.
    pub handle: Part<ComponentId>,
    /// The way from that component to the handle, or to an `Option` of one.
    pub path: Vec<super::Step>,
    /// The system writes it nowhere.
    pub component: ComponentId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watched {
    Component(ComponentId),
    Relation(RelationId),
    Partition(PartitionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WatchKind {
    Changed,
    Added,
    /// Only of a timer, and not in a target.
    Due,
    /// Of the component that holds the handle, for one of the system's `watched_follows`.
    Handle(usize),
    /// Of the component behind that handle.
    Named(usize),
}

impl Watch {
    /// Whether the marks select the entity or pair that has them, rather than those that follow a handle.
    pub fn is_direct(&self) -> bool {
        !matches!(self.kind, WatchKind::Handle(_) | WatchKind::Named(_))
    }
}

impl Follow {
    /// The fields that lead to the handle, each after a dot.
    pub fn fields(&self) -> &str {
        self.handle.text.find('.').map_or("", |dot| &self.handle.text[dot..])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Removable {
    Component(ComponentId),
    Relation(RelationId),
    Archetype(ArchetypeId),
}

/// One test under `run_if` or `when`.
#[derive(Debug)]
pub struct Condition {
    pub resource: ResourceId,
    /// The position of the field; `None` for the value of a newtype resource.
    pub field: Option<usize>,
    /// The enum variant that the value must be; `None` for a `bool`, which must be true.
    pub variant: Option<(EnumId, usize)>,
    pub negated: bool,
}

impl super::Model {
    pub fn coverage(&self, filter: Filter, table: super::TableId) -> Coverage {
        let when = |holds: bool, coverage| if holds { coverage } else { Coverage::None };
        match filter {
            Filter::Component(id) if self.components[id].required_in.contains(&table) => Coverage::All,
            Filter::Component(id) => when(self.components[id].optional_in.contains(&table), Coverage::Some),
            Filter::Archetype(id) => when(self.archetypes[id].tables.contains(&table), Coverage::All),
            Filter::State(partition, state) => match self.tables[table].states.get(&partition) {
                Some(stored) => when(*stored == state, Coverage::All),
                None => {
                    let archetype = &self.archetypes[self.tables[table].archetype];
                    when(archetype.partitions.contains(&partition), Coverage::Some)
                }
            },
            Filter::Source(id) => when(self.relations[id].source.tables.contains(&table), Coverage::Some),
            Filter::Target(id) => when(self.relations[id].target.tables.contains(&table), Coverage::Some),
        }
    }
}

impl Model {
    pub fn watched_header(&self, subject: Watched) -> &Header {
        match subject {
            Watched::Component(id) => &self.components[id].header,
            Watched::Relation(id) => &self.relations[id].header,
            Watched::Partition(id) => &self.partitions[id].header,
        }
    }

    /// What a watch looks at, as a schema writes it. `None` for that of a handle, which is part of another.
    pub fn watched_name(&self, system: &System, watch: &Watch) -> Option<String> {
        let name = &self.watched_header(watch.subject).name;
        match watch.kind {
            WatchKind::Handle(_) => None,
            WatchKind::Named(follow) => Some(format!("{}.{name}", system.watched_follows[follow].handle.text)),
            _ => Some(name.to_string()),
        }
    }

    /// The name of its field in the system's row.
    pub fn field_of(&self, system: &System, follow: &Follow) -> String {
        let name = |id: ComponentId| self.name_in(system.header.module(), &self.components[id].header).snake_text();
        let fields = follow.handle.text.split('.').skip(1).map(heck::ToSnakeCase::to_snake_case);
        Vec::from_iter([name(follow.handle.item)].into_iter().chain(fields).chain([name(follow.component)])).join("_")
    }

    /// As a schema writes it.
    pub fn filter_name(&self, filter: Filter) -> String {
        match filter {
            Filter::Component(id) => self.components[id].header.name.to_string(),
            Filter::Archetype(id) => self.archetypes[id].header.name.to_string(),
            Filter::State(id, state) => {
                format!("{}.{}", self.partitions[id].header.name, self.partitions[id].states[state].name)
            }
            Filter::Source(id) => self.relations[id].header.name.to_string(),
            Filter::Target(id) => format!("{}.target", self.relations[id].header.name),
        }
    }
}
