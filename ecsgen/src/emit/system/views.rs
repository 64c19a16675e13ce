//! Sharing one store between a row and the system's queries.

use proc_macro2::{Ident, TokenStream};

use super::SystemEmitter;
use crate::model::{Access, ComponentId, QueryId};
use crate::plan::Borrowed;
use crate::template::quote;

impl SystemEmitter<'_> {
    pub fn view(&self, id: ComponentId) -> Ident {
        self.of_item(Borrowed::Component(id), "view")
    }

    /// The part of a view that goes to one query.
    pub fn query_view(&self, query: QueryId, id: ComponentId) -> Ident {
        let names =
            [&self.model.queries[query].header, &self.model.components[id].header].map(|it| it.name.snake_text());
        self.locals.name(&(query, id), &names[0], &names[1])
    }

    /// Opens a view on each store, for the row to borrow from.
    pub fn open_views<'i>(&self, viewed: impl IntoIterator<Item = &'i ComponentId>) -> TokenStream {
        let open = |&id: &ComponentId| {
            let (view, store) = (self.view(id), self.loan(Borrowed::Component(id)));
            quote!(let mut #view = rt::ViewMut::new(#store, structure);)
        };
        viewed.into_iter().map(open).collect()
    }

    /// Divides what the row has left of each view among the queries.
    pub fn divide_views<'i>(&self, viewed: impl IntoIterator<Item = &'i ComponentId>) -> TokenStream {
        viewed.into_iter().filter_map(|&id| self.division(id)).collect()
    }

    /// Both, for a system with no row of its own in any store.
    pub fn open_and_divide_views<'i>(&self, viewed: impl IntoIterator<Item = &'i ComponentId> + Copy) -> TokenStream {
        [self.open_views(viewed), self.divide_views(viewed)].into_iter().collect()
    }

    fn division(&self, id: ComponentId) -> Option<TokenStream> {
        let component = &self.model.components[id];
        let parts = |access| -> (Vec<_>, Vec<_>) {
            let uses = |query: &&QueryId| {
                self.model.queries[**query].query.terms.iter().any(|term| (term.component, term.access) == (id, access))
            };
            let part = |&query: &QueryId| {
                let (all, ty) = (&self.model.queries[query].query.tables, self.emitter.query_type(query));
                let holding = all & &(&component.required_in | &component.optional_in);
                let some = self.emitter.table_set(&holding);
                let tables =
                    if holding == *all { quote!(<#ty as rt::NamedQuery>::TABLES) } else { quote!(const { #some }) };
                (self.query_view(query, id), tables)
            };
            self.system.queries.iter().filter(uses).map(part).unzip()
        };
        let (writers, written) = parts(Access::Write);
        let (readers, read) = parts(Access::Read);
        let view = self.view(id);
        (writers.len() + readers.len() > 0).then(|| {
            quote!(let ([#(#writers),*], [#(#readers),*]) = #view.divide(const { rt::Division::new([#(#written),*], [#(#read),*]) });)
        })
    }
}
