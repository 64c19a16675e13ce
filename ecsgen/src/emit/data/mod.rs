//! `data.rs`: the types that the schema declares.

mod defaults;
mod floats;
mod imports;
mod traits;
mod types;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

pub use types::{Needs, Spelling, Types, glam_from_array, glam_to_array, tuple};

use super::Emitter;
use super::modules::renamed;
use super::persist::aliases::aliases;
use super::print::type_text;
use super::tokens::{docs, own_doc, verbatim};
use crate::collections::Map;
use crate::model::{
    Archetype, Body, Component, ComponentId, Data, Enum, Field, Header, Name, NamedType, Partition, TypeShape,
};
use crate::template::quote;
use traits::{Form, Traits, traits};

impl<'a> Emitter<'a> {
    /// For any file but `data`.
    pub fn types(&self) -> Types<'a> {
        Types { model: self.model, in_data: false }
    }

    pub fn data(&self) -> TokenStream {
        let (model, types) = (self.model, Types { model: self.model, in_data: true });
        let (mut imported, mut code) = (Map::<_, Vec<_>>::new(), TokenStream::new());
        let about = |component: &Component| if component.is_tag { "The {} tag." } else { "The {} component." };
        let mut add = |header: &Header, definition: &dyn Fn() -> TokenStream| match header.module() {
            Some(module) => imported.get_or_default(module).push(renamed(header, Name::camel)),
            None => code.extend(definition()),
        };
        model.components.values().for_each(|it| add(&it.header, &|| item(types, &it.header, &it.data, about(it))));
        model.partitions.values().for_each(|it| add(&it.header, &|| partition(it)));
        model.archetypes.values().for_each(|it| add(&it.header, &|| archetype(types, it)));
        let about = "The {} relation, and the payload of one of its pairs.";
        model.relations.values().for_each(|it| add(&it.header, &|| item(types, &it.header, &it.data, about)));
        model
            .resources
            .values()
            .for_each(|it| add(&it.header, &|| item(types, &it.header, &it.data, "The {} resource.")));
        model.events.values().for_each(|it| add(&it.header, &|| item(types, &it.header, &it.data, "The {} event.")));
        model.enums.values().for_each(|it| add(&it.header, &|| enumeration(types, it)));
        model.types.values().filter(|it| !it.is_item).for_each(|it| add(&it.header, &|| named_type(types, it)));
        code.extend(model.shared_defaults.iter().map(|it| types.shared_function(it)));
        let (homes, names) = (imported.keys().map(|&id| model.modules[id].generated()), imported.values());
        let itself = model.quotes_data.then(|| {
            quote!(
                use super::data;
            )
        });
        let imports = types.imports();
        quote!(#itself #(pub use #homes::data::{#(#names),*};)* #imports #code)
    }
}

/// The components that an archetype's struct has fields for: those with data.
pub fn bundle_fields<'a>(
    types: Types<'a>,
    archetype: &'a Archetype,
) -> impl Iterator<Item = (ComponentId, &'a Component)> {
    let components = archetype.components.iter().map(move |&id| (id, &types.model.components[id]));
    components.filter(|(_, component)| !matches!(component.data.body, Body::Unit))
}

