//! `sum`, `min` and `max`: each row's share of a resource, and folding the shares into it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::super::Emitter;
use super::super::names::{Namer, type_of};
use super::super::splits::part;
use super::SystemEmitter;
use super::terms::Column;
use crate::model::{Access, Fold, ResourceId, Split, System};
use crate::plan::Borrowed;

pub struct Share {
    pub resource: ResourceId,
    /// Its field in the context.
    pub field: Ident,
    /// What it starts as.
    pub identity: TokenStream,
    /// A scratch column for each number.
    pub columns: Vec<Column>,
    fold: TokenStream,
}

impl Share {
    pub fn new(
        emitter: &Emitter,
        system: &System,
        (resource, fold): (ResourceId, Fold),
        namer: &mut Namer,
    ) -> Option<Self> {
        let declared = &emitter.model.resources[resource];
        let (name, split) = (&declared.header.name, Split::of(emitter.model, &declared.data.body)?);
        let fold = match fold {
            Fold::Sum => quote!(rt::Sum),
            Fold::Min => quote!(rt::Min),
            Fold::Max => quote!(rt::Max),
        };
        let identity =
            emitter.assemble(&type_of(&declared.header), &split, &mut std::iter::repeat(quote!(#fold::IDENTITY)));
        let columns = Column::of_split(emitter, &split, &format!("{}_share", name.snake_text()), Access::Write, namer);
        Some(Self {
            resource,
            field: emitter.model.name_in(system.header.module(), &declared.header).snake(),
            identity,
            columns,
            fold,
        })
    }
}

impl SystemEmitter<'_> {
    fn each_lane(&self, statement: impl Fn(&Share, &Column) -> TokenStream) -> TokenStream {
        self.shares.iter().flat_map(|share| share.columns.iter().map(|column| statement(share, column))).collect()
    }

    /// Ahead of a loop, which may pass over rows.
    pub fn clear_shares(&self) -> TokenStream {
        self.each_lane(|Share { fold, .. }, Column { name, .. }| quote!(#name.fill(#fold::IDENTITY);))
    }

    /// Ahead of a call.
    pub fn start_shares(&self) -> TokenStream {
        self.shares.iter().map(|Share { field, identity, .. }| quote!(cx.#field = #identity;)).collect()
    }

    /// After it.
    pub fn keep_shares(&self, row: &TokenStream) -> TokenStream {
        self.each_lane(|Share { fold, field, .. }, Column { name, path, .. }| {
            let share = part(&quote!(cx.#field), path);
            quote!(#name[#row] = #fold::combine(#name[#row], #share);)
        })
    }

    /// After a run.
    pub fn fold_shares(&self) -> TokenStream {
        self.each_lane(|Share { fold, resource, .. }, Column { name, path, .. }| {
            let whole = &self.loans.names[&Borrowed::Resource(*resource)];
            let total = if path.is_empty() { quote!(*#whole) } else { part(&quote!(#whole), path) };
            quote!(#total = #fold::fold(#total, #name);)
        })
    }
}
