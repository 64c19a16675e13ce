//! `persist.rs`: the list of the schema's items, the description of each type, and what the schema asks of those types.
//! The runtime makes checksums, snapshots, saves, prefabs and levels of them.

pub mod aliases;
mod descriptions;
mod handles;
mod list;
mod renames;
mod resuming;

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Emitter;
use super::data::Needs;
use super::names::type_of;
use super::tokens::own_doc;
use crate::collections::Set;
use crate::model::{Component, Header, Persistence, Removable, Resource, StageRun, Ty};
use crate::plan::LogSubject;
use crate::template::quote;
use descriptions::{Descriptions, Wants};

impl<'a> Emitter<'a> {
    pub fn persist(&self) -> TokenStream {
        let features = self.model.world.features;
        let mut descriptions = self.descriptions();
        let items = self.items(&mut descriptions);
        let checksummed = self.checksummed(&descriptions);
        let snapshots = features.snapshot.then(|| quote! { impl rt::Snapshots for Schema {} });
        let prefabs = features.prefabs.then(|| quote! { impl rt::Prefabs for Schema {} });
        let saves = features.save.then(|| self.saves());
        let renames = (features.save || features.prefabs).then(|| self.renames());
        let resumable = (features.snapshot || features.save).then(|| self.resumable());
        let needs = self.needed_traits(&descriptions);
        let watched = self.watched_checksums(&mut descriptions);
        let fingerprints = features.snapshot.then(|| self.fingerprints(&mut descriptions));
        let descriptions = descriptions.finish();
        let replicates = self.replicates();
        quote!(#items #checksummed #snapshots #prefabs #saves #renames #resumable #replicates #needs #watched #fingerprints #descriptions)
    }

    fn descriptions(&self) -> Descriptions<'a> {
        let features = self.model.world.features;
        Descriptions::new(self.types(), features.save || features.prefabs || self.model.replicates_user_types())
    }

    /// Whether a schema with saves has a type of the user's that must go through serde.
    pub(super) fn saves_user_types(&self) -> bool {
        let mut needs = Needs::default();
        self.descriptions().user_types(self.types_in_saves().chain(self.hashed_types()), &mut needs);
        !needs.is_empty()
    }

    fn resources_that_are(&self, persistence: Persistence) -> impl Iterator<Item = &'a Resource> + use<'a> {
        self.model.resources.values().filter(move |resource| resource.persistence == persistence)
    }

    /// Whether it is the log of a saved item, and the simulation reads it.
    fn is_saved_log(&self, log: LogSubject) -> bool {
        let model = self.model;
        let is_simulated = |system: &_| {
            model.systems[*system]
                .stage
                .is_none_or(|stage| !matches!(model.stages[stage].run, StageRun::Frame | StageRun::Load))
        };
        let is_saved = match log {
            // A derived value is rebuilt, but its removal is part of the simulation. A type of the user's may not be
            // fit for a file.
            LogSubject::Removals(Removable::Component(id)) => match &model.components[id] {
                Component { persistence: Persistence::Derived, data, .. } => {
                    !data.body.types().any(|ty| self.types().is_foreign(ty))
                }
                Component { persistence, .. } => *persistence == Persistence::Saved,
            },
            LogSubject::Removals(Removable::Relation(id)) => model.relations[id].persistence == Persistence::Saved,
            _ => true,
        };
        is_saved && self.plan.tracking.logs[&log].iter().any(is_simulated)
    }

    fn checksummed_types(&self) -> impl Iterator<Item = &'a Ty> + use<'a> {
        let model = self.model;
        let components = model.components.values().map(|it| (it.persistence, &it.data));
        let relations = model.relations.values().map(|it| (it.persistence, &it.data));
        let resources = model.resources.values().map(|it| (it.persistence, &it.data));
        let saved = components.chain(relations).chain(resources).filter(|(it, _)| *it == Persistence::Saved);
        let locals = model.locals.values().filter(|local| local.is_saved).map(|local| &local.ty);
        saved.flat_map(|(_, data)| data.body.types()).chain(locals)
    }

