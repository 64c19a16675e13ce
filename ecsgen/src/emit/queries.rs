//! `queries.rs`: a module for each named query.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Emitter;
use super::filters::named_archetype;
use super::modules::{Generics, Member};
use super::print::expression_text;
use super::tokens::{docs, own_doc, verbatim};
use crate::model::{Access, ArchetypeId, Component, Header, Name, NamedQuery, QueryId, Term};
use crate::plan::Tests;
use crate::template::quote;

impl Emitter<'_> {
    pub fn queries(&self) -> TokenStream {
        self.model.queries.ids().map(|id| self.query(id)).collect()
    }

    pub fn query_type(&self, id: QueryId) -> TokenStream {
        let (name, schema) = (self.model.queries[id].header.name.camel(), &self.generics.alone);
        quote!(queries::#name #schema)
    }

    pub fn is_read_only(&self, id: QueryId) -> bool {
        self.model.queries[id].query.terms.iter().all(|term| term.access == Access::Read)
    }

    fn query(&self, id: QueryId) -> TokenStream {
        let header = &self.model.queries[id].header;
        let (name, module, about) = (header.name.camel(), header.name.snake(), docs(header, "The {} query."));
        let module_docs = own_doc(&format!("The rows of [`{name}`]."));
        if let Some(home) = self.home_of(header) {
            if self.model.world.is_module {
                return [Name::camel, Name::snake]
                    .into_iter()
                    .filter_map(|it| self.import(header, &quote!(queries), it))
                    .collect();
            }
            let (marker, rows) = (header.declared_name().camel(), header.declared_name().snake());
            return quote! {
                #about
                pub type #name = #home::queries::#marker<super::schema::Schema>;

                #module_docs
                pub mod #module {
                    #[doc = " One match."]
                    pub type Row<'a> = #home::queries::#rows::Row<'a, super::super::schema::Schema>;
                }
            };
        }
        let marker = match self.model.world.is_module {
            // No query can have the parameter's name.
            true => quote!(pub struct #name<Schema_>(::core::marker::PhantomData<Schema_>);),
            false => quote!(pub enum #name {}),
        };
        let (row, implementation, indexes) = (self.query_row(id), self.query_impl(id), self.indexes(id));
        quote! {
            #about
            #[derive(Clone, Copy, Debug)]
            #marker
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
                Access::Read if self.plan.layouts[term.component].plain => quote!(rt::Copied<#ty>),
                Access::Read => quote!(&'a #ty),
            };
            self.term_field(*term, &name, &ty)
        });
        let methods = self.row_methods("Row", named_archetype(query), &[]);
        let Generics { declared, marker, .. } = &self.generics;
        quote! {
            #[doc = " One match."]
            pub struct Row<'a #declared> { #(#fields,)* visit_: rt::Seen<'a>, #marker }
            #methods
        }
    }

    /// Gives a row type `entity`, `id` if its archetype is known, and these others.
    pub fn row_methods(&self, row: &str, archetype: Option<ArchetypeId>, others: &[String]) -> TokenStream {
        let id = archetype.map(|id| format!("id(data::{})", self.model.archetypes[id].header.name.camel()));
        let methods = Vec::from_iter(["entity".into()].into_iter().chain(id).chain(others.iter().cloned()));
        verbatim(&format!("rt::row_methods!({row}{}: {});", self.schema_argument(), methods.join(", ")))
    }

    /// For a macro's input.
    fn schema_argument(&self) -> &'static str {
        if self.model.world.is_module { "<Schema>" } else { "" }
    }

    /// The constant and the function that say which rows of a query's tables match.
    pub fn matching(&self, tests: &Tests, is_whole: &Ident, matches: &Ident) -> TokenStream {
        let passes = self.passes(tests);
        quote! {
            const #is_whole: bool = false;
            #[inline(always)]
            fn #matches(structure: &rt::Structure, at: rt::Location) -> bool { #passes }
        }
    }

    /// A query's `TABLES`, and its test of a row. A module's come from the game.
    fn selection(&self, id: QueryId) -> TokenStream {
        let (NamedQuery { header, query, .. }, tests) = (&self.model.queries[id], &self.plan.query_tests[id]);
        if self.model.world.is_module {
            let [tables, is_whole, matches] =
                [Member::Tables, Member::WholeTables, Member::Matches].map(|it| it.path(header));
            return quote! {
                const TABLES: &'static rt::TableSet = #tables;
                const WHOLE_TABLES: bool = #is_whole;
                #[inline(always)]
                fn matches(structure: &rt::Structure, at: rt::Location) -> bool { #matches(structure, at) }
            };
        }
        let matching = (!tests.is_empty())
            .then(|| self.matching(tests, &format_ident!("WHOLE_TABLES"), &format_ident!("matches")));
        let tables = self.table_set(&query.tables);
        quote!(const TABLES: &'static rt::TableSet = #tables; #matching)
    }

    /// The public field of a row for one term, whose type is `ty` unless the term ends in `?`.
    pub fn term_field(&self, term: Term, name: &Ident, ty: &TokenStream) -> TokenStream {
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
        let NamedQuery { header, query, .. } = &self.model.queries[id];
        let (name, selection) = (header.name.camel(), self.selection(id));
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
        let is_module = self.model.world.is_module;
        let lender = is_module.then(|| format!("; lent by {}", expression_text(&Member::Stores.path(header))));
        let torus = self.model.queries[id]
            .wrap()
            .map(|(_, it)| format!(" => rt::Torus<{}, {}>", it.scalar.name(), it.axes.len()));
        let [lender, torus] = [lender, torus].map(Option::unwrap_or_default);
        let (views, topology) =
            (verbatim(&format!("rt::views!({}{lender}{torus});", views.join(", "))), self.topology(id));
        let items =
            query.terms.iter().map(|term| format!(" {}", self.model.components[term.component].header.name.camel()));
        let read_only =
            format!("rt::views!(read only {name}{}:{});", self.schema_argument(), Vec::from_iter(items).join(","));
        let read_only = self.is_read_only(id).then(|| verbatim(&read_only));
        let (Generics { of_impl, used, alone, .. }, marker) =
            (&self.generics, is_module.then(|| quote!(world_: rt::PhantomData)));
        quote! {
            impl #of_impl rt::NamedQuery for super::#name #alone {
                type Schema = Schema;
                type Handle = #handle;
                type Row<'a> = Row<'a #used>;
                #selection
                #views
                #topology

                #[inline(always)]
                fn row<'a>(views: &mut Self::Views<'a>, at: rt::Location, entity: Entity) -> Option<Row<'a #used>> {
                    Some(Row { #(#fields,)* visit_: rt::Seen::new(entity), #marker })
                }
            }
            #read_only
        }
    }
}
