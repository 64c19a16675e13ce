//! Paths to the schema's items from other generated files, and names for locals.
//!
//! No name from a schema ends in an underscore, but for the keywords `self`, `Self`, `super` and `crate`. So where the
//! schema's types are in scope without a path, as in `data.rs` and `tables.rs`, each name of the generator's does.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Emitter;
use crate::collections::{Map, Set};
use crate::model::{
    ArchetypeId, ComponentId, Header, List, LocalId, Model, PartitionId, RelationId, StageId, StateId, SystemId,
    TableId, identifier,
};
use crate::plan::{LogSubject, Plan};
use crate::template::quote;

/// Hands out identifiers that differ from each other, and from some that are taken.
pub struct Namer(Set<String>);

impl Namer {
    pub fn new(taken: &[&str]) -> Self {
        Self(taken.iter().map(|&name| name.into()).collect())
    }

    pub fn fresh(&mut self, wanted: &str) -> Ident {
        let mut name = wanted.to_owned();
        for suffix in 2.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = format!("{wanted}_{suffix}");
        }
        identifier(&name)
    }
}

/// The constants that name the tables.
pub struct TableNames {
    pub archetypes: List<ArchetypeId, Ident>,
    pub tables: List<TableId, Ident>,
}

impl TableNames {
    pub fn new(model: &Model) -> Self {
        let mut namer = Namer::new(&["ALL"]);
        let archetypes: List<_, _> =
            model.archetypes.values().map(|it| namer.fresh(&it.header.name.snake_text().to_uppercase())).collect();
        let tables = model.tables.values().map(|table| {
            let archetype = &model.archetypes[table.archetype];
            if archetype.own_tables.len() == 1 {
                return Ident::clone(&archetypes[table.archetype]);
            }
            let states = table
                .states
                .iter()
                .map(|(&partition, &state)| model.partitions[partition].states[state].name.snake_text());
            namer.fresh(
                &Vec::from_iter([archetype.header.name.snake_text()].into_iter().chain(states))
                    .join("_")
                    .to_uppercase(),
            )
        });
        Self { tables: tables.collect(), archetypes }
    }
}

/// The fields that hold logs and local state. A component's or relation's own field has its name.
pub struct StoreFields {
    logs: Map<LogSubject, Ident>,
    pub locals: List<LocalId, Ident>,
}

impl StoreFields {
    pub fn new(plan: &Plan) -> Self {
        let model = plan.model;
        let headers =
            model.components.values().map(|it| &it.header).chain(model.relations.values().map(|it| &it.header));
        let taken = Vec::from_iter(headers.map(|header| header.name.snake_text()));
        let mut namer = Namer::new(&Vec::from_iter(taken.iter().map(String::as_str)));
        let field = |&log: &LogSubject| {
            let prefix = if matches!(log, LogSubject::Event(_)) { "" } else { "removed_" };
            (log, namer.fresh(&format!("{prefix}{}", log.owner(model).name.snake_text())))
        };
        let (logs, mut namer) = (plan.tracking.logs.keys().map(field).collect(), Namer::new(&[]));
        let locals =
            model.locals.values().map(|it| format!("{}_{}", it.owner.name.snake_text(), it.header.name.snake_text()));
        Self { logs, locals: locals.map(|name| namer.fresh(&name)).collect() }
    }
}

/// The type of a component, resource, event, relation, partition or archetype.
pub fn type_of(header: &Header) -> TokenStream {
    let name = header.name.camel();
    quote!(data::#name)
}

fn variant(kind: TokenStream, header: &Header) -> TokenStream {
    let name = header.name.camel();
    quote!(#kind::#name)
}

impl Emitter<'_> {
    pub fn component_type(&self, id: ComponentId) -> TokenStream {
        type_of(&self.model.components[id].header)
    }

    pub fn relation_type(&self, id: RelationId) -> TokenStream {
        type_of(&self.model.relations[id].header)
    }

    pub fn archetype_type(&self, id: ArchetypeId) -> TokenStream {
        type_of(&self.model.archetypes[id].header)
    }

    pub fn state(&self, partition: PartitionId, state: StateId) -> TokenStream {
        let partition = &self.model.partitions[partition];
        variant(type_of(&partition.header), &partition.states[state])
    }

    pub fn component_kind(&self, id: ComponentId) -> TokenStream {
        variant(quote!(Component), &self.model.components[id].header)
    }

    pub fn archetype_kind(&self, id: ArchetypeId) -> TokenStream {
        variant(quote!(Archetype), &self.model.archetypes[id].header)
    }

    pub fn partition_kind(&self, id: PartitionId) -> TokenStream {
        variant(quote!(Partition), &self.model.partitions[id].header)
    }

    pub fn relation_kind(&self, id: RelationId) -> TokenStream {
        variant(quote!(Relation), &self.model.relations[id].header)
    }

    pub fn stage_kind(&self, id: StageId) -> TokenStream {
        variant(quote!(Stage), &self.model.stages[id].header)
    }

    pub fn system_kind(&self, id: SystemId) -> TokenStream {
        variant(quote!(System), &self.model.systems[id].header)
    }

    /// The field of `Stores` that holds a component.
    pub fn store_field(&self, id: ComponentId) -> Ident {
        self.model.components[id].header.name.snake()
    }

    pub fn log_owner(&self, log: LogSubject) -> &Header {
        log.owner(self.model)
    }

    /// The field of `Stores` that holds a log, if anything reads it.
    pub fn log_field(&self, log: LogSubject) -> Option<&Ident> {
        self.store_fields.logs.get(&log)
    }

    // These fields of `Stores` end in an underscore, as no name from the schema does unless it is a keyword.

    pub fn state_marks_field(&self, id: PartitionId) -> Ident {
        format_ident!("{}_marks_", self.model.partitions[id].header.name.snake_text())
    }

    pub fn former_pairs_field(&self, id: RelationId) -> Ident {
        format_ident!("former_{}_pairs_", self.model.relations[id].header.name.snake_text())
    }

    /// The path from `Stores`.
    pub fn local_field(&self, id: LocalId) -> TokenStream {
        let field = &self.store_fields.locals[id];
        quote!(locals_.#field)
    }

    pub fn concrete_archetypes(&self) -> impl Iterator<Item = ArchetypeId> + Clone {
        self.model.archetypes.iter().filter(|(_, archetype)| !archetype.is_abstract).map(|(id, _)| id)
    }
}
