//! Chunk systems, which are given the columns themselves.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::modules::Generics;
use super::super::names::Namer;
use super::super::splits::lane_name;
use super::super::tokens::{field_value, mutability, own_doc};
use super::SystemEmitter;
use super::row::reference;
use super::terms::Bound;

impl SystemEmitter<'_> {
    fn columns_type(&self, bound: &Bound) -> Ident {
        format_ident!("{}Columns", self.name_of(&self.model.components[bound.term.component].header).camel())
    }

    fn column_fields(bound: &Bound) -> Vec<Ident> {
        let mut namer = Namer::new(&[]);
        bound.columns.iter().map(|column| namer.fresh(&lane_name("", &column.path))).collect()
    }

    pub fn chunk_type(&self) -> TokenStream {
        let (mut fields, mut structs) = (Vec::new(), Vec::new());
        for bound in self.sliced() {
            let (field, ty, component) =
                (&bound.field, &bound.ty, &self.model.components[bound.term.component].header.name);
            let docs = own_doc(&format!("The `{component}` of each."));
            if bound.split.is_none() {
                let ty = reference(&quote!([#ty]), bound.term.access, bound.plain);
                fields.push(quote!(#docs pub #field: #ty));
                continue;
            }
            let (name, names, mutable) =
                (self.columns_type(bound), Self::column_fields(bound), mutability(bound.term.access));
            let members = names.iter().zip(&bound.columns).map(|(name, column)| {
                let (docs, item) = (own_doc(&format!("The `{name}` of each.")), &column.item);
                quote!(#docs pub #name: &'a #mutable [#item])
            });
            let about = own_doc(&format!("A column for each field of `{component}`."));
            structs.push(quote!(#about pub struct #name<'a> { #(#members,)* }));
            fields.push(quote!(#docs pub #field: #name<'a>));
        }
        let Generics { declared, used, hidden, marker, .. } = &self.emitter.generics;
        quote! {
            #[doc = " Adjacent entities, at least one, as columns of one length."]
            pub struct Chunk<'a #declared> { #(#fields,)* #hidden run_: rt::Run<'a>, #marker }

            impl<'a #declared> Chunk<'a #used> {
                #[doc = " The number of entities."]
                #[must_use]
                #[allow(clippy::len_without_is_empty)]
                pub fn len(&self) -> usize { self.run_.indices.len() }
                #[doc = " Their handles, in the order of the columns."]
                #[must_use]
                pub fn entities(&self) -> impl ExactSizeIterator<Item = Entity> + use<'a #used> {
                    self.run_.entities()
                }
            }
            #(#structs)*
        }
    }

    /// What must come before a chunk's run and after it, for its writes to be marked.
    pub fn chunk_tracking(&self, bound: &Bound) -> (TokenStream, TokenStream) {
        let (store, touched) = (self.store(bound.term.component), &bound.local);
        match self.system.is_chunk() && bound.tracked {
            true if bound.plain => (quote!(#store.begin_edit(run);), quote!(#store.end_edit(run);)),
            true => (quote!(let #touched = &mut false;), quote!(if *#touched { #store.mark_run(run); })),
            false => Default::default(),
        }
    }

    /// The flags that say whether watched data that is not plain was used mutably.
    pub fn chunk_flags(&self) -> impl Iterator<Item = &Ident> {
        self.sliced().filter(|bound| self.system.is_chunk() && bound.tracked && !bound.plain).map(|bound| &bound.local)
    }

    pub fn chunk_body(&self) -> TokenStream {
        let range = self.plan.threaded.then(|| quote!([start..end]));
        let slice = |bound: &Bound, name: &Ident| {
            let mutable = mutability(bound.term.access);
            if range.is_some() { quote!(&#mutable #name #range) } else { quote!(#name) }
        };
        let mut flags = TokenStream::new();
        let fields = self.sliced().map(|bound| {
            let (columns, touched) =
                (Vec::from_iter(bound.columns.iter().map(|column| slice(bound, &column.name))), &bound.local);
            let value = if bound.split.is_some() {
                let (ty, names) = (self.columns_type(bound), Self::column_fields(bound));
                quote!(#ty { #(#names: #columns),* })
            } else if bound.writes() && !bound.plain {
                flags.extend((!bound.tracked).then(|| quote!(let #touched = &mut false;)));
                quote!(rt::Tracked::wrap(#(#columns)*, #touched))
            } else {
                quote!(#(#columns)*)
            };
            field_value(&bound.field, &value)
        });
        let fields: Vec<_> = fields.collect();
        let (first, run) = match range {
            Some(_) => (quote!(start), quote!(run.piece(start, end - start))),
            None => (quote!(0), quote!(run)),
        };
        let (user_call, marker) = (self.call(), self.marker());
        let (start_shares, keep_shares) = (self.start_shares(), self.keep_shares(&first));
        let call = quote! {
            cx.rng.visit(indices[#first]);
            #start_shares
            let e = Chunk { #(#fields,)* run_: #run, #marker };
            #user_call
            #keep_shares
        };
        if range.is_none() {
            return quote!(#flags #call);
        }
        quote! {
            #flags
            comment!("Chunks have a fixed size, so that they are the same on any number of threads.");
            for start in (0..len).step_by(rt::BLOCK) {
                let end = len.min(start + rt::BLOCK);
                #call
            }
        }
    }
}
