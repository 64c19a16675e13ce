//! `tables.rs`: names for the tables, and how each archetype fills and empties a row.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Emitter;
use super::names::{Namer, type_of};
use super::tokens::number;
use crate::model::{ArchetypeId, Body, Idx, List, Model, TableId, TableSet};

/// A set of all the tables is written `ALL` once it would have more parts than this.
const MOST_LISTED: usize = 3;

pub struct TableNames {
    pub archetypes: List<ArchetypeId, Ident>,
    tables: List<TableId, Ident>,
}

impl TableNames {
    pub fn new(model: &Model) -> Self {
        let mut namer = Namer::new(&["ALL"]);
        let archetypes: List<_, _> =
            model.archetypes.values().map(|it| namer.fresh(&it.header.name.snake_text().to_uppercase())).collect();
        let tables = model.tables.values().map(|table| {
            let archetype = &model.archetypes[table.archetype];
            if archetype.own_tables.len() == 1 {
                return Ident::clone(&archetypes[table.archetype]);
            }
            let states = table
                .states
                .iter()
                .map(|(&partition, &state)| model.partitions[partition].states[state].name.snake_text());
            namer.fresh(
                &Vec::from_iter([archetype.header.name.snake_text()].into_iter().chain(states))
                    .join("_")
                    .to_uppercase(),
            )
        });
        Self { tables: tables.collect(), archetypes }
    }
}

impl Emitter<'_> {
    /// A `&'static TableSet`, in a constant.
    pub fn table_set(&self, tables: &TableSet) -> TokenStream {
        self.table_set_from(&quote!(tables::), tables)
    }

    fn table_set_from(&self, module: &TokenStream, tables: &TableSet) -> TokenStream {
        let mut names = Vec::new();
        for &table in tables {
            let archetype = self.model.tables[table].archetype;
            let is_whole = self.model.archetypes[archetype].own_tables.is_subset(tables);
            names.push(if is_whole {
                &self.table_names.archetypes[archetype]
            } else {
                &self.table_names.tables[table]
            });
        }
        names.dedup();
        if names.len() > MOST_LISTED && tables.len() == self.model.tables.len() {
            return quote!(&rt::TableSet::new(&[#module ALL]));
        }
        quote!(&rt::TableSet::new(&[#(#module #names),*]))
    }

    pub fn tables(&self) -> TokenStream {
        let range = |name: &Ident, start: usize, len: usize| {
            let (start, end) = (number(start), number(start + len));
            quote!(pub const #name: rt::TableRange = rt::TableRange::new(#start, #end);)
        };
        let mut code = range(&quote::format_ident!("ALL"), 0, self.model.tables.len());
        for id in self.concrete_archetypes() {
            let tables = &self.model.archetypes[id].own_tables;
            code.extend(range(
                &self.table_names.archetypes[id],
                tables.first().map_or(0, |first| first.index()),
                tables.len(),
            ));
            if tables.len() > 1 {
                code.extend(tables.iter().map(|&table| range(&self.table_names.tables[table], table.index(), 1)));
            }
        }
        let variants = self.concrete_archetypes().map(|id| {
            let (name, ty) = (self.model.archetypes[id].header.name.camel(), self.archetype_type(id));
            quote!(#name(#ty))
        });
        let archetypes = self.model.archetypes.ids().map(|id| self.archetype(id));
        quote! {
            #code
            #[doc = " An entity that is waiting for the flush."]
            pub enum Bundle { #(#variants,)* }
            #(#archetypes)*
        }
    }

    fn archetype(&self, id: ArchetypeId) -> TokenStream {
        let archetype = &self.model.archetypes[id];
        let (ty, tables) = (self.archetype_type(id), self.table_set_from(&quote!(), &archetype.tables));
        let declaration = quote! {
            impl rt::Archetype for #ty {
                type Schema = Schema;
                const TABLES: &'static rt::TableSet = #tables;
            }
        };
        if archetype.is_abstract {
            return declaration;
        }
        let (name, kind) = (archetype.header.name.camel(), self.archetype_kind(id));
        let components = archetype.components.iter().map(|&id| &self.model.components[id]);
        let fields: Vec<_> = components.clone().map(|component| component.header.name.snake()).collect();
        let variants = components.clone().map(|component| component.header.name.camel());
        let values_of = |bundle: TokenStream| -> Vec<_> {
            let values = components.clone().zip(&fields).map(|(component, field)| match component.data.body {
                Body::Unit => type_of(&component.header),
                _ => quote!(#bundle.#field),
            });
            values.collect()
        };
        let (values, appended) = (values_of(quote!(self)), values_of(quote!(bundle)));
        let positions = (0..fields.len()).map(number);
        let partitions = archetype.partitions.iter().map(|&id| type_of(&self.model.partitions[id].header));
        quote! {
            #declaration
            impl rt::Bundle for #ty {
                const KIND: Archetype = #kind;
                #[inline(always)]
                fn push(self, stores: &mut Stores, table: rt::TableId) {
                    #(stores.#fields.push(table, #values);)*
                }
                #[inline]
                fn append(stores: &mut Stores, table: rt::TableId, bundles: impl Iterator<Item = Self>) {
                    let mut columns = (#(stores.#fields.appender(table),)*);
                    for bundle in bundles { #(columns.#positions.push(#appended);)* }
                }
                fn unpack(self, values: &mut Vec<Value>) {
                    #(values.push(Value::#variants(#values));)*
                }
                #[inline]
                fn into_any(self) -> Bundle { Bundle::#name(self) }
            }
            #(impl rt::HasPartition<#partitions> for #ty {})*
        }
    }
}
