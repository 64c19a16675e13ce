//! Chunk systems, which are given the columns themselves.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::components::lane_name;
use super::super::names::Namer;
use super::super::tokens::{field_value, mutability, own_doc};
use super::row::reference;
use super::terms::Binding;
use super::{Parameter, SystemEmitter};
use crate::model::SystemKind;

impl SystemEmitter<'_> {
    fn columns_type(&self, binding: &Binding) -> Ident {
        format_ident!("{}Columns", self.model.components[binding.term.component].header.name.camel())
    }

    fn column_fields(binding: &Binding) -> Vec<Ident> {
        let mut namer = Namer::new(&[]);
        binding.columns.iter().map(|column| namer.fresh(&lane_name("", &column.path))).collect()
    }

    pub fn chunk_type(&self) -> TokenStream {
        let (mut fields, mut structs) = (Vec::new(), Vec::new());
        for binding in self.sliced() {
            let (field, ty, component) =
                (&binding.field, &binding.ty, &self.model.components[binding.term.component].header.name);
            let docs = own_doc(&format!("The `{component}` of each."));
            if binding.shape.is_none() {
                let ty = reference(&quote!([#ty]), binding.term.access, binding.plain);
                fields.push(quote!(#docs pub #field: #ty));
                continue;
            }
            let (name, names, mutable) =
                (self.columns_type(binding), Self::column_fields(binding), mutability(binding.term.access));
            let members = names.iter().zip(&binding.columns).map(|(name, column)| {
                let (docs, item) = (own_doc(&format!("The `{name}` of each.")), &column.item);
                quote!(#docs pub #name: &'a #mutable [#item])
            });
            let about = own_doc(&format!("A column for each field of `{component}`."));
            structs.push(quote!(#about pub struct #name<'a> { #(#members,)* }));
            fields.push(quote!(#docs pub #field: #name<'a>));
        }
        quote! {
            #[doc = " Adjacent entities, at least one, as columns of one length."]
            pub struct Chunk<'a> { #(#fields,)* rows_: (&'a rt::Structure, &'a [u32]) }
            impl<'a> Chunk<'a> {
                #[doc = " The number of entities."]
                #[must_use]
                #[allow(clippy::len_without_is_empty)]
                pub fn len(&self) -> usize { self.rows_.1.len() }
                #[doc = " Their handles, in the order of the columns."]
                #[must_use]
                pub fn entities(&self) -> impl ExactSizeIterator<Item = Entity> + use<'a> {
                    self.rows_.0.handles(self.rows_.1)
                }
            }
            #(#structs)*
        }
    }

    /// What must come before a chunk's run and after it, for its writes to be marked.
    pub fn chunk_tracking(&self, binding: &Binding) -> (TokenStream, TokenStream) {
        let (store, touched) = (&self.grants.stores[&binding.term.component], &binding.local);
        match self.system.kind {
            SystemKind::Chunk(_) if binding.tracked && binding.plain => {
                (quote!(#store.remember(run);), quote!(#store.mark_differences(run);))
            }
            SystemKind::Chunk(_) if binding.tracked => {
                (quote!(let #touched = &mut false;), quote!(if *#touched { #store.mark_run(run); }))
            }
            _ => Default::default(),
        }
    }

    /// The flags that say whether watched data that is not plain was used mutably.
    pub fn chunk_flags(&self) -> impl Iterator<Item = Parameter> {
        let flagged = self
            .sliced()
            .filter(|binding| matches!(self.system.kind, SystemKind::Chunk(_)) && binding.tracked && !binding.plain);
        flagged.map(|binding| Parameter { name: binding.local.clone(), ty: quote!(&mut bool) })
    }

    pub fn chunk_body(&self) -> TokenStream {
        let range = self.plan.threaded.then(|| quote!([start..end]));
        let slice = |binding: &Binding, name: &Ident| {
            let mutable = mutability(binding.term.access);
            if range.is_some() { quote!(&#mutable #name #range) } else { quote!(#name) }
        };
        let mut flags = TokenStream::new();
        let fields = self.sliced().map(|binding| {
            let (columns, touched) =
                (Vec::from_iter(binding.columns.iter().map(|column| slice(binding, &column.name))), &binding.local);
            let value = if binding.shape.is_some() {
                let (ty, names) = (self.columns_type(binding), Self::column_fields(binding));
                quote!(#ty { #(#names: #columns),* })
            } else if binding.writes() && !binding.plain {
                flags.extend((!binding.tracked).then(|| quote!(let #touched = &mut false;)));
                quote!(rt::Tracked::wrap(#(#columns)*, #touched))
            } else {
                quote!(#(#columns)*)
            };
            field_value(&binding.field, &value)
        });
        let fields: Vec<_> = fields.collect();
        let (shares, context, user_call) = (self.share_out(), self.context(&[]), self.call());
        let (first, indices) =
            if range.is_some() { (quote!(start), quote!(&indices #range)) } else { (quote!(0), quote!(indices)) };
        let call = quote! {
            cx.rng.visit(indices[#first]);
            let e = Chunk { #(#fields,)* rows_: (structure, #indices) };
            #user_call
        };
        if range.is_none() {
            return quote!(#flags #shares #context #call);
        }
        quote! {
            #flags #shares #context
            comment!("Chunks have a fixed size, so that they are the same on any number of threads.");
            for start in (0..len).step_by(rt::Runs::BLOCK) {
                let end = len.min(start + rt::Runs::BLOCK);
                #call
            }
        }
    }
}
