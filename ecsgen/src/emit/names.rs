//! Paths to the schema's items from other generated files, and names for locals.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Emitter;
use crate::model::{
    ArchetypeId, ComponentId, Header, PartitionId, RelationId, Removable, StageId, StateId, SystemId, identifier,
};
use crate::plan::LogSubject;

/// Hands out identifiers that differ from each other, and from some that are taken.
pub struct Namer(BTreeSet<String>);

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

    /// The header of the item whose log this is, whose name is also its field in `Stores`.
    pub fn log_owner(&self, log: LogSubject) -> &Header {
        match log {
            LogSubject::Event(id) => &self.model.events[id].header,
            LogSubject::Removals(Removable::Component(id)) => &self.model.components[id].header,
            LogSubject::Removals(Removable::Relation(id)) => &self.model.relations[id].header,
            LogSubject::Removals(Removable::Archetype(id)) => &self.model.archetypes[id].header,
        }
    }

    pub fn concrete_archetypes(&self) -> impl Iterator<Item = ArchetypeId> + Clone {
        self.model.archetypes.iter().filter(|(_, archetype)| !archetype.is_abstract).map(|(id, _)| id)
    }
}
