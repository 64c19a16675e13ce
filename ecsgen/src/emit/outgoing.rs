//! The outboxes of the events with `outgoing = true`.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Emitter;
use super::names::type_of;
use crate::model::EventId;
use crate::plan::LogSubject;
use crate::template::quote;

impl Emitter<'_> {
    /// Each with its field in `Stores` and its type. No name from the schema ends in an underscore, but a keyword.
    fn outboxes(&self) -> impl Iterator<Item = (EventId, Ident, TokenStream)> {
        let events = self.model.events.iter().filter(|(_, event)| event.outgoing);
        events.map(|(id, it)| (id, format_ident!("{}_outbox_", it.header.name.snake_text()), type_of(&it.header)))
    }

    pub fn outbox_fields(&self) -> impl Iterator<Item = TokenStream> {
        self.outboxes().map(|(_, field, ty)| quote!(pub #field: rt::Outbox<#ty>))
    }

    pub fn outbox_impls(&self) -> TokenStream {
        let impls = self.outboxes().map(|(id, field, ty)| {
            let function = Self::checksum_function(&self.model.events[id].header);
            let fingerprint = quote!(const FINGERPRINT: Option<fn(&Self) -> u64> = Some(super::persist::#function););
            let fingerprint = self.model.world.features.snapshot.then_some(fingerprint);
            quote! {
                impl rt::GoesOut<Schema> for #ty {
                    const OUTBOX: rt::StoreField<Schema, rt::Outbox<Self>> = |stores| &mut stores.#field;
                    #fingerprint
                }
            }
        });
        impls.chain(self.tell_outboxes()).collect()
    }

    fn tell_outboxes(&self) -> Option<TokenStream> {
        let calls = self.outboxes().map(|(id, field, _)| {
            let (log, is_received) =
                (LogSubject::Event(id), !self.plan.tracking.logs[&LogSubject::Event(id)].is_empty());
            let (log, method) = (self.log_field(log), if is_received { quote!(copy_from) } else { quote!(take_from) });
            let copy = self.clients_outbox(id).map(|field| quote!(stores.#field.copy_from(&mut stores.#log, notice);));
            quote!(#copy stores.#field.#method(&mut stores.#log, notice);)
        });
        let calls: TokenStream = calls.collect();
        let tell = quote!(#[inline] fn tell(stores: &mut Stores, notice: rt::Notice) { #calls });
        (!calls.is_empty()).then(|| quote!(impl rt::HasOutboxes for Schema { #tell }))
    }
}