    /// The types that saves and recordings must be able to hold.
    fn types_in_saves(&self) -> impl Iterator<Item = &'a Ty> {
        let events = self.model.events.iter().filter(|&(id, it)| it.input || self.is_saved_log(LogSubject::Event(id)));
        self.checksummed_types().chain(events.flat_map(|(_, event)| event.data.body.types()))
    }

    /// The resources under some `changed`.
    fn watched_resources(&self) -> impl Iterator<Item = &'a Resource> + use<'a> {
        let model = self.model;
        let watched = Set::from_iter(model.systems.values().flat_map(|system| &system.watched_resources));
        watched.into_iter().map(|&id| &model.resources[id])
    }

    /// The types of the resources that are watched, or that saves note a checksum of.
    fn hashed_types(&self) -> impl Iterator<Item = &'a Ty> + use<'a> {
        let has_saves = self.model.world.features.save;
        let noted = self.resources_that_are(Persistence::Constant).filter(move |_| has_saves);
        self.watched_resources().chain(noted).flat_map(|resource| resource.data.body.types())
    }

    /// A world has a checksum if the user's types allow that. With saves, `needed_traits` insists that they do.
    fn checksummed(&self, descriptions: &Descriptions) -> TokenStream {
        let features = self.model.world.features;
        let mut needs = Needs::default();
        descriptions.user_types(self.checksummed_types().filter(|_| !features.save), &mut needs);
        let uses_serde = features.prefabs || self.model.replicates_user_types();
        let bound = if uses_serde { quote!(rt::Serialize) } else { quote!(::core::hash::Hash) };
        let bounds = needs.where_clause(&bound);
        quote!(impl rt::Checksummed for Schema #bounds {})
    }

    fn saves(&self) -> TokenStream {
        let abstracts = self.model.archetypes.values().filter(|archetype| archetype.is_abstract);
        let names = Vec::from_iter(abstracts.map(|archetype| archetype.header.name.as_str()));
        let constant = quote!(const ABSTRACT_ARCHETYPES: &'static [&'static str] = &[#(#names),*];);
        let constant = (!names.is_empty()).then_some(constant);
        quote!(impl rt::Saves for Schema { #constant })
    }

    /// Every type has a description, so these checks are what refuses a user's type that lacks a trait, with one error.
    fn needed_traits(&self, descriptions: &Descriptions) -> TokenStream {
        let mut needs = Needs::default();
        descriptions.user_types(self.types_in_saves().filter(|_| self.model.world.features.save), &mut needs);
        descriptions.user_types(self.model.replicated_types(), &mut needs);
        let decoded = needs.types().len();
        descriptions.user_types(self.model.compared_types(), &mut needs);
        descriptions.user_types(self.hashed_types(), &mut needs);
        let checks = needs.types().iter().enumerate().map(|(position, ty)| {
            let check = if position < decoded { quote!(needs_decode) } else { quote!(needs_encode) };
            let codec = descriptions.user_codec(ty);
            quote!(const _: () = rt::#check::<#codec>();)
        });
        checks.collect()
    }

    /// A function for each resource under some `changed`.
    fn watched_checksums(&self, descriptions: &mut Descriptions<'a>) -> TokenStream {
        let functions = self.watched_resources().map(|resource @ Resource { header, data, .. }| {
            let checksum = if resource.is_constant() { quote!(checksum_of_constant) } else { quote!(checksum_of) };
            let name = Self::checksum_function(header);
            let field = header.name.snake();
            let codec = descriptions.item(header, &data.body, Wants::default());
            let about = own_doc(&format!("For the systems that watch `{}`.", header.name));
            quote!(#about pub fn #name(resources: &Resources) -> u64 { rt::#checksum::<#codec>(&resources.#field) })
        });
        functions.collect()
    }

    /// A function for each outgoing event. It asks nothing of the game's types, and uses what traits they have.
    fn fingerprints(&self, descriptions: &mut Descriptions<'a>) -> TokenStream {
        let functions = self.model.events.values().filter(|event| event.outgoing).map(|event| {
            let name = Self::checksum_function(&event.header);
            let ty = type_of(&event.header);
            let description = descriptions.item(&event.header, &event.data.body, Wants::default());
            let about = own_doc(&format!("Tells a `{}` that a rollback repeats from a new one.", event.header.name));
            quote!(#about pub fn #name(event: &#ty) -> u64 { rt::fingerprint!(event, #ty, #description) })
        });
        functions.collect()
    }

    pub fn checksum_function(item: &Header) -> Ident {
        format_ident!("checksum_of_{}", item.name.snake_text())
    }
}
