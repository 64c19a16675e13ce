//! A game's impl of each module's `Host`.

use proc_macro2::TokenStream;

use super::Member;
use crate::emit::Emitter;
use crate::emit::data::tuple;
use crate::emit::names::type_of;
use crate::emit::tokens::{mutability, number};
use crate::model::{ModuleId, NamedQuery, QueryId};
use crate::template::quote;

impl Emitter<'_> {
    pub fn hosting(&self) -> TokenStream {
        [self.version_checks()].into_iter().chain(self.model.modules.ids().map(|id| self.host_impl(id))).collect()
    }

    fn host_impl(&self, id: ModuleId) -> TokenStream {
        let (model, home) = (self.model, self.model.modules[id].generated());
        let queries = model.queries.iter().filter(|(_, it)| it.header.module() == Some(id));
        let queries = queries.map(|(id, named)| self.hosted_query(id, named));
        let spawners = model.systems.values().filter(|it| it.header.module() == Some(id) && !it.spawn.is_empty());
        let spawns = spawners.map(|system| {
            let (name, kinds) =
                (Member::Spawns.of(&system.header), system.spawn.iter().map(|&id| self.archetype_kind(id)));
            quote!(const #name: &'static [Archetype] = &[#(#kinds),*];)
        });
        let resources = model.resources.values().filter(|it| it.header.module() == Some(id)).map(|resource| {
            let (ty, field) = (type_of(&resource.header), resource.header.name.snake());
            let writable = (!resource.is_constant()).then(|| {
                quote! {
                    impl rt::ModuleResource<Schema> for #ty {
                        const FIELD_MUT: fn(&mut Resources) -> &mut Self = |resources| &mut resources.#field;
                    }
                }
            });
            quote! {
                impl rt::ReadableResource<Schema> for #ty {
                    const FIELD: fn(&Resources) -> &Self = |resources| &resources.#field;
                }
                #writable
            }
        });
        quote! {
            impl #home::schema::Items for Schema {}
            impl #home::schema::Host for Schema { #(#queries)* #(#spawns)* }
            #(#resources)*
        }
    }

    fn hosted_query(&self, id: QueryId, NamedQuery { header, query, indexes, .. }: &NamedQuery) -> TokenStream {
        let [name, is_whole, matches, positions] =
            [Member::Tables, Member::WholeTables, Member::Matches, Member::Indexes].map(|member| member.of(header));
        let (tables, tests) = (self.table_set(&query.tables), &self.plan.query_tests[id]);
        let matching = (!tests.is_empty()).then(|| self.matching(tests, &is_whole, &matches));
        let places = (0..indexes.len()).map(|own| number(self.index_position(id, own)));
        let indexes = (!indexes.is_empty()).then(|| quote!(const #positions: &'static [usize] = &[#(#places),*];));
        let stores = query.terms.iter().map(|term| {
            let (mutable, field) = (mutability(term.access), self.store_field(term.component));
            quote!(&#mutable stores.#field)
        });
        let (signature, stores) = (self.stores_signature(id), (!query.terms.is_empty()).then(|| tuple(stores)));
        quote!(const #name: &'static rt::TableSet = #tables; #indexes #matching #[inline(always)] #signature { #stores })
    }
}
