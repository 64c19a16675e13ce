//! The checked schema. Every index is in range and every rule holds, so later stages cannot fail.
//!
//! Items are sorted by name, so that moving a table within a file changes nothing. Stages and systems keep the order
//! in which they run.

mod containers;
mod data;
mod index;
mod items;
mod lanes;
mod modules;
mod moves;
mod name;
mod nearness;
mod network;
mod opaque;
mod parts;
mod systems;

use std::rc::Rc;

use crate::collections::{Map, Set};

pub use containers::*;
pub use data::*;
pub use index::*;
pub use items::*;
pub use lanes::{MOST_LANES, Member, Split, Step};
pub use modules::{Module, ModuleItem, path_spelling};
pub use moves::FormerPlace;
pub use name::*;
pub use nearness::{Nearness, Number, Radius, Wrap};
pub use network::{Network, Replicated, Replication, Side};
pub use opaque::Interior;
pub use parts::{Part, Point};
pub use systems::*;

#[derive(Debug)]
pub struct Model {
    pub world: WorldSettings,
    /// What the game's Cargo.toml says.
    pub glam: GlamMath,
    /// Each comes after those that it uses.
    pub modules: List<ModuleId, Module>,
    /// If the root is a module: that of its schema, by which code that is generated against it knows its version.
    pub fingerprint: Option<u64>,
    /// If the root is a module: the crates that its schema names, which a game reaches through it.
    pub crates: Set<String>,
    /// Whether an expression of a game's names a declared type, which it then does as `data::Name`.
    pub quotes_data: bool,
    /// The types and functions that the root names by path, by the spelling of that path.
    pub imports: Map<String, Import>,
    pub enums: List<EnumId, Enum>,
    pub types: List<TypeId, NamedType>,
    /// Components and tags together: a tag is a component with no data.
    pub components: List<ComponentId, Component>,
    pub resources: List<ResourceId, Resource>,
    pub events: List<EventId, Event>,
    pub partitions: List<PartitionId, Partition>,
    pub archetypes: List<ArchetypeId, Archetype>,
    /// Every table, by archetype name and then state. An archetype's tables are adjacent.
    pub tables: List<TableId, Table>,
    pub relations: List<RelationId, Relation>,
    pub queries: List<QueryId, NamedQuery>,
    pub stages: List<StageId, Stage>,
    /// By stage and then in running order; observers come last, in declared order as amended by `after` and `before`.
    pub systems: List<SystemId, System>,
    pub locals: List<LocalId, Local>,
    /// Those with longer paths come first. No two have one source and path, nor does the present schema save a value there.
    pub former_places: Vec<FormerPlace>,
    pub network: Network,
    /// All that a `Value::Shared` refers to.
    pub shared_defaults: Vec<Rc<SharedDefault>>,
}

/// The one place at which the output spells out a path of the user's, so that a mistake in it gives one error.
#[derive(Debug)]
pub struct Import {
    pub path: proc_macro2::TokenStream,
    /// It ends in an underscore, as no declared name does.
    pub alias: proc_macro2::Ident,
    /// The first key that has the path, and its file.
    pub key: String,
}

#[derive(Debug)]
pub struct WorldSettings {
    /// Whether the root is a module, which has no world of its own.
    pub is_module: bool,
    pub name: Name,
    pub doc: Option<String>,
    pub tick_rate: f64,
    pub features: Features,
    pub deterministic: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    pub snapshot: bool,
    pub save: bool,
    pub prefabs: bool,
    pub parallel: bool,
    pub feed: bool,
    pub replicate: bool,
}

impl Features {
    pub fn has_feed(self) -> bool {
        self.feed || self.replicate
    }
}

impl Model {
    /// The headers of the items of the shared namespace, but for queries. A component that is also used as a type comes
    /// twice.
    pub fn data_headers(&self) -> impl Iterator<Item = &Header> {
        (self.components.values().map(|it| &it.header))
            .chain(self.partitions.values().map(|it| &it.header))
            .chain(self.archetypes.values().map(|it| &it.header))
            .chain(self.relations.values().map(|it| &it.header))
            .chain(self.resources.values().map(|it| &it.header))
            .chain(self.events.values().map(|it| &it.header))
            .chain(self.enums.values().map(|it| &it.header))
            .chain(self.types.values().map(|it| &it.header))
    }
}