fn item<'a>(types: Types<'a>, header: &Header, data: &'a Data, about: &str) -> TokenStream {
    let (name, docs, attributes) = (header.name.camel(), docs(header, about), &data.attributes);
    let form = |fields| [Form { path: quote!(Self), name: name.clone(), fields }];
    match &data.body {
        Body::Unit => {
            let Traits { derive, .. } =
                traits(types, &name, &form(Vec::new()), &["Eq", "Hash", "Default"], &data.derives);
            quote!(#docs #derive #(#[#attributes])* pub struct #name;)
        }
        Body::Fields(fields) => structure(types, header, about, fields, &data.derives, attributes),
        Body::Newtype { ty, default } => {
            let (extra, default): (&[_], _) = if default.is_none() && types.has_own_default(ty) {
                (&["Default"], None)
            } else {
                let mut needs = Needs::default();
                let value = types.item_value(&quote!(Self), &data.body, None, &mut needs);
                (&[], default_impl(&name, value, &needs))
            };
            let Traits { derive, impls } = traits(types, &name, &form(vec![(None, ty)]), extra, &data.derives);
            let ty = types.ty(ty);
            let deref = verbatim(&format!("rt::deref!({name} => {});", type_text(&ty)));
            let constructors = data.body.is_timer().then(|| verbatim(&format!("rt::timer!({name});")));
            quote! {
                #docs #derive #(#[#attributes])*
                pub struct #name(pub #ty);
                #deref
                #constructors
                #default
                #impls
            }
        }
        Body::Extern { ty, .. } => {
            let ty = types.ty(ty);
            quote!(#docs pub type #name = #ty;)
        }
    }
}

fn structure<'a>(
    types: Types<'a>,
    header: &Header,
    about: &str,
    fields: &'a [Field],
    derives: &[TokenStream],
    attributes: &[TokenStream],
) -> TokenStream {
    let (name, docs) = (header.name.camel(), docs(header, about));
    let (extra, default): (&[_], _) = if types.can_derive_default(fields) {
        (&["Default"], None)
    } else {
        let mut needs = Needs::default();
        let value = types.literal(&quote!(Self), fields, Spelling::Snake, &[], &mut needs);
        (&[], default_impl(&name, value, &needs))
    };
    let Traits { derive, impls } = traits(types, &name, &[form(quote!(Self), &name, fields)], extra, derives);
    let fields = field_list(types, fields, derives, &quote!(pub));
    quote! {
        #docs #derive #(#[#attributes])*
        pub struct #name { #fields }
        #default
        #impls
    }
}

fn form<'a>(path: TokenStream, name: &Ident, fields: &'a [Field]) -> Form<'a> {
    Form {
        path,
        name: name.clone(),
        fields: fields.iter().map(|field| (Some(field.header.name.snake()), &field.ty)).collect(),
    }
}

