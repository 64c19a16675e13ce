//! `queries.rs`: a module for each named query.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::filters::named_archetype;
use super::tokens::{docs, own_doc, verbatim};
use crate::model::{Access, ArchetypeId, Component, Header, QueryId, Term};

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
        let (row, implementation, indexes) = (self.query_row(id), self.query_impl(id), self.indexes(id));
        quote! {
            #about
            #[derive(Clone, Copy, Debug)]
            pub enum #name {}
            #module_docs
            pub mod #module { use super::super::prelude::*; #row #implementation #indexes }
        }
    }

    fn query_row(&self, id: QueryId) -> TokenStream {
        let query = &self.model.queries[id].query;
        let fields = query.terms.iter().map(|term| {
            let (name, ty) = (self.store_field(term.component), self.component_type(term.component));
            let ty = match term.access {
                Access::Write => quote!(rt::Mut<'a, Schema, #ty>),
                Access::Read if self.plan.layouts[term.component].plain && self.model.world.strict => {
                    quote!(rt::Copied<#ty>)
                }
                Access::Read if self.plan.layouts[term.component].plain => ty,
                Access::Read => quote!(&'a #ty),
            };
            self.term_field(*term, &name, &ty)
        });
        let methods = self.row_methods("Row", named_archetype(query), &[]);
        quote! {
            #[doc = " One match."]
            pub struct Row<'a> { #(#fields,)* visit_: rt::Seen<'a> }
            #methods
        }
    }

    /// Gives a row type `entity`, `id` if its archetype is known, and these others.
    pub fn row_methods(&self, row: &str, archetype: Option<ArchetypeId>, others: &[String]) -> TokenStream {
        let id = archetype.map(|id| format!("id(data::{})", self.model.archetypes[id].header.name.camel()));
        let methods = Vec::from_iter(["entity".into()].into_iter().chain(id).chain(others.iter().cloned()));
        verbatim(&format!("rt::row_methods!({row}: {});", methods.join(", ")))
    }

    /// The public field of a row for one term, whose type is `ty` unless the term ends in `?`.
    pub fn term_field(&self, term: Term, name: &proc_macro2::Ident, ty: &TokenStream) -> TokenStream {
        let component = &self.model.components[term.component].header.name;
        if self.model.components[term.component].is_tag {
            let docs = own_doc(&format!("Whether it has `{component}`."));
            return quote!(#docs pub #name: bool);
        } else if term.maybe {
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
        let (mut views, mut fields) = (Vec::new(), Vec::new());
        for (position, term) in (0..).map(syn::Index::from).zip(&query.terms) {
            let Component { header: Header { name: item, .. }, is_tag, .. } = &self.model.components[term.component];
            let required = if *is_tag { Some(quote!(.is_some())) } else { (!term.maybe).then(|| quote!(?)) };
            let (access, fetch) =
                if term.access == Access::Read { ("read", quote!(get)) } else { ("write", quote!(claim)) };
            let field = item.snake();
            views.push(format!("{access} {} in {field}", item.camel()));
            fields.push(quote!(#field: views.#position.#fetch(at) #required));
        }
        let views = verbatim(&format!("rt::views!({});", views.join(", ")));
        let matches = (!tests.is_empty()).then(|| {
            let passes = self.passes(tests);
            quote! {
                const WHOLE_TABLES: bool = false;
                #[inline(always)]
                fn matches(structure: &rt::Structure, at: rt::Location) -> bool { #passes }
            }
        });
        let stores = Vec::from_iter(query.terms.iter().map(|term| format!(" {}", self.store_field(term.component))));
        let read_only =
            self.is_read_only(id).then(|| verbatim(&format!("rt::views!(read only {name}:{});", stores.join(","))));
        quote! {
            impl rt::NamedQuery for super::#name {
                type Schema = Schema;
                type Handle = #handle;
                type Row<'a> = Row<'a>;
                const TABLES: &'static rt::TableSet = #tables;
                #matches
                #views
                #[inline(always)]
                fn row<'a>(views: &mut Self::Views<'a>, at: rt::Location, entity: Entity) -> Option<Row<'a>> {
                    Some(Row { #(#fields,)* visit_: rt::Seen::new(entity) })
                }
            }
            #read_only
        }
    }
}
