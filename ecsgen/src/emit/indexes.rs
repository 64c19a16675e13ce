//! The indexes of a named query: which value each goes by, and how that becomes a key.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident};

use super::Emitter;
use super::data::glam_to_array;
use super::modules::{Generics, Member};
use super::names::type_of;
use super::splits::part;
use super::tokens::{nested, number, own_doc};
use crate::model::{
    Access, Body, ComponentId, EnumId, Field, Index, IndexKind, Point, QueryId, ResourceId, Scalar, Step, Ty, Wrap,
};
use crate::template::quote;

/// The type of a key, and the expression that makes it. Keys compare and hash as the schema's values are said to.
type Key = (TokenStream, TokenStream);

/// How many integers a key can have and still number the cells of an array.
const MOST_AXES: usize = 3;

/// The part of `*reference` that a path leads to.
pub fn place(reference: &TokenStream, path: &[Step]) -> TokenStream {
    if path.is_empty() { quote!(*#reference) } else { part(reference, path) }
}

impl Emitter<'_> {
    pub fn indexes(&self, id: QueryId) -> TokenStream {
        self.model.queries[id].indexes.iter().enumerate().map(|(own, index)| self.index(id, own, index)).collect()
    }

    /// The position of one of a query's indexes among those of its component.
    pub fn index_position(&self, id: QueryId, own: usize) -> usize {
        let of_component = &self.plan.tracking.indexes[&self.model.queries[id].indexes[own].by.item];
        of_component.iter().take_while(|&&it| it != (id, own)).count()
    }

    fn index(&self, id: QueryId, own: usize, Index { by, kind }: &Index) -> TokenStream {
        let (named, component) = (&self.model.queries[id], self.component_type(by.item));
        let (name, value) = (named.header.name.camel(), quote!(value));
        let (value_type, borrowed) = match &by.field {
            Some((path, ty)) => (self.types().ty(ty), part(&quote!(&component), path)),
            None => (component.clone(), quote!(component)),
        };
        let key = || match &by.field {
            Some((_, ty)) => self.key(ty, &value, &[]),
            None => self.key_of_body(&self.model.components[by.item].data.body, &value),
        };
        let (marker, (key_type, key), particulars) = match kind {
            IndexKind::Near { point, cell, .. } => {
                let cell = Literal::f64_unsuffixed(*cell);
                ("Near", (self.point_type(point), self::point(point, &value, &[])), quote!(const CELL: f64 = #cell;))
            }
            IndexKind::Key => ("Key", key(), self.axes(by.item, by.field.as_ref().map(|field| &field.1), &value_type)),
            IndexKind::Sort => ("Sort", key(), quote!()),
        };
        let (about, marker) =
            (own_doc(&format!("`{}`, by `{}`.", marker.to_lowercase(), by.text)), format_ident!("{marker}"));
        let position = match self.model.world.is_module {
            true => {
                let (positions, own) = (Member::Indexes.path(&named.header), number(own));
                quote!(#positions[#own])
            }
            false => number(self.index_position(id, own)).into_token_stream(),
        };
        let term = named.query.terms.iter().take_while(|term| term.component != by.item).count();
        let to_read = (named.query.terms[term].access == Access::Write).then(|| quote!(.to_read()));
        let (term, Generics { of_impl, alone, .. }) = (syn::Index::from(term), &self.generics);
        quote! {
            #about
            impl #of_impl rt::Indexed<rt::#marker> for super::#name #alone {
                type Component = #component;
                type Value = #value_type;
                type Key = #key_type;
                const POSITION: usize = #position;
                #particulars
                #[inline(always)]
                fn view<'a>(views: &'a Self::Views<'_>) -> rt::View<'a, Schema, #component> { views.#term #to_read }
                #[inline(always)]
                fn value(component: &#component) -> &#value_type { #borrowed }
                #[inline(always)]
                fn key(value: &#value_type) -> Self::Key { #key }
            }
        }
    }

    /// For a key that is nothing but a few integers: how many, and the function that gives them.
    fn axes(&self, component: ComponentId, field: Option<&Ty>, value_type: &TokenStream) -> TokenStream {
        let integers = match (field, &self.model.components[component].data.body) {
            (Some(ty), _) | (None, Body::Extern { ty, .. }) => self.integers(ty, &[]),
            (None, Body::Newtype { ty, .. }) => self.integers(ty, &[Step::Inner]),
            (None, body) => self.integers_of_fields(self.model.fields_in_body(body), &[]),
        };
        let Some(mut integers) = integers else { return quote!() };
        let count = number(integers.len());
        integers.resize(MOST_AXES, quote!(0));
        quote! {
            const AXES: usize = #count;
            #[inline(always)]
            fn integers(value: &#value_type) -> [i64; 3] { [#(#integers),*] }
        }
    }

    /// Each number in the part of `*value` that `path` leads to, as an `i64` that no other number becomes.
    fn integers(&self, ty: &Ty, path: &[Step]) -> Option<Vec<TokenStream>> {
        let place = place(&quote!(value), path);
        match self.model.unaliased(ty) {
            Ty::Scalar(Scalar::I64) => Some(vec![place]),
            Ty::Scalar(scalar) => (!scalar.is_float() && scalar.bytes() <= 8).then(|| vec![quote!(#place as i64)]),
            Ty::Enum(id) => {
                let has_no_fields = self.model.enums[*id].variants.iter().all(|variant| variant.fields.is_empty());
                has_no_fields.then(|| vec![quote!(#place as i64)])
            }
            Ty::Array(_, len) if *len > MOST_AXES => None,
            _ => self.integers_of_fields(self.model.fields_in(ty), path),
        }
    }

    fn integers_of_fields(&self, fields: Vec<(String, Vec<Step>, Ty)>, path: &[Step]) -> Option<Vec<TokenStream>> {
        let each = fields.iter().map(|(_, rest, ty)| self.integers(ty, &[path, rest].concat()));
        Some(each.collect::<Option<Vec<_>>>()?.concat()).filter(|all| (1..=MOST_AXES).contains(&all.len()))
    }

    pub fn torus_type(&self, point: &Point) -> TokenStream {
        let (scalar, axes) = (self.types().ty(&Ty::Scalar(point.scalar)), number(point.axes.len()));
        quote!(rt::Torus<#scalar, #axes>)
    }

    /// A world that wraps. `resource` gives a reference to one.
    pub fn torus(&self, wrap: &Wrap, point: &Point, resource: impl Fn(ResourceId) -> TokenStream) -> TokenStream {
        let sizes = match wrap {
            Wrap::Fixed(sizes) => Vec::from_iter(sizes.iter().map(|&size| match point.scalar {
                Scalar::F32 => Literal::f32_unsuffixed(size as f32).into_token_stream(),
                Scalar::F64 => Literal::f64_unsuffixed(size).into_token_stream(),
                _ => Literal::u64_unsuffixed(size as u64).into_token_stream(),
            })),
            Wrap::Resource(part, size) => {
                let ty = (size.scalar != point.scalar).then(|| self.types().ty(&Ty::Scalar(point.scalar)));
                let (resource, cast) = (resource(part.item), ty.map(|ty| quote!(as #ty)));
                let numbers = size.axes.iter().map(|axis| place(&resource, &[part.path(), axis].concat()));
                Vec::from_iter(numbers.map(|number| quote!(#number #cast)))
            }
        };
        quote!(rt::Torus::new([#(#sizes),*]))
    }

    /// The function by which a query with `wrap` finds the size of the world, outside systems.
    pub fn topology(&self, id: QueryId) -> Option<TokenStream> {
        let (wrap, point) = self.model.queries[id].wrap()?;
        let find = wrap.resource().map(|id| match &self.model.resources[id].header {
            header if self.model.world.is_module => {
                let ty = type_of(header);
                quote!(let resource = <#ty as rt::ReadableResource<Schema>>::FIELD(resources);)
            }
            header => {
                let field = header.name.snake();
                quote!(let resource = &resources.#field;)
            }
        });
        let parameter = if find.is_some() { quote!(resources) } else { quote!(_) };
        let torus = self.torus(wrap, point, |_| quote!(resource));
        Some(quote! {
            #[inline(always)]
            fn topology(#parameter: &<Schema as rt::Schema>::Resources) -> Self::Topology { #find #torus }
        })
    }

    fn point_type(&self, point: &Point) -> TokenStream {
        self.types().ty(&Ty::Array(Box::new(Ty::Scalar(point.scalar)), point.axes.len()))
    }

    fn key_of_body(&self, body: &Body, value: &TokenStream) -> Key {
        match body {
            Body::Newtype { ty, .. } => self.key(ty, value, &[Step::Inner]),
            Body::Extern { ty, .. } => self.key(ty, value, &[]),
            _ => self.key_of_fields(self.model.fields_in_body(body), value, &[]),
        }
    }

    fn key_of_fields(&self, fields: Vec<(String, Vec<Step>, Ty)>, value: &TokenStream, path: &[Step]) -> Key {
        together(fields.iter().map(|(_, rest, ty)| self.key(ty, value, &[path, rest].concat())))
    }

    /// The key of the part of `*value` that `path` leads to.
    fn key(&self, ty: &Ty, value: &TokenStream, path: &[Step]) -> Key {
        let (receiver, item) = (part(value, path), quote!(item));
        let reference = if path.is_empty() { receiver.clone() } else { quote!(&#receiver) };
        let is_compound = |ty: &Ty| match self.model.unaliased(ty) {
            Ty::Scalar(scalar) => scalar.is_float(),
            unaliased => matches!(unaliased, Ty::Enum(_) | Ty::Named(_) | Ty::Glam(_)),
        };
        // What is `Ord` and `Hash` already, or must be, is its own key.
        if !self.model.any_within(ty, &is_compound) {
            let copy = if self.model.is_plain_type(ty) { place(value, path) } else { quote!(rt::own_key(#reference)) };
            return (self.types().ty(ty), copy);
        }
        let each = |inner: &Ty| {
            let (ty, key) = self.key(inner, &item, &[]);
            (ty, quote!(|item| #key))
        };
        match self.model.unaliased(ty) {
            Ty::Scalar(_) => {
                let float = place(value, path);
                (quote!(rt::Ordered), quote!(rt::Ordered::new(#float)))
            }
            Ty::Glam(glam) => {
                let (array, len) = (glam_to_array(glam, &receiver), number(glam.len));
                let scalar = self.types().ty(&Ty::Scalar(glam.scalar));
                match glam.scalar.is_float() {
                    true => (quote!([rt::Ordered; #len]), quote!(#array.map(rt::Ordered::new))),
                    false => (quote!([#scalar; #len]), array),
                }
            }
            Ty::Array(inner, len) => {
                let ((ty, key), len) = (each(inner), number(*len));
                (quote!([#ty; #len]), quote!(#receiver.each_ref().map(#key)))
            }
            Ty::Vec(inner) => {
                let (ty, key) = each(inner);
                (quote!(Vec<#ty>), quote!(#receiver.iter().map(#key).collect()))
            }
            Ty::Option(inner) => {
                let (ty, key) = each(inner);
                (quote!(Option<#ty>), quote!(#receiver.as_ref().map(#key)))
            }
            Ty::Enum(id) => self.key_of_enum(*id, &reference),
            _ => self.key_of_fields(self.model.fields_in(ty), value, path),
        }
    }

    /// The variant's position, and then the fields of each variant that has any.
    fn key_of_enum(&self, id: EnumId, reference: &TokenStream) -> Key {
        let (ty, variants) = (type_of(&self.model.enums[id].header), &self.model.enums[id].variants);
        let arms = variants.iter().enumerate().map(|(position, variant)| {
            let (name, position) = (variant.header.name.camel(), number(position));
            let rest = (!variant.fields.is_empty()).then(|| quote!({ .. }));
            quote!(#ty::#name #rest => #position)
        });
        let payloads = variants.iter().filter(|variant| !variant.fields.is_empty()).map(|variant| {
            let local = |position: usize| format_ident!("field_{position}");
            let key = |(position, field): (_, &Field)| self.key(&field.ty, &local(position).into_token_stream(), &[]);
            let ((types, keys), name) =
                (together(variant.fields.iter().enumerate().map(key)), variant.header.name.camel());
            let (fields, locals) = (variant.fields.iter().map(|it| it.header.name.snake()), (0..).map(local));
            (
                quote!(Option<#types>),
                quote!(if let #ty::#name { #(#fields: #locals),* } = #reference { Some(#keys) } else { None }),
            )
        });
        together([(quote!(u16), quote!(match #reference { #(#arms,)* }))].into_iter().chain(payloads))
    }
}

fn together(keys: impl Iterator<Item = Key>) -> Key {
    let (types, keys): (Vec<_>, Vec<_>) = keys.unzip();
    (nested(types), nested(keys))
}

/// The array of a point's numbers, which are in the part of `value` that `path` leads to.
pub fn point(point: &Point, value: &TokenStream, path: &[Step]) -> TokenStream {
    let axes = point.axes.iter().map(|axis| part(value, &[path, axis].concat()));
    quote!([#(#axes),*])
}
