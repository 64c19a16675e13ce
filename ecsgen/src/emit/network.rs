//! What `ecsgen-net` needs besides the list of items: how each is replicated, and where each system runs.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::format_ident;

use super::Emitter;
use super::info::variant;
use super::names::type_of;
use super::tokens::number;
use crate::model::{EventId, Replicated, Side};
use crate::plan::LogSubject;
use crate::template::quote;

impl Emitter<'_> {
    /// The field of a second outbox, so that the server and the game can both drain the event.
    pub fn clients_outbox(&self, id: EventId) -> Option<Ident> {
        let event = &self.model.events[id];
        let is_sent = event.outgoing && self.model.is_replicated(Replicated::Event(id));
        is_sent.then(|| format_ident!("{}_for_clients_", event.header.name.snake_text()))
    }

    pub fn replicates(&self) -> Option<TokenStream> {
        let model = self.model;
        let items = model.network.items.iter().map(|(&item, how)| {
            let name = model.replicated_header(item).name.as_str();
            let step = how.step.map(Literal::f64_unsuffixed).map(|step| quote!(.step(#step)));
            let to_owner = how.to_owner.then(|| quote!(.for_owner()));
            let predicted = how.is_predicted.then(|| quote!(.predicted()));
            quote!(rt::Replication::of(#name) #step #to_owner #predicted)
        });
        let sides = model.systems.iter().filter(|(_, system)| system.side != Side::Server).map(|(id, system)| {
            let (kind, side) = (self.system_kind(id), variant(quote!(Side), system.side));
            quote!((#kind, #side))
        });
        let owner = model.network.owner.map(|id| {
            let (kind, ty) = (self.component_kind(id), self.component_type(id));
            quote! {
                const OWNER: Option<Component> = Some(#kind);
                fn owner(world: &rt::World<Self>, entity: Entity) -> u64 { world.get::<#ty>(entity).map_or(0, |it| it.0) }
            }
        });
        let blended = model
            .components
            .iter()
            .filter(|&(id, it)| it.interpolate && model.is_replicated(Replicated::Component(id)));
        let blended = Vec::from_iter(blended.map(|(id, _)| self.component_type(id)));
        let blended = (!blended.is_empty())
            .then(|| quote!(fn blended(list: &mut impl rt::BlendedList<Self>) { #(list.component::<#blended>();)* }));
        let outboxes = model.events.ids().filter_map(|id| {
            let (position, field) =
                (number(self.plan.tracking.position(LogSubject::Event(id))), self.clients_outbox(id)?);
            Some(quote!(#position => Some(&mut stores.#field)))
        });
        let outboxes = Vec::from_iter(outboxes);
        let outboxes = (!outboxes.is_empty()).then(|| {
            quote! {
                fn outbox(stores: &mut Stores, log: usize) -> Option<&mut dyn ::core::any::Any> {
                    match log { #(#outboxes,)* _ => None }
                }
            }
        });
        let refusals = self.refuse_hidden_handles_in_events();
        model.world.features.replicate.then(|| {
            quote! {
                impl rt::Replicates for Schema {
                    const REPLICATED: &'static [rt::Replication] = &[#(#items),*];
                    const SIDES: &'static [(System, rt::Side)] = &[#(#sides),*];
                    #owner
                    #blended
                    #refusals
                    #outboxes
                }
            }
        })
    }

    pub fn clients_outbox_fields(&self) -> impl Iterator<Item = TokenStream> {
        self.model.events.iter().filter_map(|(id, event)| {
            let (field, ty) = (self.clients_outbox(id)?, type_of(&event.header));
            Some(quote!(pub #field: rt::Outbox<#ty>))
        })
    }
}
