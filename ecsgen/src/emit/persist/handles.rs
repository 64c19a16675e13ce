//! The way to each handle within a component, payload or resource.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use crate::emit::Emitter;
use crate::emit::data::{Spelling, Types};
use crate::emit::names::type_of;
use crate::emit::tokens::number;
use crate::model::{Body, Container, Enum, Field, Ty, TypeArgument, TypeShape};

impl Emitter<'_> {
    pub(super) fn finds_handles(&self) -> TokenStream {
        let (model, types) = (self.model, self.types());
        let components = model.components.values().map(|it| (&it.header, &it.data.body));
        let relations = model.relations.values().map(|it| (&it.header, &it.data.body));
        // Only a level looks into those.
        let resources = model.resources.values().filter(|_| model.world.features.prefabs);
        let items = components.chain(relations).chain(resources.map(|it| (&it.header, &it.data.body)));
        let (mut cases, mut is_opaque) = (Vec::new(), false);
        for (header, body) in items {
            let (ty, item) = (type_of(header), Place::Local(quote!(item)));
            let code = match body {
                Body::Unit => quote!(),
                Body::Fields(fields) => in_fields(types, fields, Spelling::Snake, &item),
                Body::Newtype { ty, .. } => within(types, ty, &item.member(number(0))),
                Body::Extern { ty, .. } => within(types, ty, &item),
            };
            if !code.is_empty() {
                is_opaque |= body.types().any(|ty| types.is_opaque(ty));
                cases.push(quote!(if let Some(item) = item.downcast_mut::<#ty>() { #code }));
            }
        }
        let fallback = is_opaque.then(|| quote! { use rt::Closed as _; });
        let function = (!cases.is_empty()).then(|| {
            quote! {
                #[inline]
                #[allow(clippy::collapsible_if, clippy::collapsible_match, clippy::manual_flatten)]
                #[allow(clippy::match_wildcard_for_single_variants)]
                fn map_handles(item: &mut dyn ::core::any::Any, map: &mut rt::HandleMap<'_>) { #fallback #(#cases)else* }
            }
        });
        quote!(impl rt::FindsHandles for Schema { #function })
    }
}

enum Place {
    /// A variable that holds a mutable reference.
    Local(TokenStream),
    Member(TokenStream),
}

impl Place {
    fn member(&self, name: impl ToTokens) -> Self {
        let (Self::Local(whole) | Self::Member(whole)) = self;
        Self::Member(quote!(#whole.#name))
    }
}

/// As a mutable reference.
impl ToTokens for Place {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Local(name) => quote!(#name),
            Self::Member(place) => quote!(&mut #place),
        });
    }
}

/// The statements that map the handles in a value; none if it can hold none.
fn within(types: Types, ty: &Ty, place: &Place) -> TokenStream {
    let in_item = |ty, wrap: &dyn Fn(TokenStream) -> TokenStream| {
        let code = within(types, ty, &Place::Local(quote!(item)));
        if code.is_empty() { code } else { wrap(code) }
    };
    match ty {
        Ty::Scalar(_) | Ty::String | Ty::Glam(_) => quote!(),
        Ty::Entity => quote!(map.apply(#place);),
        Ty::Id(_) => quote!(map.apply_typed::<Self, _>(#place);),
        Ty::Array(inner, _) | Ty::Vec(inner) => in_item(inner, &|code| quote!(for item in #place { #code })),
        Ty::Option(inner) => in_item(inner, &|code| quote!(if let Some(item) = #place { #code })),
        Ty::Tuple(members) => members
            .iter()
            .enumerate()
            .map(|(position, ty)| within(types, ty, &place.member(number(position))))
            .collect(),
        Ty::Enum(id) => in_variants(types, &types.model.enums[*id], place),
        Ty::Named(id) => match &types.model.types[*id].shape {
            TypeShape::Alias(inner) => within(types, inner, place),
            TypeShape::Newtype { ty, .. } => within(types, ty, &place.member(number(0))),
            TypeShape::Struct(fields) => in_fields(types, fields, Spelling::Snake, place),
            TypeShape::Described { fields, .. } => in_fields(types, fields, Spelling::AsWritten, place),
        },
        Ty::Opaque { .. } if ty.is_reference() => quote!(),
        Ty::Opaque { .. } => {
            let (name, contents) = (types.ty(ty), contents(types, ty));
            let Some(contents) = contents else { return quote!(rt::Inside::<#name>::map(#place, map);) };
            let item = types.ty(&contents);
            in_item(&contents, &|code| quote!(rt::Inside::<#name>::each(#place, |item: &mut #item| { #code });))
        }
    }
}

/// The type of a container's items. To write behind a shared pointer takes a copy, so it counts only for a sure handle.
fn contents(types: Types, ty: &Ty) -> Option<Ty> {
    let Ty::Opaque { arguments, .. } = ty else { return None };
    match (Container::of(ty), &arguments[..]) {
        (Some(Container::Collection { item, .. }), _) => Some(item.clone()),
        (Some(Container::Map { key, value, .. }), _) => Some(Ty::Tuple(vec![key.clone(), value.clone()])),
        (Some(Container::Pointer(item)), _) | (None, [TypeArgument::Slice(item)]) => {
            has_handle(types, item).then(|| item.clone())
        }
        (None, _) => None,
    }
}

fn has_handle(types: Types, ty: &Ty) -> bool {
    types.model.any_within(ty, &|ty| match ty {
        Ty::Opaque { arguments, .. } => arguments.iter().any(
            |argument| matches!(argument, TypeArgument::Type(ty) | TypeArgument::Slice(ty) if has_handle(types, ty)),
        ),
        _ => matches!(ty, Ty::Entity | Ty::Id(_)),
    })
}

fn in_fields(types: Types, fields: &[Field], spelling: Spelling, place: &Place) -> TokenStream {
    fields.iter().map(|field| within(types, &field.ty, &place.member(spelling.of(field)))).collect()
}

fn in_variants(types: Types, declared: &Enum, place: &Place) -> TokenStream {
    let arms = declared.variants.iter().filter_map(|variant| {
        let fields = variant.fields.iter().enumerate().filter_map(|(position, field)| {
            let (name, local) = (field.header.name.snake(), format_ident!("field{position}"));
            let code = within(types, &field.ty, &Place::Local(quote!(#local)));
            (!code.is_empty()).then(|| (quote!(#name: #local), code))
        });
        let (bindings, code): (Vec<_>, Vec<_>) = fields.unzip();
        let (ty, name) = (types.declared(&declared.header), variant.header.name.camel());
        (!code.is_empty()).then(|| quote!(#ty::#name { #(#bindings,)* .. } => { #(#code)* }))
    });
    let arms: TokenStream = arms.collect();
    if arms.is_empty() { arms } else { quote!(match #place { #arms _ => {} }) }
}
