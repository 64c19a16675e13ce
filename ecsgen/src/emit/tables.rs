//! `tables.rs`: for each archetype, its columns and the code that adds, removes and moves its rows.
//!
//! The structs here have the names of the schema's items, so every other type goes by its module.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Emitter;
use super::names::type_of;
use super::print::expression_text;
use super::tokens::{braced, entry_doc, number, own_doc, verbatim};
use crate::model::{Archetype, ArchetypeId, Body, ComponentId, Header, Idx, TableSet};
use crate::plan::Accepted;
use crate::template::quote;

/// A set of all the tables is written `ALL` once it would have more parts than this.
const MOST_LISTED: usize = 3;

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
            quote!(pub(super) const #name: rt::TableRange = rt::TableRange::new(#start, #end);)
        };
        let mut code = range(&format_ident!("ALL"), 0, self.model.tables.len());
        for id in self.concrete_archetypes() {
            let tables = &self.model.archetypes[id].own_tables;
            let first = tables.first().map_or(0, |first| first.index());
            code.extend(range(&self.table_names.archetypes[id], first, tables.len()));
            if tables.len() > 1 {
                code.extend(tables.iter().map(|&table| range(&self.table_names.tables[table], table.index(), 1)));
            }
        }
        code.extend(self.model.components.ids().filter_map(|id| self.split_columns(id)));
        code.extend(self.model.archetypes.ids().map(|id| self.archetype(id)));
        code
    }

    fn archetype(&self, id: ArchetypeId) -> TokenStream {
        let archetype = &self.model.archetypes[id];
        let is_own = archetype.header.origin.is_none();
        let own = if is_own { "own " } else { "" };
        let tables = expression_text(&self.table_set_from(&quote!(), &archetype.tables));
        let tables = verbatim(&format!("rt::archetype!({own}{}, {tables});", archetype.header.name.camel()));
        let partitions = is_own.then(|| self.has_partitions(archetype));
        let table =
            (!archetype.is_abstract).then(|| [self.table_type(archetype), self.bundle(id)]).into_iter().flatten();
        let accepted = self.accepted(id, "schema::Schema");
        quote!(#(#table)* #tables #partitions #accepted)
    }

    pub fn has_partitions(&self, archetype: &Archetype) -> TokenStream {
        let partitions = archetype.partitions.iter().filter(|_| !archetype.is_abstract);
        let (ty, partitions) =
            (type_of(&archetype.header), partitions.map(|&id| type_of(&self.model.partitions[id].header)));
        quote!(#(impl rt::HasPartition<#partitions> for #ty {})*)
    }

    /// Tags and other components with no data are neither columns nor fields of the bundle.
    pub fn has_data(&self, id: ComponentId) -> bool {
        !matches!(self.model.components[id].data.body, Body::Unit)
    }

    /// The fields of its table: the required components with data, and then those of its states.
    fn columns_of(&self, archetype: &Archetype) -> impl Iterator<Item = ComponentId> {
        archetype.components.iter().chain(archetype.of_states.keys()).copied().filter(|&id| self.has_data(id))
    }

    fn table_type(&self, archetype: &Archetype) -> TokenStream {
        let name = archetype.header.name.camel();
        let columns = self.columns_of(archetype).map(|id| {
            let (header, layout, ty) =
                (&self.model.components[id].header, &self.plan.layouts[id], self.component_type(id));
            let (field, split) = (header.name.snake(), header.name.camel());
            let ty = match layout.split {
                Some(_) => quote!(#split<'a, A_>),
                None if layout.plain => quote!(A_::Slice<'a, #ty>),
                None => quote!(A_::Guarded<'a, #ty>),
            };
            let Some(partition) = archetype.of_states.get(&id).map(|&id| &self.model.partitions[id]) else {
                let docs = own_doc(&format!("Each row's `{}`.", header.name));
                return quote!(#docs pub #field: #ty);
            };
            let states = Vec::from_iter(partition.states_with(id).map(|id| format!("`{}`", partition.states[id].name)));
            let docs = own_doc(&format!("Each row's `{}`, if they are {}.", header.name, states.join(" or ")));
            quote!(#docs pub #field: ::core::option::Option<#ty>)
        });
        let mut columns = Vec::from_iter(columns);
        if columns.is_empty() {
            columns.push(quote!(lent_: rt::PhantomData<&'a A_>));
        }
        let stored = archetype.own_tables.first().into_iter().flat_map(|&table| self.model.tables[table].states.keys());
        let stored = Vec::from_iter(stored.map(|&id| format!("`{}`", self.model.partitions[id].header.name)));
        let docs = own_doc(&match &stored[..] {
            [] => format!("The table of `{}`.", archetype.header.name),
            _ => format!(
                "A table of `{}`, which has one for each state of {}.",
                archetype.header.name,
                stored.join(" and ")
            ),
        });
        let entry = entry_doc(&archetype.header);
        quote!(#docs #entry pub struct #name<'a, A_: rt::Access = rt::Read> { #(#columns,)* })
    }

    fn bundle(&self, id: ArchetypeId) -> TokenStream {
        let archetype = &self.model.archetypes[id];
        let ty = self.archetype_type(id);
        let name = archetype.header.name.camel();
        let fields = Vec::from_iter(archetype.components.iter().map(|&id| self.store_field(id)));
        let values_of = |bundle: TokenStream| {
            let value =
                |(id, member)| if self.has_data(id) { quote!(#bundle.#member) } else { self.component_type(id) };
            Vec::from_iter(archetype.components.iter().map(|&id| (id, self.field_in(&archetype.header, id))).map(value))
        };
        let (pushed, unpacked) = (values_of(quote!(bundle)), values_of(quote!(self)));
        let unpack = (!unpacked.is_empty()).then(|| quote!(_ = (#(to.visit(#unpacked),)*);));
        let (columns, tags): (Vec<_>, Vec<_>) = archetype.components.iter().partition(|&&id| self.has_data(id));
        let [column_fields, tags] =
            [&columns, &tags].map(|ids| Vec::from_iter(ids.iter().map(|&id| self.store_field(id))));
        let members = columns.iter().map(|&id| self.field_in(&archetype.header, id));
        let moves = (archetype.own_tables.len() > 1).then(|| {
            quote! {
                #[inline]
                fn move_rows(stores: &mut storage::Stores, moves: rt::Moves<'_>) { #(stores.#fields.move_rows(moves);)* }
            }
        });
        let lending = self.lend_table(archetype);
        let may_queue =
            self.may_queue("MAY_QUEUE", &ty, archetype.components.iter().map(|&id| &self.model.components[id].data));
        quote! {
            impl rt::BundleIn<schema::Schema> for #ty {
                type Table<'a, A_: rt::Access> = #name<'a, A_>;
                const ARCHETYPE: schema::Archetype = schema::Archetype::#name;
                #may_queue
                #[inline(always)]
                fn push_row(stores: &mut storage::Stores, row: rt::NewRow, bundle: Self) {
                    #(stores.#fields.push(row, #pushed);)*
                }
                #[inline(always)]
                fn swap_remove_row(stores: &mut storage::Stores, gap: rt::Gap) -> Self {
                    #(stores.#tags.swap_remove(gap);)*
                    Self { #(#members: stores.#column_fields.swap_remove(gap)),* }
                }
                #moves
                #[inline(always)]
                fn unpack(self, to: &mut impl rt::Visitor<schema::Schema>) { #unpack }
                #lending
            }
        }
    }

    fn lend_table(&self, archetype: &Archetype) -> TokenStream {
        let columns = self.columns_of(archetype).map(|id| {
            let name = self.model.components[id].header.name.camel();
            let split = self.plan.layouts[id].split.as_ref().map_or_else(String::new, |_| format!("({name})"));
            let of_state = if archetype.of_states.contains_key(&id) { format!(" if {name}") } else { String::new() };
            format!("{}: {}{split}{of_state}", self.store_field(id), self.column_form(id))
        });
        verbatim(&(braced(0, &format!("rt::lend_table!({}", archetype.header.name.camel()), columns) + ");"))
    }

    pub fn accepted(&self, id: ArchetypeId, schema: &str) -> Option<TokenStream> {
        let (model, accepted) = (self.model, Accepted::new(self.model, id));
        let lists: [(_, Vec<&Header>); 5] = [
            ("Insert", accepted.inserts.iter().map(|&id| &model.components[id].header).collect()),
            ("Remove", accepted.removals.iter().map(|&id| &model.components[id].header).collect()),
            ("MoveTo", accepted.moves.iter().map(|&id| &model.partitions[id].header).collect()),
            ("SourceOf", accepted.as_source.iter().map(|&id| &model.relations[id].header).collect()),
            ("TargetOf", accepted.as_target.iter().map(|&id| &model.relations[id].header).collect()),
        ];
        let lists = lists.iter().filter(|(_, items)| !items.is_empty());
        let lists: String =
            lists.map(|(command, items)| braced(1, command, items.iter().map(|it| it.name.camel())) + "\n").collect();
        let name = model.archetypes[id].header.name.camel();
        (!lists.is_empty()).then(|| verbatim(&format!("rt::accepts! {{ {name} in {schema}:\n{lists}}}")))
    }
}
