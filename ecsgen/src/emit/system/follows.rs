//! Components that a row reaches through one of its handles.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::super::Emitter;
use super::super::names::Namer;
use super::super::tokens::{field_value, own_doc};
use super::SystemEmitter;
use super::terms::Column;
use crate::model::{Access, Follow, Split, System, identifier};
use crate::plan::{Loop, Route};

/// A follow, with its names.
pub struct Followed {
    follow: Follow,
    field: Ident,
    local: Ident,
    /// How it comes apart, if it is fetched ahead of a vector loop.
    split: Option<Split>,
    /// Its scratch columns then: whether each row has a value, and each lane.
    pub columns: Vec<Column>,
}

impl Followed {
    pub fn new(emitter: &Emitter, system: &System, its_loop: &Loop, follow: Follow, namer: &mut Namer) -> Self {
        let (model, text) = (emitter.model, emitter.model.field_of(system, follow));
        let body = &model.components[follow.component].data.body;
        let split = Split::of(model, body).filter(|_| its_loop.is_vectorized() && model.is_numbers(body));
        let split = split.filter(|_| its_loop.route_of(follow.handle) == Some(Route::Sliced));
        let (local, mut columns) = (namer.fresh(&text), Vec::new());
        if let Some(split) = &split {
            columns.push(Column::new(namer.fresh(&format!("has_{text}")), quote!(u8), Access::Write));
            columns.extend(Column::of_split(emitter, split, &text, Access::Write, namer));
        }
        Self { follow, field: identifier(&text), local, split, columns }
    }
}

impl SystemEmitter<'_> {
    /// Its field in the row's type.
    pub fn followed_field(&self, Followed { follow, field, .. }: &Followed) -> TokenStream {
        let [handle, component] = [follow.handle, follow.component].map(|id| &self.model.components[id].header.name);
        let docs = own_doc(&format!("The `{component}` of its `{handle}`, if that is alive and has one."));
        let ty = self.emitter.component_type(follow.component);
        quote!(#docs pub #field: Option<&'a #ty>)
    }

    /// The handle in row `i`.
    fn handle(&self, follow: Follow) -> TokenStream {
        let handles = self.terms[0].iter().filter(|it| it.term.component == follow.handle);
        let values = handles.map(|it| if it.is_sliced() { it.load(&quote!(i)) } else { it.local.to_token_stream() });
        quote!(#(#values)*.0)
    }

    /// Fills its scratch columns, if it has any.
    pub fn fetch_followed(&self, Followed { follow, local, columns, .. }: &Followed) -> Option<TokenStream> {
        let ((Column { name: present, .. }, lanes), handle) = (columns.split_first()?, self.handle(*follow));
        let (store, keep) = (self.store(follow.component), Column::keeper(local, lanes));
        Some(quote!(#store.fetch_behind(structure, |i| #handle, #present, #keep);))
    }

    /// What goes ahead of the call, and its field in the row.
    pub fn pass_followed(&self, Followed { follow, field, local, split, columns }: &Followed) -> [TokenStream; 2] {
        let (Some(split), [Column { name: present, .. }, lanes @ ..]) = (split, &columns[..]) else {
            let (store, plain) = (self.store(follow.component), self.emitter.plan.layouts[follow.component].plain);
            let (handle, unwrapped) = (self.handle(*follow), plain.then(|| quote!(.as_deref().copied())));
            let value = quote!(#store.behind(structure, #handle) #unwrapped);
            let as_ref = plain.then(|| quote!(.as_ref()));
            return [quote!(let #local = #value;), field_value(field, &quote!(#local #as_ref))];
        };
        let mut lanes = lanes.iter().map(|Column { name, .. }| quote!(#name[i]));
        let value = self.emitter.assemble(&self.emitter.component_type(follow.component), split, &mut lanes);
        [quote!(let #local = #value;), quote!(#field: if #present[i] != 0 { Some(&#local) } else { None })]
    }
}
