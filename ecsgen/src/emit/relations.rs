//! What the runtime knows of each relation, and which handles its ends take.

use proc_macro2::TokenStream;

use super::Emitter;
use super::print::type_text;
use super::tokens::verbatim;
use crate::model::{Cardinality, End, RelationId, Removable, Watched};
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
        let sources = self.takes(&ty, &quote!(TakesSource), &relation.source);
        let targets = self.takes(&ty, &quote!(TakesTarget), &relation.target);
        quote! {
            #place
            impl rt::Payload<Schema> for #ty { #is_same #may_queue #watchers }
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
        let fitting = self.model.archetypes.ids().filter(|&id| end.takes(self.model, id));
        let fitting = fitting.map(|id| self.archetype_type(id));
        quote! {
            impl rt::#end_trait<Schema, Entity> for #relation {}
            #(impl rt::#end_trait<Schema, Id<#fitting>> for #relation {})*
        }
    }
}
