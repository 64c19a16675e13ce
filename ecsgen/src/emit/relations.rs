//! What the runtime knows of each relation, and which handles its ends take.

use proc_macro2::TokenStream;

use super::Emitter;
use super::info::variant;
use super::print::type_text;
use super::tokens::verbatim;
use crate::model::{Cardinality, End, Need, RelationId, Removable, Watched};
use crate::template::quote;

impl Emitter<'_> {
    pub fn relation(&self, id: RelationId) -> TokenStream {
        let (relation, ty) = (&self.model.relations[id], self.relation_type(id));
        let [source, target] = [&relation.source, &relation.target].map(|end| type_text(&self.end_handle(end)));
        let place = self.place(&relation.header, Removable::Relation(id));
        let place = verbatim(&format!("rt::relation!({place}; {source} => {target});"));
        let (watchers, may_queue) =
            (self.watchers(Watched::Relation(id)), self.may_queue("MAY_QUEUE", &ty, [&relation.data]));
        let compares =
            self.model.is_plain(&relation.data.body) && self.plan.tracking.tracks_writes(Watched::Relation(id));
        let is_same = compares.then(|| {
            let same = self.types().is_same(&relation.data.body, &quote!(old), &quote!(new));
            quote!(const COMPARE: Option<rt::Comparison<Self>> = Some((|payload| *payload, |old, new| #same));)
        });
        let to_one =
            (relation.cardinality != Cardinality::ManyToMany).then(|| quote!(impl rt::ToOne<Schema> for #ty {}));
        let symmetric = relation.symmetric.then(|| {
            quote!(
                const SYMMETRIC: bool = true;
            )
        });
        let sources = self.takes(&ty, &quote!(TakesSource), &relation.source);
        let targets = self.takes(&ty, &quote!(TakesTarget), &relation.target);
        quote! {
            #place
            impl rt::Payload<Schema> for #ty { #symmetric #is_same #may_queue #watchers }
            #to_one
            #sources
            #targets
        }
    }

    /// The constant of `Schema` that lists the pairs which states need.
    pub fn needs(&self) -> Option<TokenStream> {
        let needs = self.model.partitions.iter().flat_map(|(id, it)| it.needs.iter().map(move |&need| (id, need)));
        let needs = Vec::from_iter(needs.map(|(id, Need { state, relation, end, holds, otherwise })| {
            let (partition, relation) = (self.partition_kind(id), self.relation_kind(relation));
            let (state, otherwise, end) =
                (self.state(id, state), self.state(id, otherwise), variant(quote!(PairEnd), end));
            quote!(rt::Need {
                partition: #partition,
                state: #state as u8,
                relation: #relation,
                end: #end,
                holds: #holds,
                otherwise: #otherwise as u8,
            })
        }));
        (!needs.is_empty()).then(|| quote!(const NEEDS: &'static [rt::Need<Self>] = &[#(#needs),*];))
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
        let fitting = self.model.archetypes.ids().filter(|&id| end.takes(self.model, id));
        let fitting = fitting.map(|id| self.archetype_type(id));
        quote! {
            impl rt::#end_trait<Schema, Entity> for #relation {}
            #(impl rt::#end_trait<Schema, Id<#fitting>> for #relation {})*
        }
    }
}
