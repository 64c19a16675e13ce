//! `schema.rs`: the schema's marker, its resources, and an enum for each kind of item.

use proc_macro2::TokenStream;
use quote::format_ident;

use super::Emitter;
use super::data::{Needs, default_impl};
use super::names::type_of;
use super::tokens::{braced, docs, own_doc, verbatim};
use crate::model::Header;
use crate::template::quote;

impl Emitter<'_> {
    pub fn kinds(&self) -> TokenStream {
        let model = self.model;
        let enums = [
            kind("Component", "The components and tags.", model.components.values().map(|it| &it.header)),
            kind(
                "Archetype",
                "The archetypes that are not abstract.",
                self.concrete_archetypes().map(|id| &model.archetypes[id].header),
            ),
            kind("Partition", "The partitions.", model.partitions.values().map(|it| &it.header)),
            kind("Relation", "The relations.", model.relations.values().map(|it| &it.header)),
            kind("Stage", "The stages, in the order they run.", model.stages.values().map(|it| &it.header)),
            kind(
                "System",
                "The systems in the order they run, and then the observers.",
                model.systems.values().map(|it| &it.header),
            ),
        ];
        let (resources, value) = (self.resources(), self.value());
        let snapshot = model.world.features.snapshot.then(|| {
            quote! {
                #[doc = " The simulation state of a world at one moment."]
                pub type Snapshot = ::ecsgen_runtime::Snapshot<Schema>;
            }
        });

        let states = self.partitions_with_data().next().map(|_| {
            quote!(
                pub use super::states;
            )
        });
        quote! {
            #states
            pub use super::tables;
            #[doc = " Stands for this schema in the runtime's types."]
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub enum Schema {}
            #[doc = " A bag of components that is not in any world."]
            pub type Holder = rt::Holder<Schema>;
            #snapshot
            #resources
            #(#enums)*
            #value
        }
    }

    fn resources(&self) -> TokenStream {
        let (types, mut needs) = (self.types(), Needs::default());
        let (mut fields, mut defaults) = (Vec::new(), Vec::new());
        for resource in self.model.resources.values() {
            let (name, ty, docs) =
                (resource.header.name.snake(), type_of(&resource.header), docs(&resource.header, "The {} resource."));
            let default = types.item_default(&resource.header, &resource.data.body, &mut needs);
            let (ty, default) = match resource.is_constant() {
                true => (quote!(rt::Constant<#ty>), default.map(|value| quote!(rt::Constant::new(#value)))),
                false => (ty, default),
            };
            fields.push(quote!(#docs pub #name: #ty));
            defaults.push(default.map(|value| quote!(#name: #value)));
        }
        let default = defaults.into_iter().collect::<Option<Vec<_>>>().map(|fields| quote!(Self { #(#fields),* }));
        let default = default_impl(&format_ident!("Resources"), default, &needs);
        let derive = self.derive_if_known(self.model.resources.values().map(|resource| &resource.data));
        quote! {
            #[doc = " One value of each resource."]
            #derive
            pub struct Resources { #(#fields,)* }
            #default
        }
    }

    fn value(&self) -> TokenStream {
        let variants = self.model.components.values().map(|component| {
            let (name, ty) = (component.header.name.camel(), type_of(&component.header));
            let docs = own_doc(&format!("A value of `{}`.", component.header.name));
            quote!(#docs #name(#ty))
        });
        let derive = self.derive_if_known(self.model.components.values().map(|component| &component.data));
        quote! {
            #[doc = " A value of any component or tag."]
            #derive
            pub enum Value { #(#variants,)* }
        }
    }

    fn derive_if_known<'d>(&self, items: impl Iterator<Item = &'d crate::model::Data>) -> Option<TokenStream> {
        let mut types = items.flat_map(|data| data.body.types());
        (!types.any(|ty| self.types().is_foreign(ty))).then(|| quote!(#[derive(Clone, Debug, PartialEq)]))
    }
}

fn kind<'h>(name: &str, about: &str, headers: impl Iterator<Item = &'h Header>) -> TokenStream {
    verbatim(&format!(
        "rt::kind! {{\n    /// {about}\n{}\n}}",
        braced(1, &format!("pub enum {name}"), variants(headers))
    ))
}

/// Each with its name in the schema, where that differs.
pub fn variants<'h>(headers: impl Iterator<Item = &'h Header>) -> impl Iterator<Item = String> {
    headers.map(|Header { name, .. }| match name.camel() {
        variant if variant == name.as_str() => variant.to_string(),
        variant => format!("{variant} = \"{name}\""),
    })
}
