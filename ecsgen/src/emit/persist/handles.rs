//! The way to each handle within a component, payload or resource.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};

use crate::emit::Emitter;
use crate::emit::data::{Spelling, Types};
use crate::emit::names::type_of;
use crate::emit::print::print;
use crate::emit::tokens::number;
use crate::model::{Body, Enum, Field, Interior, Ty, TypeShape};
use crate::template::quote;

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
                is_opaque |= body.types().any(|ty| !probed_types(types, ty).is_empty());
                cases.push(quote!(if let Some(item) = item.downcast_mut::<#ty>() { #code }));
            }
        }
        let fallback = is_opaque.then(|| quote! { #[allow(unused_imports)] use rt::Closed as _; });
        let function = (!cases.is_empty()).then(|| {
            quote! {
                #[inline]
                #[allow(clippy::collapsible_if, clippy::collapsible_match, clippy::manual_flatten)]
                #[allow(clippy::match_wildcard_for_single_variants)]
                fn map_handles(item: &mut dyn ::core::any::Any, map: &mut rt::HandleMap<'_>) { #fallback #(#cases)else* }
            }
        });
        let refusals = self.refuse_hidden_handles();
        let code = print(quote!(impl rt::FindsHandles for Schema { #function #refusals }));
        let code =
            format!("rt::if_trees! {{\n{}}}", String::from_iter(code.lines().map(|line| format!("    {line}\n"))));
        quote!(verbatim!(#code);)
    }

    /// A check of each type in a component or payload that might keep a handle from `map_handles`.
    fn refuse_hidden_handles(&self) -> Option<TokenStream> {
        let types = self.types();
        let components = self.model.components.values().map(|it| (&it.header, &it.data));
        let relations = self.model.relations.values().map(|it| (&it.header, &it.data));
        let mut checks = Vec::new();
        for (header, data) in components.chain(relations).filter(|(_, data)| !data.no_hidden_handles) {
            for (ty, handles) in data.body.types().flat_map(|ty| probed_types(types, ty)) {
                let item = &header.name;
                let message = format!(
                    "a clone or a transfer cannot find the handles in `{}`, in `{item}`: implement \
                     `ecsgen_runtime::MapHandles` for your type or, if it holds none, give `{item}` the key \
                     `no_hidden_handles = true`",
                    types.as_written(&ty)
                );
                checks.push(quote!(const { #handles.refuse_hidden::<Caller>(#message) };));
            }
        }
        (!checks.is_empty()).then(|| {
            quote! {
                fn refuse_hidden_handles<Caller>() {
                    #[allow(unused_imports)]
                    use rt::Closed as _;
                    #(#checks)*
                }
            }
        })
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
        Ty::Opaque { .. } if handles_in(types, ty).is_none() => quote!(),
        Ty::Opaque { .. } => {
            let name = types.ty(ty);
            let Interior::Items(contents) = Interior::of(ty) else {
                return quote!(rt::Inside::<#name>::map(#place, map););
            };
            let item = types.ty(&contents);
            let each = in_item(
                &contents,
                &|code| quote!(rt::Inside::<#name>::each(#place, map, |item: &mut #item, map| { #code });),
            );
            // To open a shared pointer or a set takes a copy of it.
            match handles_in(types, &contents).filter(|_| types.is_opaque(&contents)) {
                Some(handles) => quote!(if #handles.any_shown { #each }),
                None => each,
            }
        }
    }
}

/// The outermost opaque types within a type that may hold a handle, each with its `rt::Handles`.
fn probed_types(types: Types, ty: &Ty) -> Vec<(Ty, TokenStream)> {
    let parts = types.model.handles_and_opaques(ty).into_iter().filter(|part| matches!(part, Ty::Opaque { .. }));
    parts.filter_map(|part| handles_in(types, &part).map(|handles| (part, handles))).collect()
}

/// A constant `rt::Handles`, unless the type surely holds none.
fn handles_in(types: Types, ty: &Ty) -> Option<TokenStream> {
    let of_part = |part: Ty| {
        if !matches!(part, Ty::Opaque { .. }) {
            return Some(quote!(rt::Handles::SHOWN));
        }
        let name = types.ty(&part);
        let (contents, opens) = match Interior::of(&part) {
            Interior::Empty => return None,
            Interior::Unknown => return Some(quote!(rt::Inside::<#name>::HANDLES)),
            Interior::Items(item) => (item, quote!(OPENS)),
            Interior::Mixed(members) => (Ty::Tuple(members), quote!(MAPS)),
        };
        handles_in(types, &contents).map(|handles| quote!(#handles.within(rt::Inside::<#name>::#opens)))
    };
    let mut parts = Vec::from_iter(types.model.handles_and_opaques(ty).into_iter().filter_map(of_part));
    parts.sort_by_cached_key(TokenStream::to_string);
    parts.dedup_by_key(|part| part.to_string());
    parts.into_iter().reduce(|all, part| quote!(#all.and(#part)))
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
