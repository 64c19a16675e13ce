//! `storage.rs`: the struct that holds every value, and how each item finds its part of it.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::data::Needs;
use super::kinds::kind_impl;
use super::names::type_of;
use super::tokens::own_doc;
use crate::model::{Body, Data, Header, Removable, WatchKind, Watched};
use crate::plan::LogSubject;

impl<'a> Emitter<'a> {
    pub fn storage(&self) -> TokenStream {
        let model = self.model;
        let field = |header: &Header, container: TokenStream| {
            let (name, ty) = (header.name.snake(), type_of(header));
            quote!(pub #name: #container<#ty>)
        };
        let mut fields: Vec<_> = model.components.values().map(|it| field(&it.header, quote!(Store))).collect();
        fields.extend(model.relations.values().map(|it| field(&it.header, quote!(Payloads))));
        fields.extend(model.events.values().map(|it| field(&it.header, quote!(rt::Log))));
        for log in
            self.plan.tracking.logs.keys().filter(|log| matches!(log, LogSubject::Removals(Removable::Archetype(_))))
        {
            let header = self.log_owner(*log);
            let (name, docs) =
                (header.name.snake(), own_doc(&format!("Entities that are no longer a `{}`.", header.name)));
            fields.push(quote!(#docs pub #name: rt::Log<rt::Departure>));
        }
        let components = model.components.ids().map(|id| self.component(id));
        let (lanes, relations) = (self.lanes_module(), self.relations());
        let events = model.events.values().map(|event| {
            let (name, ty) = (event.header.name.snake(), type_of(&event.header));
            quote! {
                impl rt::Event<Schema> for #ty {
                    fn log(stores: &mut Stores) -> Option<&mut rt::Log<Self>> { Some(&mut stores.#name) }
                }
            }
        });
        let partitions = model.partitions.iter().map(|(id, partition)| {
            let (ty, kind) = (type_of(&partition.header), self.partition_kind(id));
            let states = kind_impl(&ty, &Vec::from_iter(partition.states.values()));
            quote! {
                #states
                impl rt::State for #ty {
                    type Schema = Schema;
                    const PARTITION: Partition = #kind;
                }
            }
        });
        quote! {
            pub type Store<C> = rt::Store<Schema, C>;
            pub type Payloads<R> = rt::Payloads<Schema, R>;
            #[doc = " Every value in a world but its resources. A system borrows the fields that it is granted."]
            #[derive(Default)]
            pub struct Stores { #(#fields,)* }
            #(#components)*
            #lanes
            #relations
            #(#events)*
            #(#partitions)*
        }
    }

    /// The constants that switch tracking on for a component or relation, if anything watches it.
    pub fn tracking_constants(&self, watched: Watched, removable: Removable) -> TokenStream {
        let watchers = self.plan.tracking.watchers.get(&watched).map(|readers| {
            let kinds = readers.iter().map(|(_, kind)| match kind {
                WatchKind::Changed => quote!(rt::Watch::Changed),
                WatchKind::Added => quote!(rt::Watch::Added),
            });
            let names: Vec<_> =
                readers.iter().map(|(id, _)| format!("`{}`", self.model.systems[*id].header.name)).collect();
            let docs = own_doc(&format!("For {}.", names.join(", ")));
            quote!(#docs const WATCHERS: &'static [rt::Watch] = &[#(#kinds),*];)
        });
        let logs = self.plan.tracking.logs_removals(removable).then(|| {
            quote!(
                const LOGS_REMOVALS: bool = true;
            )
        });
        quote!(#watchers #logs)
    }

    pub fn abilities(&self, data: &'a Data) -> TokenStream {
        let (types, mut needs) = (self.types(), Needs::default());
        let default = types.item_value(&quote!(Self), &data.body, None, &mut needs);
        let is_extern = matches!(data.body, Body::Extern { .. });
        let found = match &default {
            _ if data.body.types().any(|ty| types.is_foreign(ty)) => quote!(rt::abilities!(Self)),
            Some(_) if !is_extern => quote!(rt::Abilities::ALL),
            _ => quote!(rt::Abilities::WITHOUT_DEFAULT),
        };
        let abilities = match default.filter(|_| is_extern && needs.is_empty()) {
            Some(default) => quote!(rt::Abilities { default: Some(|| #default), ..#found }),
            None => found,
        };
        quote!(#[inline] fn abilities() -> rt::Abilities<Self> { #abilities })
    }
}
