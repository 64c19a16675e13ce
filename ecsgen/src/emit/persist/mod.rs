//! `persist.rs`: the saved items, listed for checksums, snapshots, saves, prefabs and levels. The runtime does the rest.

pub mod aliases;
mod codecs;
mod files;
mod handles;
mod snapshots;

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Emitter;
use super::data::Needs;
use super::names::type_of;
use super::tokens::own_doc;
use crate::collections::Set;
use crate::model::{Component, Data, Header, Local, Persistence, Relation, Removable, Resource, Run};
use crate::plan::LogSubject;
use crate::template::quote;
use codecs::Codecs;

impl<'a> Emitter<'a> {
    pub fn persist(&self) -> TokenStream {
        let features = self.model.world.features;
        let mut codecs = Codecs::new(self.types(), features.save || features.prefabs);
        let checksummed = self.checksummed(&mut codecs);
        let handles = self.finds_handles();
        let resumable = (features.snapshot || features.save).then(|| self.resumable());
        let snapshots = features.snapshot.then(|| self.snapshots());
        let renames = (features.save || features.prefabs).then(|| self.renames());
        let saves = features.save.then(|| self.saves(&mut codecs));
        let prefabs = features.prefabs.then(|| self.prefabs(&mut codecs));
        let watched = self.watched_checksums(&mut codecs);
        let fingerprints = features.snapshot.then(|| self.fingerprints(&mut codecs));
        let codecs = codecs.finish();
        quote!(#checksummed #handles #resumable #snapshots #renames #saves #prefabs #watched #fingerprints #codecs)
    }

    /// Whether a save holds a type of the user's, which goes through serde.
    pub(super) fn saves_user_types(&self) -> bool {
        let mut codecs = Codecs::new(self.types(), true);
        self.saves(&mut codecs);
        codecs.has_user_types
    }

    fn saved_components(&self) -> impl Iterator<Item = &'a Component> + use<'a> {
        self.model.components.values().filter(|component| component.persistence == Persistence::Saved)
    }

    fn saved_relations(&self) -> impl Iterator<Item = &'a Relation> + use<'a> {
        self.model.relations.values().filter(|relation| relation.persistence == Persistence::Saved)
    }

    fn resources_that_are(&self, persistence: Persistence) -> impl Iterator<Item = &'a Resource> + use<'a> {
        self.model.resources.values().filter(move |resource| resource.persistence == persistence)
    }

    /// The logs of saved items that the simulation reads, each with its position and its place in `Stores`.
    fn saved_logs(&self) -> impl Iterator<Item = (usize, LogSubject, TokenStream)> {
        let model = self.model;
        let is_simulated = |system: &_| {
            model.systems[*system].stage.is_none_or(|stage| !matches!(model.stages[stage].run, Run::Frame | Run::Load))
        };
        self.plan.tracking.logs.iter().enumerate().filter_map(move |(position, (&log, readers))| {
            let is_saved = match log {
                // Its value is rebuilt, but that it went is part of the simulation. A type of the user's may not be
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
            let field = self.log_field(log);
            (is_saved && readers.iter().any(is_simulated)).then(|| (position, log, quote!(#field)))
        })
    }

    fn checksummed(&self, codecs: &mut Codecs<'a>) -> TokenStream {
        let mut types = Vec::new();
        let mut codec = |header: &Header, data: &'a Data| {
            types.extend(data.body.types());
            codecs.item(header, &data.body)
        };
        let components: Vec<_> = self.saved_components().map(|it| codec(&it.header, &it.data)).collect();
        let relations: Vec<_> = self.saved_relations().map(|it| codec(&it.header, &it.data)).collect();
        let resources = self.resources_that_are(Persistence::Saved).map(|Resource { header, data, .. }| {
            let (codec, label, field) = (codec(header, data), header.name.as_str(), header.name.snake());
            quote!(state.resource::<#codec>(#label, &state.resources().#field);)
        });
        let resources: Vec<_> = resources.collect();
        let locals = self.saved_locals().map(|(local, field)| {
            types.push(&local.ty);
            let (codec, label) = (codecs.of(&local.ty), local.label());
            quote!(state.resource::<#codec>(#label, &state.stores().#field);)
        });
        let locals: Vec<_> = locals.collect();
        let bounds = codecs.user_types(types).where_clause(&codecs.encode_bound());
        quote! {
            impl rt::Checksummed for Schema #bounds {
                fn hash(state: &mut rt::Hashing<'_, Self>) {
                    #(state.component::<#components>();)*
                    #(state.relation::<#relations>();)*
                    #(#resources)*
                    #(#locals)*
                }
            }
        }
    }

    /// Each with its place in `Stores`.
    fn saved_locals(&self) -> impl Iterator<Item = (&'a Local, TokenStream)> {
        self.model.locals.iter().filter(|(_, local)| local.is_saved).map(|(id, local)| (local, self.local_field(id)))
    }

    /// A function for each resource under some `changed`.
    fn watched_checksums(&self, codecs: &mut Codecs<'a>) -> TokenStream {
        let watched = Set::from_iter(self.model.systems.values().flat_map(|system| &system.watched_resources));
        let functions = watched.into_iter().map(|&id| {
            let Resource { header, data, .. } = &self.model.resources[id];
            let (name, field, codec) =
                (Self::checksum_function(header), header.name.snake(), codecs.item(header, &data.body));
            let about = own_doc(&format!("For the systems that watch `{}`.", header.name));
            quote!(#about pub fn #name(resources: &Resources) -> u64 { rt::checksum_of::<#codec>(&resources.#field) })
        });
        functions.collect()
    }

    /// A function for each outgoing event. It asks nothing of the game's types, and uses what traits they have.
    fn fingerprints(&self, codecs: &mut Codecs<'a>) -> TokenStream {
        let functions = self.model.events.values().filter(|event| event.outgoing).map(|event| {
            let name = Self::checksum_function(&event.header);
            let ty = type_of(&event.header);
            let codec = codecs.item(&event.header, &event.data.body);
            let about = own_doc(&format!("Tells a `{}` that a rollback repeats from a new one.", event.header.name));
            quote!(#about pub fn #name(event: &#ty) -> u64 { rt::fingerprint!(event, #ty, #codec) })
        });
        functions.collect()
    }

    pub fn checksum_function(item: &Header) -> Ident {
        format_ident!("checksum_of_{}", item.name.snake_text())
    }

    /// A function that gives the resources of one kind their defaults, if there are any.
    fn reset_resources(&self, name: &TokenStream, persistence: Persistence) -> Option<TokenStream> {
        let resets = self.resources_that_are(persistence).filter_map(|Resource { header, data, .. }| {
            let (field, ty, mut needs) = (header.name.snake(), self.types().declared(header), Needs::default());
            let value = self.types().item_default(header, &data.body, &mut needs)?;
            Some(match needs.is_empty() {
                true => quote!(resources.#field = #value;),
                false => quote!(rt::reset(&mut resources.#field, rt::abilities!(#ty).default);),
            })
        });
        let resets: Vec<_> = resets.collect();
        (!resets.is_empty()).then(|| quote!(fn #name(resources: &mut Resources) { #(#resets)* }))
    }
}
