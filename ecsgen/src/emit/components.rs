//! What the runtime knows of each component: its columns, its tables and who watches it.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::data::tuple;
use super::names::Namer;
use super::tokens::{field_value, imports_at, nested, number, own_doc};
use crate::model::{ComponentId, Removable, Watched, identifier};
use crate::plan::{Member, Shape, Step};

impl Emitter<'_> {
    pub fn component(&self, id: ComponentId) -> TokenStream {
        let (component, layout) = (&self.model.components[id], &self.plan.layouts[id]);
        let (ty, kind) = (self.component_type(id), self.component_kind(id));
        let (name, field) = (component.header.name.camel(), self.store_field(id));
        let column = match layout.split {
            Some(_) => quote!(rt::Packed<lanes::#name>),
            None if layout.plain => quote!(rt::Packed<rt::Whole<Self>>),
            None => quote!(Vec<Self>),
        };
        let columns = match layout.inline_columns.map(number) {
            Some(count) => quote!(rt::Inline<Self::Column, #count>),
            None => quote!(rt::Box<[Self::Column]>),
        };
        let sets = [(quote!(REQUIRED_IN), &component.required_in), (quote!(OPTIONAL_IN), &component.optional_in)];
        let sets = sets.into_iter().filter(|(_, tables)| !tables.is_empty()).map(|(name, tables)| {
            let tables = self.table_set(tables);
            quote!(const #name: &'static rt::TableSet = #tables;)
        });
        let tracking = self.tracking_constants(Watched::Component(id), Removable::Component(id));
        let abilities = self.abilities(&component.data);
        let same_bits = (layout.plain && self.plan.tracking.tracks_writes(Watched::Component(id))).then(|| {
            let same = self.types().same_bits(&component.data.body, &quote!(self), &quote!(other));
            quote!(#[inline(always)] fn same_bits(&self, other: &Self) -> bool { #same })
        });
        let interpolated = component.interpolate.then(|| {
            quote!(
                const INTERPOLATED: bool = true;
            )
        });
        let blend = component.interpolate.then(|| {
            let blend = self.types().blend_item(&component.data.body);
            quote! {
                impl rt::Interpolated<Schema> for #ty {
                    #[inline]
                    fn blend(from: &Self, to: &Self, alpha: f32) -> Self { #blend }
                }
            }
        });
        let others = (self.model.components.len() > 1).then(|| quote!(_ => None,));
        quote! {
            impl rt::Component<Schema> for #ty {
                type Column = #column;
                type Columns = #columns;
                const KIND: Component = #kind;
                #(#sets)*
                #tracking
                #interpolated
                #[inline(always)]
                fn store(stores: &Stores) -> &Store<Self> { &stores.#field }
                #[inline(always)]
                fn store_mut(stores: &mut Stores) -> &mut Store<Self> { &mut stores.#field }
                #[inline]
                fn into_value(self) -> Value { Value::#name(self) }
                #[inline]
                fn in_value(value: &Value) -> Option<&Self> { match value { Value::#name(value) => Some(value), #others } }
                #[inline]
                fn in_value_mut(value: &mut Value) -> Option<&mut Self> { match value { Value::#name(value) => Some(value), #others } }
                #abilities
                #same_bits
            }
            #blend
        }
    }

    pub fn lanes_module(&self) -> Option<TokenStream> {
        let split = self.plan.layouts.iter().filter_map(|(id, layout)| Some(self.lanes(id, layout.split.as_ref()?)));
        let code: TokenStream = split.collect();
        let imports = imports_at(&quote!(super::super), "lanes", &code);
        (!code.is_empty()).then(
            || quote!(#[doc = " The components that have a column for each field."] pub mod lanes { #imports #code }),
        )
    }

    fn lanes(&self, id: ComponentId, shape: &Shape) -> TokenStream {
        let (name, ty) = (self.model.components[id].header.name.camel(), self.component_type(id));
        let (lanes, mut namer) = (shape.lanes(), Namer::new(&[]));
        let types: Vec<_> = lanes.iter().map(|(_, ty)| self.types().ty(ty)).collect();
        let names: Vec<_> = lanes.iter().map(|(path, _)| namer.fresh(&lane_name("", path))).collect();
        let (row, columns) = (nested(&types), nested(types.iter().map(|ty| quote!(rt::Lane<#ty>))));
        let parts = nested(lanes.iter().map(|(path, _)| part(&quote!(item), path)));
        let (pattern, whole) = (nested(&names), self.assemble(&ty, shape, &mut names.iter().map(|name| quote!(#name))));
        let docs =
            own_doc(&format!("Columns `{}`.", names.iter().map(ToString::to_string).collect::<Vec<_>>().join("`, `")));
        quote! {
            #docs
            pub enum #name {}
            impl rt::Layout for #name {
                type Item = #ty;
                type Lanes = #columns;
                #[inline(always)]
                fn split(item: #ty) -> #row { #parts }
                #[inline(always)]
                fn join(#pattern: #row) -> #ty { #whole }
            }
        }
    }

    /// A value of the item whose type is `own`, from an expression for each of its lanes.
    pub fn assemble(
        &self,
        own: &TokenStream,
        shape: &Shape,
        lanes: &mut impl Iterator<Item = TokenStream>,
    ) -> TokenStream {
        let mut each =
            |shapes: &[Shape]| -> Vec<_> { shapes.iter().map(|shape| self.assemble(own, shape, lanes)).collect() };
        match shape {
            Shape::Array(items) => {
                let items = each(items);
                quote!([#(#items),*])
            }
            Shape::Tuple(items) => tuple(each(items)),
            Shape::Lane(_) => lanes.next().unwrap_or_default(),
            Shape::Newtype(inner) => {
                let inner = self.assemble(own, inner, lanes);
                quote!(#own(#inner))
            }
            Shape::Struct(ty, members) => {
                let ty = ty.as_ref().map_or_else(|| own.clone(), |ty| self.types().ty(ty));
                let member =
                    |Member { step, shape }: &Member| field_value(&accessor(step), &self.assemble(own, shape, lanes));
                let members: Vec<_> = members.iter().map(member).collect();
                quote!(#ty { #(#members),* })
            }
        }
    }
}

fn accessor(step: &Step) -> TokenStream {
    let name = match step {
        Step::Field(name) => name.snake(),
        Step::ForeignField(name) => identifier(name),
        Step::Inner => return quote!(0),
        Step::Index(position) | Step::Position(position) => {
            return quote::ToTokens::into_token_stream(number(*position));
        }
    };
    quote!(#name)
}

/// The part of `whole` that `path` leads to.
pub fn part(whole: &TokenStream, path: &[Step]) -> TokenStream {
    path.iter().fold(whole.clone(), |value, step| {
        let accessor = accessor(step);
        if matches!(step, Step::Index(_)) { quote!(#value[#accessor]) } else { quote!(#value.#accessor) }
    })
}

/// Such as `position_x` or, with no prefix, `x`.
pub fn lane_name(prefix: &str, path: &[Step]) -> String {
    let steps = path.iter().filter_map(|step| match step {
        Step::Field(name) => Some(name.snake_text()),
        Step::ForeignField(name) => Some(heck::ToSnakeCase::to_snake_case(name.as_str())),
        Step::Inner => None,
        Step::Index(position) | Step::Position(position) => Some(position.to_string()),
    });
    let name =
        [prefix.to_owned()].into_iter().chain(steps).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("item_{name}").trim_end_matches('_').into()
    }
}
