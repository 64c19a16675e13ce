//! What the runtime knows of each relation, and which handles its ends take.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::model::{Cardinality, End, RelationId, Removable, Watched};

impl Emitter<'_> {
    pub fn relations(&self) -> TokenStream {
        let variants = self.model.relations.iter().map(|(id, relation)| {
            let (name, ty) = (relation.header.name.camel(), self.relation_type(id));
            quote!(#name(#ty))
        });
        let relations = self.model.relations.ids().map(|id| self.relation(id));
        quote! {
            #[doc = " The payload of a link that is waiting for the flush."]
            pub enum Payload { #(#variants,)* }
            #(#relations)*
        }
    }

    fn relation(&self, id: RelationId) -> TokenStream {
        let relation = &self.model.relations[id];
        let (ty, kind) = (self.relation_type(id), self.relation_kind(id));
        let (name, field) = (relation.header.name.camel(), relation.header.name.snake());
        let (source, target) = (self.end_handle(&relation.source), self.end_handle(&relation.target));
        let tracking = self.tracking_constants(Watched::Relation(id), Removable::Relation(id));
        let compares =
            self.model.is_plain(&relation.data.body) && self.plan.tracking.tracks_writes(Watched::Relation(id));
        let same_bits = compares.then(|| {
            let same = self.types().same_bits(&relation.data.body, &quote!(old), &quote!(new));
            quote!(const SAME_BITS: Option<fn(&Self, &Self) -> bool> = Some(|old, new| #same);)
        });
        let abilities = self.abilities(&relation.data);
        let to_one =
            (relation.cardinality != Cardinality::ManyToMany).then(|| quote!(impl rt::ToOne<Schema> for #ty {}));
        let sources = self.takes(&ty, &quote!(TakesSource), &relation.source);
        let targets = self.takes(&ty, &quote!(TakesTarget), &relation.target);
        quote! {
            impl rt::Relation<Schema> for #ty {
                type Source = #source;
                type Target = #target;
                const KIND: Relation = #kind;
                #tracking
                #same_bits
                #[inline(always)]
                fn payloads(stores: &Stores) -> &Payloads<Self> { &stores.#field }
                #[inline(always)]
                fn payloads_mut(stores: &mut Stores) -> &mut Payloads<Self> { &mut stores.#field }
                #[inline]
                fn into_any(self) -> Payload { Payload::#name(self) }
                #abilities
            }
            #to_one
            #sources
            #targets
        }
    }

    pub fn end_handle(&self, end: &End) -> TokenStream {
        let [archetype] = end.archetypes[..] else { return quote!(Entity) };
        let archetype = self.archetype_type(archetype);
        quote!(Id<#archetype>)
    }

    /// An end takes any `Entity`, and the `Id` of each archetype some of whose entities fit it.
    fn takes(&self, relation: &TokenStream, end_trait: &TokenStream, end: &End) -> TokenStream {
        if end.archetypes.is_empty() {
            return quote!(impl<H> rt::#end_trait<Schema, H> for #relation {});
        }
        let archetypes = self.model.archetypes.iter();
        let fitting = archetypes
            .filter(|(id, archetype)| end.archetypes.contains(id) || !archetype.tables.is_disjoint(&end.tables));
        let fitting = fitting.map(|(id, _)| self.archetype_type(id));
        quote! {
            impl rt::#end_trait<Schema, Entity> for #relation {}
            #(impl rt::#end_trait<Schema, Id<#fitting>> for #relation {})*
        }
    }
}
