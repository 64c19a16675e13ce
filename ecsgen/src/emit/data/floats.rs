//! Expressions that reach every float of plain data: comparing, and blending.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::super::tokens::{field_value, number};
use super::Types;
use super::types::{Spelling, glam_from_array, glam_to_array, tuple};
use crate::model::{Body, Field, GlamForm, Scalar, Ty, Variant};
use crate::template::quote;

/// Arrays up to this long are compared item by item, which vectorises across rows.
const UNROLLED: usize = 4;

impl<'a> Types<'a> {
    fn has_floats(self, ty: &Ty) -> bool {
        self.model.any_within(ty, &|ty| match ty {
            Ty::Scalar(scalar) => scalar.is_float(),
            Ty::Glam(glam) => glam.scalar.is_float(),
            _ => false,
        })
    }

    /// Whether the values behind references `a` and `b` are the same, as a checksum sees them.
    pub fn is_same(self, body: &'a Body, a: &TokenStream, b: &TokenStream) -> TokenStream {
        match body {
            Body::Unit => quote!(true),
            Body::Fields(fields) => self.same_fields(fields, Spelling::Snake, a, b),
            Body::Newtype { ty, .. } => self.same(ty, &quote!(#a.0), &quote!(#b.0)),
            Body::Extern { ty, .. } => self.same(ty, &quote!((*#a)), &quote!((*#b))),
        }
    }

    fn same_fields(self, fields: &'a [Field], spelling: Spelling, a: &TokenStream, b: &TokenStream) -> TokenStream {
        all(fields.iter().map(|field| {
            let name = spelling.of(field);
            self.same(&field.ty, &quote!(#a.#name), &quote!(#b.#name))
        }))
    }

    fn same(self, ty: &'a Ty, a: &TokenStream, b: &TokenStream) -> TokenStream {
        if !self.has_floats(ty) && !self.is_foreign(ty) {
            return quote!(#a == #b);
        }
        if let Some((fields, spelling)) = self.fields_of(ty) {
            return self.same_fields(fields, spelling, a, b);
        }
        if let Some((inner, _)) = self.wrapped_by(ty) {
            return self.same(inner, &quote!(#a.0), &quote!(#b.0));
        }
        let inner = |ty| self.same(ty, &quote!(a), &quote!(b));
        match self.model.unaliased(ty) {
            Ty::Array(item, len @ ..=UNROLLED) => {
                all((0..*len).map(number).map(|i| self.same(item, &quote!(#a[#i]), &quote!(#b[#i]))))
            }
            Ty::Array(item, _) => {
                let same = inner(item);
                quote!(#a.into_iter().zip(#b).all(|(a, b)| #same))
            }
            Ty::Tuple(members) => all((0..)
                .map(syn::Index::from)
                .zip(members)
                .map(|(i, ty)| self.same(ty, &quote!(#a.#i), &quote!(#b.#i)))),
            Ty::Option(item) => {
                let same = inner(item);
                quote!(#a.is_some() == #b.is_some() && #a.zip(#b).is_none_or(|(a, b)| #same))
            }
            Ty::Glam(glam) => {
                let (a, b) = (glam_to_array(glam, a), glam_to_array(glam, b));
                all((0..glam.len).map(number).map(|i| quote!(rt::Float::is_same(#a[#i], #b[#i]))))
            }
            Ty::Enum(id) => {
                let (name, variants) = (self.ty(ty), &self.model.enums[*id].variants);
                let arms = variants.iter().map(|variant| {
                    let (variant, fields) = (variant.header.name.camel(), &variant.fields);
                    let names: Vec<_> = fields.iter().map(|field| field.header.name.snake()).collect();
                    let [left, right] = bindings(fields);
                    let same = all(fields
                        .iter()
                        .zip(&left)
                        .zip(&right)
                        .map(|((field, a), b)| self.same(&field.ty, &quote!(#a), &quote!(#b))));
                    let [left, right] = [left, right].map(|it| (!it.is_empty()).then(|| quote!({ #(#names: #it),* })));
                    quote!((#name::#variant #left, #name::#variant #right) => #same)
                });
                let otherwise = (variants.len() > 1).then(|| quote!(_ => false,));
                quote!((match (#a, #b) { #(#arms,)* #otherwise }))
            }
            _ => quote!(rt::Float::is_same(#a, #b)),
        }
    }

    /// The blend of `from` and `to`, which are references, by `alpha`. What is not a float is that of `to`.
    pub fn blend_item(self, body: &'a Body) -> TokenStream {
        match body {
            Body::Unit => quote!(*to),
            Body::Fields(fields) => {
                self.blend_fields(&quote!(Self), fields, Spelling::Snake, &quote!(from), &quote!(to))
            }
            Body::Newtype { ty, .. } => {
                let inner = self.blend(ty, &quote!(from.0), &quote!(to.0));
                quote!(Self(#inner))
            }
            Body::Extern { ty, .. } => self.blend(ty, &quote!((*from)), &quote!((*to))),
        }
    }

    fn blend_fields(
        self,
        path: &TokenStream,
        fields: &'a [Field],
        spelling: Spelling,
        a: &TokenStream,
        b: &TokenStream,
    ) -> TokenStream {
        let members = fields.iter().map(|field| {
            let name = spelling.of(field);
            let value = self.blend(&field.ty, &quote!(#a.#name), &quote!(#b.#name));
            quote!(#name: #value)
        });
        quote!(#path { #(#members),* })
    }

    fn blend(self, ty: &'a Ty, a: &TokenStream, b: &TokenStream) -> TokenStream {
        if !self.has_floats(ty) {
            return b.clone();
        }
        if let Some((fields, spelling)) = self.fields_of(ty) {
            return self.blend_fields(&self.ty(ty), fields, spelling, a, b);
        }
        if let Some((inner, _)) = self.wrapped_by(ty) {
            let (name, inner) = (self.ty(ty), self.blend(inner, &quote!(#a.0), &quote!(#b.0)));
            return quote!(#name(#inner));
        }
        let lerp = |a: &TokenStream, b: &TokenStream| quote!(rt::Lerp::lerp(#a, #b, alpha));
        let inner = |ty| self.blend(ty, &quote!(a), &quote!(b));
        match self.model.unaliased(ty) {
            Ty::Scalar(_) => lerp(a, b),
            Ty::Array(item, _) => {
                let item = inner(item);
                quote!(::core::array::from_fn(|i| { let (a, b) = (#a[i], #b[i]); #item }))
            }
            Ty::Tuple(members) => tuple(
                (0..).map(syn::Index::from).zip(members).map(|(i, ty)| self.blend(ty, &quote!(#a.#i), &quote!(#b.#i))),
            ),
            Ty::Option(item) => {
                let item = inner(item);
                quote!(#a.zip(#b).map(|(a, b)| #item).or(#b))
            }
            // glam takes the shorter way round and normalises, which would move a rotation that stands still.
            Ty::Glam(glam) if glam.form == GlamForm::Quaternion => {
                let alpha = if glam.scalar == Scalar::F64 { quote!(f64::from(alpha)) } else { quote!(alpha) };
                let same = self.same(ty, a, b);
                quote!(if #same { #b } else { #a.lerp(#b, #alpha) })
            }
            Ty::Glam(glam) => glam_from_array(glam, &lerp(&glam_to_array(glam, a), &glam_to_array(glam, b))),
            Ty::Enum(id) => {
                let variants = self.model.enums[*id].variants.iter();
                let blended = variants.filter(|variant| variant.fields.iter().any(|field| self.has_floats(&field.ty)));
                let arms = blended.map(|variant| self.blend_variant(&self.ty(ty), variant));
                quote!(match (#a, #b) { #(#arms,)* (_, b) => b })
            }
            _ => b.clone(),
        }
    }

    /// The arm for two values of one variant.
    fn blend_variant(self, owner: &TokenStream, variant: &'a Variant) -> TokenStream {
        let (name, fields) = (variant.header.name.camel(), &variant.fields);
        let names: Vec<_> = fields.iter().map(|field| field.header.name.snake()).collect();
        let [left, right] = bindings(fields);
        let pairs = fields.iter().zip(left.iter().zip(&right));
        let values = pairs.map(|(field, (a, b))| self.blend(&field.ty, &quote!(#a), &quote!(#b)));
        let members = names.iter().zip(values).map(|(name, value)| field_value(name, &value));
        quote! {
            (#owner::#name { #(#names: #left),* }, #owner::#name { #(#names: #right),* }) => #owner::#name { #(#members),* }
        }
    }
}

/// Names for the fields of two values.
fn bindings(fields: &[Field]) -> [Vec<Ident>; 2] {
    ["a", "b"].map(|side| (0..fields.len()).map(|i| format_ident!("{side}{i}")).collect())
}

fn all(tests: impl Iterator<Item = TokenStream>) -> TokenStream {
    let tests: Vec<_> = tests.collect();
    if tests.is_empty() { quote!(true) } else { quote!(#(#tests)&&*) }
}