fn field_list(types: Types, fields: &[Field], derives: &[TokenStream], visibility: &TokenStream) -> TokenStream {
    let fields = fields.iter().map(|field| {
        let (name, ty, docs, attributes) =
            (field.header.name.snake(), types.ty(&field.ty), docs(&field.header, "Its {}."), &field.attributes);
        let aliases = aliases(derives, &field.header, Name::snake);
        quote!(#docs #aliases #(#[#attributes])* #visibility #name: #ty)
    });
    quote!(#(#fields,)*)
}

pub fn default_impl(name: &impl ToTokens, value: Option<TokenStream>, needs: &Needs) -> Option<TokenStream> {
    let (value, bounds) = (value?, needs.where_clause(&quote!(::core::default::Default)));
    Some(quote! {
        impl ::core::default::Default for #name #bounds {
            fn default() -> Self { #value }
        }
    })
}

fn named_type<'a>(types: Types<'a>, named: &'a NamedType) -> TokenStream {
    let (name, docs) = (named.header.name.camel(), docs(&named.header, "The {} type."));
    let target = match &named.shape {
        TypeShape::Struct(fields) => {
            return structure(types, &named.header, "The {} type.", fields, &named.derives, &named.attributes);
        }
        TypeShape::Alias(ty) | TypeShape::Newtype { ty, .. } => types.ty(ty),
        TypeShape::Described { path, .. } => types.aliased(path),
    };
    quote!(#docs pub type #name = #target;)
}

fn enumeration<'a>(types: Types<'a>, declared: &'a Enum) -> TokenStream {
    let (name, about, attributes) =
        (declared.header.name.camel(), docs(&declared.header, "The {} enum."), &declared.attributes);
    let forms = declared.variants.iter().map(|variant| {
        let name = variant.header.name.camel();
        form(quote!(Self::#name), &name, &variant.fields)
    });
    let forms: Vec<_> = forms.collect();
    let mut extra = if forms.iter().all(|form| form.fields.is_empty()) { vec!["Eq", "Hash"] } else { Vec::new() };
    // Another crate's derive, which has a path, may give `#[default]` a meaning of its own.
    let is_standard = |path: &TokenStream| path.clone().into_iter().count() == 1;
    let derives_default = forms[0].fields.is_empty() && declared.derives.iter().all(is_standard);
    extra.extend(derives_default.then_some("Default"));
    let Traits { derive, impls } = traits(types, &name, &forms, &extra, &declared.derives);
    let variants = declared.variants.iter().enumerate().map(|(position, variant)| {
        let default = (derives_default && position == 0).then(|| quote!(#[default]));
        let (name, docs, fields) = (
            variant.header.name.camel(),
            docs(&variant.header, "{}."),
            field_list(types, &variant.fields, &declared.derives, &quote!()),
        );
        let aliases = aliases(&declared.derives, &variant.header, Name::camel);
        if variant.fields.is_empty() {
            quote!(#docs #aliases #default #name)
        } else {
            quote!(#docs #aliases #name { #fields })
        }
    });
    let mut needs = Needs::default();
    let default = types.literal(&forms[0].path, &declared.variants[0].fields, Spelling::Snake, &[], &mut needs);
    let default = default_impl(&name, default.filter(|_| !derives_default), &needs);
    quote! {
        #about #derive #(#[#attributes])*
        pub enum #name { #(#variants,)* }
        #default
        #impls
    }
}

fn partition(partition: &Partition) -> TokenStream {
    let (name, about) = (partition.header.name.camel(), docs(&partition.header, "The states of the {} partition."));
    let states = partition.states.values().enumerate().map(|(position, state)| {
        let (name, docs, default) =
            (state.name.camel(), docs(state, "{}."), (position == 0).then(|| quote!(#[default])));
        quote!(#docs #default #name)
    });
    quote! {
        #about
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum #name { #(#states,)* }
    }
}

impl Types<'_> {
    /// The traits that a struct of these components is sure to be able to derive.
    pub fn bundle_derives(self, components: &[ComponentId]) -> Vec<TokenStream> {
        let field_types = || components.iter().flat_map(|&id| self.model.components[id].data.body.types());
        match field_types().all(|ty| self.model.is_plain_type(ty)) {
            _ if field_types().any(|ty| self.is_foreign(ty)) => Vec::new(),
            true => vec![quote!(Clone, Copy, Debug, PartialEq)],
            false => vec![quote!(Clone, Debug, PartialEq)],
        }
    }
}

fn archetype<'a>(types: Types<'a>, archetype: &'a Archetype) -> TokenStream {
    let name = archetype.header.name.camel();
    if archetype.is_abstract {
        let docs = docs(&archetype.header, "The abstract {} archetype, which stands for all that extend it.");
        return quote!(#docs #[derive(Clone, Copy, Debug)] pub enum #name {});
    }
    let docs = docs(&archetype.header, "The {} archetype. A value holds the components of one new entity.");
    let mut derives = types.bundle_derives(&archetype.components);
    let derives_default = archetype.defaults.is_empty()
        && bundle_fields(types, archetype).all(|(_, component)| types.item_has_own_default(&component.data.body));
    derives.extend(derives_default.then(|| quote!(Default)));
    let derive = (!derives.is_empty()).then(|| quote!(#[derive(#(#derives),*)]));
    let (mut fields, mut defaults, mut needs) = (Vec::new(), Vec::new(), Needs::default());
    for (id, Component { header, data, .. }) in bundle_fields(types, archetype) {
        let (field, ty, docs) =
            (header.name.snake(), types.declared(header), own_doc(&format!("Its [`{}`].", header.name.camel())));
        fields.push(quote!(#docs pub #field: #ty));
        let value = match archetype.defaults.get(&id) {
            Some(value) => types.item_value(&ty, &data.body, Some(value), &mut needs),
            None => types.item_default(header, &data.body, &mut needs),
        };
        defaults.push(value.map(|value| quote!(#field: #value)));
    }
    let default = defaults.into_iter().collect::<Option<Vec<_>>>().map(|fields| quote!(Self { #(#fields),* }));
    let default = default_impl(&name, default.filter(|_| !derives_default), &needs);
    quote! {
        #docs #derive
        pub struct #name { #(#fields,)* }
        #default
    }
}
