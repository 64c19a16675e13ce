//! The `Chunk` of a system that is given the columns themselves.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::super::modules::Generics;
use super::super::names::Namer;
use super::super::splits::lane_name;
use super::super::tokens::{mutability, own_doc};
use super::SystemEmitter;
use super::row::reference;
use crate::model::{InputId, Split};
use crate::template::quote;

impl SystemEmitter<'_> {
    /// For a split component: the struct that has a slice for each lane, and the name and type of each.
    pub fn lane_fields(&self, id: InputId) -> Option<(Ident, Vec<(Ident, TokenStream)>)> {
        let component = self.runner.inputs[id].component()?;
        let lanes = self.emitter.plan.layouts[component].split.as_ref().map(Split::lanes)?;
        let mut namer = Namer::new(&[]);
        let fields = lanes.iter().map(|(path, ty)| (namer.fresh(&lane_name("", path)), self.emitter.types().ty(ty)));
        let name = self.name_of(&self.model.components[component].header).camel();
        Some((format_ident!("{name}Columns"), fields.collect()))
    }

    pub fn chunk_type(&self) -> TokenStream {
        let (mut fields, mut structs) = (Vec::new(), Vec::new());
        for (id, input) in self.fields(0) {
            let (field, component) = (self.field(id), &input.store().header(self.model).name);
            let docs = own_doc(&format!("The `{component}` of each."));
            let Some((name, lanes)) = self.lane_fields(id) else {
                let ty = self.input_type(id);
                let ty = reference(&quote!([#ty]), input.access, input.is_plain);
                fields.push(quote!(#docs pub #field: #ty));
                continue;
            };
            let mutable = mutability(input.access);
            let members = lanes.iter().map(|(name, item)| {
                let docs = own_doc(&format!("The `{name}` of each."));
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
}
