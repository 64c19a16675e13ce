//! `storage.rs`: the struct that holds every value, and how each item finds its part of it.

use proc_macro2::TokenStream;
use quote::format_ident;

use super::Emitter;
use super::data::Needs;
use super::kinds::variants;
use super::names::type_of;
use super::tokens::{braced, number, own_doc, verbatim};
use crate::model::{Data, Header, Partition, PartitionId, Removable, WatchKind, Watched};
use crate::plan::LogSubject;
use crate::template::quote;

impl Emitter<'_> {
    pub fn storage(&self) -> TokenStream {
        let model = self.model;
        let field = |header: &Header, container: TokenStream| {
            let (name, ty) = (header.name.snake(), type_of(header));
            quote!(pub #name: #container<#ty>)
        };
        let mut fields: Vec<_> = model.components.values().map(|it| field(&it.header, quote!(Store))).collect();
        fields.extend(model.relations.values().map(|it| field(&it.header, quote!(Payloads))));
        fields.extend(self.plan.tracking.logs.keys().map(|&log| {
            let (name, item) = (self.log_field(log), self.log_item(log));
            quote!(pub #name: rt::Log<#item>)
        }));
        fields.extend(self.watched_partitions().map(|(id, watchers)| {
            let (name, watchers) = (self.state_marks_field(id), number(watchers));
            quote!(pub #name: rt::StateMarks<#watchers>)
        }));
        fields.extend(self.plan.tracking.former_pairs.keys().map(|&id| {
            let (name, ty) = (self.former_pairs_field(id), self.relation_type(id));
            quote!(pub #name: rt::FormerPairs<Schema, #ty>)
        }));
        let locals = self.locals();
        fields.extend(locals.as_ref().map(|_| quote!(pub locals_: Locals)));
        fields.extend(self.outbox_fields());
        fields.extend(self.clients_outbox_fields());
        fields.extend(self.feed_field());
        let outboxes = self.outbox_impls();
        let feed = self.feed_impl();
        let components = model.components.ids().map(|id| self.component(id));
        let relations = model.relations.ids().map(|id| self.relation(id));
        let events = model.events.iter().map(|(id, event)| {
            let (name, ty) = (self.log_field(LogSubject::Event(id)), type_of(&event.header));
            let position = number(self.plan.tracking.position(LogSubject::Event(id)));
            quote! {
                impl rt::Event<Schema> for #ty {
                    const LOG: rt::StoreField<Schema, rt::Log<Self>> = |stores| &mut stores.#name;
                    const POSITION: usize = #position;
                }
            }
        });
        let partitions = model.partitions.iter().map(|(id, partition)| {
            let (ty, kind) = (type_of(&partition.header), self.partition_kind(id));
            let is_own = partition.header.origin.is_none();
            let states = is_own.then(|| self.states_as_kind(partition));
            let own = is_own.then(|| quote!(impl rt::State for #ty { type Schema = Schema; }));
            let needs_values = self.needs_values(partition);
            quote! {
                #states
                impl rt::StateIn<Schema> for #ty {
                    const KIND: Partition = #kind;
                    #needs_values
                }
                #own
            }
        });
        let (destinations, all_partitions) = (self.destinations(), self.partitions_impl());
        quote! {
            pub type Store<C> = rt::Store<Schema, C>;
            pub type Payloads<R> = rt::Payloads<Schema, R>;
            #[doc = " Every value in a world but its resources. A store has a column for each table with its component."]
            #[derive(Default)]
            pub struct Stores { #(#fields,)* }
            #locals
            #(#components)*
            #(#relations)*
            #(#events)*
            #outboxes
            #feed
            #(#partitions)*
            #all_partitions
            #destinations
        }
    }

    pub fn states_as_kind(&self, partition: &Partition) -> TokenStream {
        let head = format!("rt::kind!(impl data::{}", partition.header.name.camel());
        verbatim(&(braced(0, &head, variants(partition.states.values())) + ");"))
    }

    fn locals(&self) -> Option<TokenStream> {
        let (locals, types) = (&self.model.locals, self.types());
        let names = Vec::from_iter(self.store_fields.locals.values());
        let values = locals.values().map(|local| types.value_or_default(&local.ty, None, &mut Needs::default()));
        let types = locals.values().map(|local| types.ty(&local.ty));
        (!names.is_empty()).then(|| {
            quote! {
                #[doc = " What systems keep under `local`."]
                pub struct Locals { #(pub #names: #types,)* }
                impl Default for Locals {
                    fn default() -> Self { Self { #(#names: #values),* } }
                }
            }
        })
    }

    /// Each with the number of systems that watch it.
    pub fn watched_partitions(&self) -> impl Iterator<Item = (PartitionId, usize)> {
        let watchers = |id| Some((id, self.plan.tracking.watchers.get(&Watched::Partition(id))?.len()));
        self.model.partitions.ids().filter_map(watchers)
    }

    /// The type of a log's items.
    pub fn log_item(&self, log: LogSubject) -> TokenStream {
        let ty = type_of(self.log_owner(log));
        match log {
            LogSubject::Event(_) => ty,
            LogSubject::Removals(Removable::Archetype(_)) => quote!(rt::Departure),
            LogSubject::Removals(Removable::Component(_)) => quote!(rt::Removed<#ty>),
            LogSubject::Removals(Removable::Relation(id)) => {
                let relation = &self.model.relations[id];
                let (source, target) = (self.end_handle(&relation.source), self.end_handle(&relation.target));
                quote!(rt::RemovedPair<#ty, #source, #target>)
            }
        }
    }

    /// Such as `Speed in speed, removals in removed_speed`.
    pub fn place(&self, header: &Header, removable: Removable) -> String {
        let log = self.log_field(LogSubject::Removals(removable)).map(|log| format!(", removals in {log}"));
        format!("{} in {}{}", header.name.camel(), header.name.snake(), log.unwrap_or_default())
    }

    /// The constant that switches tracking on for a component or relation, if anything watches it.
    pub fn watchers(&self, watched: Watched) -> Option<TokenStream> {
        let (model, tracking) = (self.model, &self.plan.tracking);
        let systems = tracking.watchers.get(&watched).into_iter().flatten().map(|&(id, kind)| {
            let watch = match kind {
                WatchKind::Changed => quote!(rt::Watch::Changed),
                WatchKind::Added => quote!(rt::Watch::Added),
                WatchKind::Due => quote!(rt::Watch::Due),
                WatchKind::Handle(_) | WatchKind::Named(_) => quote!(rt::Watch::Followed),
            };
            (format!("`{}`", model.systems[id].header.name), watch)
        });
        let component = if let Watched::Component(id) = watched { Some(id) } else { None };
        let wheel =
            component.and_then(|id| tracking.wheel(id)).map(|_| ("its wheel".into(), quote!(rt::Watch::Changed)));
        let indexes = component.and_then(|id| tracking.indexes.get(&id)).into_iter().flatten();
        let indexes =
            indexes.map(|&(id, _)| (format!("`{}`", model.queries[id].header.name), quote!(rt::Watch::Index)));
        let feed = tracking.feed_watcher(watched).map(|_| ("the feed of changes".into(), quote!(rt::Watch::Changed)));
        let (names, kinds): (Vec<_>, Vec<_>) = systems.chain(feed).chain(wheel).chain(indexes).unzip();
        let docs = own_doc(&format!("For {}.", names.join(", ")));
        (!kinds.is_empty()).then(|| quote!(#docs const WATCHERS: &'static [rt::Watch] = &[#(#kinds),*];))
    }

    /// The constant that keeps a type of the user's out of commands unless it is `Send`, in a world with threads.
    pub fn may_queue<'d>(
        &self,
        name: &str,
        ty: &TokenStream,
        parts: impl IntoIterator<Item = &'d Data>,
    ) -> Option<TokenStream> {
        let (name, mut types) = (format_ident!("{name}"), parts.into_iter().flat_map(|data| data.body.types()));
        let is_checked = types.any(|ty| self.types().is_foreign(ty)) && self.plan.uses_threads();
        is_checked.then(|| quote!(const #name: bool = rt::abilities!(#ty, IS_SEND);))
    }
}
