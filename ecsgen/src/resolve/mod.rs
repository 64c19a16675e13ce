//! From parsed trees to the model: names become indices, and every rule is checked.
//!
//! After an error the resolver carries on with a harmless stand-in, to find the other errors in the same run. A model
//! that holds a stand-in never leaves this module.

mod access;
mod aliasing;
mod archetypes;
mod condition;
mod data;
mod declarations;
mod derives;
mod determinism;
mod folds;
mod follows;
mod idle;
mod imports;
mod indexes;
mod items;
mod known;
mod locals;
mod modules;
mod moves;
mod names;
mod nearness;
mod needs;
mod network;
mod order;
mod overrides;
mod pairs;
mod queries;
mod rollback;
mod rust;
mod scopes;
mod sharing;
mod sides;
mod stack;
mod stages;
mod symmetry;
mod systems;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod timers;
mod types;
mod unsaved;
mod unused;
mod values;
mod wakeups;

use declarations::{Declarations, Symbol};
use scopes::Scopes;

use crate::collections::{Map, Set};
use crate::diagnostic::{Diagnostics, Draft};
use crate::limits;
use crate::model::{Data, Features, List, Model, Network, QueryId, StageId, TypeId, WorldSettings};
use crate::parse::grammar::KeyRule;
use crate::parse::keys::{self, Feature};
use crate::parse::{Files, Schema, Table};
use crate::source::Span;

pub fn resolve(schema: &Schema, diagnostics: &mut Diagnostics) -> Option<Model> {
    let (world, scopes) = (world_settings(schema.files(None), diagnostics), Scopes::new(schema));
    let declared = Declarations::gather(schema, &scopes, &world.name, diagnostics)?;
    let mut resolver = Resolver {
        schema,
        scopes: &scopes,
        declared: &declared,
        diagnostics,
        model: empty_model(world),
        type_progress: Map::new(),
        item_data: Map::new(),
        item_types: Map::new(),
        foreign_types: Map::new(),
        query_uses: List::default(),
        stage_uses: List::default(),
        table_matches: 0,
        default_functions: Set::new(),
        quoted: Map::new(),
    };
    resolver.modules();
    resolver.declared_types();
    resolver.components();
    resolver.resources();
    resolver.former_places();
    resolver.events();
    resolver.partitions();
    resolver.archetypes()?;
    resolver.relations();
    resolver.needs();
    resolver.replication();
    resolver.named_queries();
    resolver.stages();
    resolver.systems();
    resolver.name_imports();
    resolver.warn_of_unused_items();
    resolver.warn_of_idle_modules();
    resolver.warn_of_large_values();
    (resolver.diagnostics.error_count() == 0).then_some(resolver.model)
}

struct Resolver<'a> {
    schema: &'a Schema,
    scopes: &'a Scopes<'a>,
    declared: &'a Declarations<'a>,
    diagnostics: &'a mut Diagnostics,
    model: Model,
    type_progress: Map<Symbol, types::Progress>,
    /// The data of each component and resource, which a field may need ahead of the item's turn.
    item_data: Map<Symbol, Data>,
    /// The entry among the types of each that is used as one.
    item_types: Map<Symbol, TypeId>,
    /// Which of the user's types are taken, by the role that they play and their spelling.
    foreign_types: Map<(&'static str, String), Span>,
    query_uses: List<QueryId, Vec<queries::Use<'a>>>,
    stage_uses: List<StageId, Vec<queries::Use<'a>>>,
    table_matches: usize,
    /// The names that shared defaults have taken.
    default_functions: Set<String>,
    /// By the spelling of the path.
    quoted: Map<String, imports::Quoted>,
}

impl Resolver<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>) -> Draft<'_> {
        self.diagnostics.error(span, message)
    }

    /// Reports each of `keys` that is written, though it means nothing for `subject`.
    fn refuse_keys(&mut self, table: &Table, keys: &[KeyRule], subject: &str, help: &str) {
        for key in table.keys_among(keys) {
            self.error(key.span, format!("{subject} cannot have `{key}`")).help(help);
        }
    }
}

fn world_settings(root: &Files, diagnostics: &mut Diagnostics) -> WorldSettings {
    let (table, is_module) = (root.world(), root.is_module());
    let name = match table.word(keys::world::NAME) {
        Some(word) => {
            let name = names::name(word, diagnostics);
            if names::is_built_in(&name) {
                diagnostics.error(word.span, format!("the name `{word}` is reserved"));
            }
            name
        }
        None => names::built_in("World"),
    };
    let tick_rate = table.number(keys::world::TICK_RATE).unwrap_or(60.0);
    if let Some(node) = table.get(keys::world::TICK_RATE).filter(|_| !limits::TICK_RATES.contains(&tick_rate)) {
        let (min, max) = limits::TICK_RATES.into_inner();
        diagnostics.error(node.span, format!("`tick_rate` must be from {min} to {max}, but is {tick_rate}"));
    }
    if let Some(node) = table.get(keys::world::STRICT).filter(|_| table.flag(keys::world::STRICT) == Some(false)) {
        diagnostics.error(node.span, "`strict` cannot be `false`: a write that would be lost never compiles").help(
            "delete the key, add a `*` wherever the compiler finds a `Copied<T>` and wants a `T`, and pass \
             `id.entity()` to a command that it says an archetype cannot take",
        );
    }
    let has = |feature| table.choices(keys::world::FEATURES).any(|listed| listed == feature);
    WorldSettings {
        is_module,
        name,
        doc: names::doc(table),
        tick_rate,
        features: Features {
            snapshot: has(Feature::Snapshot),
            save: has(Feature::Save),
            prefabs: has(Feature::Prefabs),
            parallel: has(Feature::Parallel),
            feed: has(Feature::Feed),
            replicate: has(Feature::Replicate),
        },
        deterministic: table.enabled(keys::world::DETERMINISTIC).is_some(),
    }
}

fn empty_model(world: WorldSettings) -> Model {
    Model {
        world,
        glam: crate::model::GlamMath::default(),
        modules: List::default(),
        fingerprint: None,
        crates: Set::new(),
        quotes_data: false,
        imports: Map::new(),
        enums: List::default(),
        types: List::default(),
        components: List::default(),
        resources: List::default(),
        events: List::default(),
        partitions: List::default(),
        archetypes: List::default(),
        tables: List::default(),
        relations: List::default(),
        queries: List::default(),
        stages: List::default(),
        systems: List::default(),
        locals: List::default(),
        former_places: Vec::new(),
        network: Network::default(),
        shared_defaults: Vec::new(),
    }
}
