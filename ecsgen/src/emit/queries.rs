//! `queries.rs`: a module for each named query.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::data::tuple;
use super::filters::named_archetype;
use super::tokens::{docs, imports_at, own_doc};
use crate::model::{Access, QueryId, Term};

impl Emitter<'_> {
    pub fn queries(&self) -> TokenStream {
        self.model.queries.ids().map(|id| self.query(id)).collect()
    }

    pub fn query_type(&self, id: QueryId) -> TokenStream {
        let name = self.model.queries[id].header.name.camel();
        quote!(queries::#name)
    }

    pub fn is_read_only(&self, id: QueryId) -> bool {
        self.model.queries[id].query.terms.iter().all(|term| term.access == Access::Read)
    }

    fn query(&self, id: QueryId) -> TokenStream {
        let header = &self.model.queries[id].header;
        let (name, module, about) = (header.name.camel(), header.name.snake(), docs(header, "The {} query."));
        let module_docs = own_doc(&format!("The rows of [`{name}`]."));
        let (row, implementation) = (self.query_row(id), self.query_impl(id));
        let imports = imports_at(&quote!(super::super), "", &quote!(#row #implementation));
        quote! {
            #about
            #[derive(Clone, Copy, Debug)]
            pub enum #name {}
            #module_docs
            pub mod #module { #imports #row #implementation }
        }
    }

    fn query_row(&self, id: QueryId) -> TokenStream {
        let query = &self.model.queries[id].query;
        let fields = query.terms.iter().map(|term| {
            let (name, ty) = (self.store_field(term.component), self.component_type(term.component));
            let ty = match term.access {
                Access::Write => quote!(rt::Mut<'a, Schema, #ty>),
                Access::Read if self.plan.layouts[term.component].plain => ty,
                Access::Read => quote!(&'a #ty),
            };
            self.term_field(*term, &name, &ty)
        });
        let id_method = named_archetype(query).map(|archetype| {
            let archetype = self.archetype_type(archetype);
            quote! {
                #[doc = " Its typed handle."]
                #[inline]
                #[must_use]
                pub fn id(&self) -> Id<#archetype> { rt::Handle::assume(self.entity_) }
            }
        });
        quote! {
            #[doc = " One match."]
            pub struct Row<'a> {
                #(#fields,)*
                entity_: Entity,
                world_: ::core::marker::PhantomData<&'a ()>,
            }
            impl Row<'_> {
                #[doc = " Its handle."]
                #[inline]
                #[must_use]
                pub fn entity(&self) -> Entity { self.entity_ }
                #id_method
            }
        }
    }

    /// The public field of a row for one term, whose type is `ty` unless the term ends in `?`.
    pub fn term_field(&self, term: Term, name: &proc_macro2::Ident, ty: &TokenStream) -> TokenStream {
        let component = &self.model.components[term.component].header.name;
        if term.maybe {
            let docs = own_doc(&format!("Its `{component}`, if it has one."));
            return quote!(#docs pub #name: Option<#ty>);
        }
        let docs = own_doc(&format!("Its `{component}`."));
        quote!(#docs pub #name: #ty)
    }

    fn query_impl(&self, id: QueryId) -> TokenStream {
        let (query, tests) = (&self.model.queries[id].query, &self.plan.query_tests[id]);
        let (name, tables) = (self.model.queries[id].header.name.camel(), self.table_set(&query.tables));
        let handle =
            named_archetype(query).map(|id| self.archetype_type(id)).map_or(quote!(Entity), |ty| quote!(Id<#ty>));
        let (mut types, mut views, mut reborrows, mut fields) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (position, term) in (0..).map(syn::Index::from).zip(&query.terms) {
            let (field, ty) = (self.store_field(term.component), self.component_type(term.component));
            let required = (!term.maybe).then(|| quote!(?));
            let (view, store, reborrow, fetch) = match term.access {
                Access::Read => (quote!(View), quote!(&stores), quote!(), quote!(get)),
                Access::Write => (quote!(ViewMut), quote!(&mut stores), quote!(.reborrow()), quote!(claim)),
            };
            types.push(quote!(rt::#view<'a, Schema, #ty>));
            views.push(quote!(rt::#view::new(#store.#field, structure)));
            reborrows.push(quote!(views.#position #reborrow));
            fields.push(quote!(#field: views.#position.#fetch(at) #required));
        }
        let types = tuple(types);
        let [views, reborrows] = [views, reborrows].map(|items| (!items.is_empty()).then(|| tuple(items)));
        let whole_tables = tests.is_empty();
        let matches = (!whole_tables).then(|| {
            let passes = self.passes(tests);
            quote!(#[inline(always)] fn matches(structure: &rt::Structure, at: rt::Location) -> bool { #passes })
        });
        let read_only = self.is_read_only(id).then(|| {
            quote! {
                impl rt::ReadOnly for super::#name {
                    #[inline(always)]
                    fn views<'a>(stores: &'a Stores, structure: &'a rt::Structure) -> Self::Views<'a> { #views }
                    #[inline(always)]
                    fn copy<'a>(views: &Self::Views<'a>) -> Self::Views<'a> { *views }
                }
            }
        });
        quote! {
            impl rt::NamedQuery for super::#name {
                type Schema = Schema;
                type Handle = #handle;
                type Row<'a> = Row<'a>;
                type Views<'a> = #types;
                const TABLES: &'static rt::TableSet = #tables;
                const WHOLE_TABLES: bool = #whole_tables;
                #matches
                #[inline(always)]
                fn views_mut<'a>(stores: &'a mut Stores, structure: &'a rt::Structure) -> Self::Views<'a> { #views }
                #[inline(always)]
                fn reborrow<'a>(views: &'a mut Self::Views<'_>) -> Self::Views<'a> { #reborrows }
                #[inline(always)]
                fn row<'a>(views: &mut Self::Views<'a>, at: rt::Location, entity: Entity) -> Option<Self::Row<'a>> {
                    Some(Row { #(#fields,)* entity_: entity, world_: ::core::marker::PhantomData })
                }
            }
            #read_only
        }
    }
}
