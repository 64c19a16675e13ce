//! `reflect.rs`: the parts of each type and the loop of each system, for the runtime's `inspect` feature.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};

use super::Emitter;
use super::data::{Needs, Spelling, glam_from_array, glam_to_array};
use super::names::type_of;
use super::tokens::number;
use crate::model::{Body, Data, Enum, Field, GlamForm, Header, Persistence, SystemId, SystemKind, Ty, TypeShape};
use crate::plan::systems::Selection;
use crate::template::quote;

/// The one module that is compiled only with a feature of the runtime's.
pub const MODULE: &str = "reflect";

/// The function that gives the mirror of a declared type.
fn function(header: &Header) -> Ident {
    format_ident!("of_{}", header.name.snake_text())
}

fn role(persistence: Persistence, is_input: bool) -> TokenStream {
    match persistence {
        Persistence::Saved if is_input => quote!(rt::Role::Input),
        Persistence::Saved => quote!(rt::Role::Saved),
        Persistence::Transient | Persistence::Derived => quote!(rt::Role::Unsaved),
    }
}

/// An `Option<fn() -> T>`, which is `None` if the value rests on a user's `Default`.
fn maker(value: impl FnOnce(&mut Needs) -> Option<TokenStream>) -> TokenStream {
    let mut needs = Needs::default();
    value(&mut needs).filter(|_| needs.is_empty()).map_or(quote!(None), |value| quote!(Some(|| #value)))
}

impl<'a> Emitter<'a> {
    pub fn reflect(&self) -> TokenStream {
        let model = self.model;
        let add = |method: TokenStream, header: &Header, data: &'a Data, arguments: TokenStream| {
            let (ty, mirror) = (type_of(header), self.item_mirror(header, &data.body));
            quote!(catalog.#method::<#ty>(#arguments, #mirror);)
        };
        let components = model
            .components
            .values()
            .map(|it| add(quote!(component), &it.header, &it.data, role(it.persistence, false)));
        let relations =
            model.relations.values().map(|it| add(quote!(relation), &it.header, &it.data, role(it.persistence, false)));
        let resources = model.resources.values().map(|it| {
            let (label, role, field) =
                (it.header.name.as_str(), role(it.persistence, it.input), it.header.name.snake());
            add(quote!(resource), &it.header, &it.data, quote!(#label, #role, rt::way!(#field)))
        });
        let locals = model.locals.iter().map(|(id, local)| {
            let (ty, label, field) = (self.types().ty(&local.ty), local.label(), self.local_field(id));
            let role = role(if local.is_saved { Persistence::Saved } else { Persistence::Transient }, false);
            let mirror = self.mirror(&local.ty);
            quote!(catalog.local::<#ty>(#label, #role, rt::way!(#field), #mirror);)
        });
        let events = model
            .events
            .values()
            .map(|it| add(quote!(event), &it.header, &it.data, it.header.name.as_str().to_token_stream()));
        let systems = model.systems.ids().map(|id| self.system_facts(id));
        let enums = model.enums.values().map(|it| (&it.header, self.enum_mirror(it)));
        let types = model.types.values().map(|it| {
            let mirror = match &it.shape {
                TypeShape::Alias(ty) => self.mirror(ty),
                TypeShape::Newtype { ty, .. } => self.newtype_mirror(ty),
                TypeShape::Struct(fields) => self.struct_mirror(&it.header, fields, Spelling::Snake),
                TypeShape::Described { fields, .. } => self.struct_mirror(&it.header, fields, Spelling::AsWritten),
            };
            (&it.header, mirror)
        });
        // With `inline`, a game that draws no inspector for this schema generates no machine code for it.
        let functions = enums.chain(types).map(|(header, mirror)| {
            let (function, ty) = (function(header), type_of(header));
            quote!(#[inline] fn #function() -> rt::Mirror<#ty> { #mirror })
        });
        let snapshot = if model.world.features.snapshot { quote!(schema::Snapshot) } else { quote!(rt::NoSnapshot) };
        quote! {
            #[allow(clippy::redundant_closure)]
            impl rt::Inspectable for Schema {
                type Snapshot = #snapshot;
                const RESOURCES: rt::Abilities<Resources> = rt::abilities!(Resources);
                #[inline]
                fn describe(catalog: &mut rt::Catalog<Self>) {
                    #(#components)* #(#relations)* #(#resources)* #(#locals)* #(#events)* #(#systems)*
                }
            }
            #(#[allow(clippy::redundant_closure)] #functions)*
        }
    }

    fn item_mirror(&self, header: &Header, body: &'a Body) -> TokenStream {
        match body {
            Body::Unit => self.struct_mirror(header, &[], Spelling::Snake),
            Body::Fields(fields) => self.struct_mirror(header, fields, Spelling::Snake),
            Body::Newtype { ty, .. } => self.newtype_mirror(ty),
            Body::Extern { ty, .. } => self.mirror(ty),
        }
    }

    fn newtype_mirror(&self, inner: &'a Ty) -> TokenStream {
        let inner = self.mirror(inner);
        quote!(rt::Mirror::newtype(rt::way!(0), #inner))
    }

    fn struct_mirror(&self, header: &Header, fields: &'a [Field], spelling: Spelling) -> TokenStream {
        let fields = self.field_mirrors(&type_of(header), fields, spelling, &quote!());
        quote!(#fields.mirror())
    }

    fn field_mirrors(
        &self,
        of: &TokenStream,
        fields: &'a [Field],
        spelling: Spelling,
        within: &TokenStream,
    ) -> TokenStream {
        let fields = fields.iter().map(|field| {
            let (label, name, mirror) = (field.header.name.as_str(), spelling.of(field), self.mirror(&field.ty));
            quote!(.field(#label, rt::way!(#name #within), #mirror))
        });
        quote!(rt::Fields::<#of>::NONE #(#fields)*)
    }

    fn enum_mirror(&self, declared: &'a Enum) -> TokenStream {
        let (ty, label) = (type_of(&declared.header), declared.header.name.as_str());
        let variants = declared.variants.iter().map(|variant| {
            let (label, name) = (variant.header.name.as_str(), variant.header.name.camel());
            let (path, rest) = (quote!(#ty::#name), (!variant.fields.is_empty()).then(|| quote!({ .. })));
            let make = maker(|needs| self.types().literal(&path, &variant.fields, Spelling::Snake, &[], needs));
            let fields = self.field_mirrors(&ty, &variant.fields, Spelling::Snake, &quote!(in #path));
            quote!(let choice = choice.variant(#label, |value| matches!(value, #path #rest), #make, #fields);)
        });
        quote!(let choice = rt::Choice::<#ty>::of(#label); #(#variants)* choice.mirror())
    }

    fn mirror(&self, ty: &'a Ty) -> TokenStream {
        let name = self.types().ty(ty);
        let holding = |method: TokenStream, inner: &'a Ty| {
            let (mirror, make) = (self.mirror(inner), maker(|needs| self.types().value_or_default(inner, None, needs)));
            quote!(#mirror.#method(#make))
        };
        let declared = |header| {
            let function = function(header);
            quote!(#function())
        };
        match ty {
            Ty::Scalar(_) | Ty::String | Ty::Entity => quote!(rt::Mirror::leaf()),
            Ty::Id(_) => quote!(rt::Mirror::leaf_in::<Schema>()),
            Ty::Array(inner, len) => {
                let (inner, len) = (self.mirror(inner), number(*len));
                quote!(#inner.array::<#len>())
            }
            Ty::Tuple(members) => {
                let fields = members.iter().enumerate().map(|(position, member)| {
                    let (label, position, mirror) = (position.to_string(), number(position), self.mirror(member));
                    quote!(.field(#label, rt::way!(#position), #mirror))
                });
                quote!(rt::Fields::<#name>::NONE #(#fields)* .mirror())
            }
            Ty::Vec(inner) => holding(quote!(vec), inner),
            Ty::Option(inner) => holding(quote!(optional), inner),
            Ty::Enum(id) => declared(&self.model.enums[*id].header),
            Ty::Named(id) => declared(&self.model.types[*id].header),
            Ty::Glam(glam) => {
                let names =
                    ["x", "y", "z", "w"].into_iter().take(if glam.form == GlamForm::Matrix { 0 } else { glam.len });
                let (to, from) = (glam_to_array(glam, &quote!(value)), glam_from_array(glam, &quote!(array)));
                quote!(rt::Mirror::numbers(&[#(#names),*], |value: &#name| #to, |array| #from))
            }
            Ty::Opaque { .. } => quote!(rt::opaque!(#name)),
        }
    }

    fn system_facts(&self, id: SystemId) -> TokenStream {
        let (system, runner) = (&self.model.systems[id], &self.plan.runners[id]);
        let looping = match runner.why_scalar(self.model) {
            Some(why) => quote!(Scalar(#why)),
            None if runner.is_vectorized() => quote!(Vectorized),
            None => quote!(None),
        };
        let visits = match (&system.kind, runner.sides.first()) {
            (SystemKind::Exclusive, _) => quote!(World),
            (SystemKind::Observer(..), _) => quote!(Observed),
            (_, None) => quote!(Once),
            (_, Some(side)) => {
                let source = match &runner.selection {
                    Selection::All | Selection::AnyOf(_) => quote!(All),
                    Selection::Changed => quote!(Changed),
                    Selection::RarestOf(components) => {
                        let kinds = components.iter().map(|&id| self.component_kind(id));
                        quote!(RarestOf(&[#(#kinds),*]))
                    }
                };
                let passes = (!side.tests.is_empty()).then(|| self.passes(&side.tests));
                let passes = passes.map_or(quote!(None), |passes| quote!(Some(|structure, at| #passes)));
                let relation = system.pair_relation().map(|id| self.relation_kind(id));
                let (tables, relation) =
                    (self.table_set(&side.query.tables), relation.map_or(quote!(None), |it| quote!(Some(#it))));
                quote!(Rows { tables: const { #tables }, source: rt::RowSource::#source, passes: #passes, relation: #relation })
            }
        };
        quote!(catalog.system(rt::Looping::#looping, rt::Visits::#visits);)
    }
}
