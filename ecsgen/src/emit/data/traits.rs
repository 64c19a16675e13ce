//! `Clone`, `Debug` and `PartialEq`: derived where every field is known to have them, and otherwise written out so
//! that they hold exactly when the user's types have them.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::{Needs, Types};
use crate::model::Ty;
use crate::template::quote;

/// A struct, or one variant of an enum.
pub struct Form<'a> {
    /// `Self`, or `Self::Variant`.
    pub path: TokenStream,
    pub name: Ident,
    /// A newtype's one field has no name.
    pub fields: Vec<(Option<Ident>, &'a Ty)>,
}

impl Form<'_> {
    fn bindings(&self, prefix: &str) -> Vec<Ident> {
        (0..self.fields.len()).map(|position| format_ident!("{prefix}{position}")).collect()
    }

    /// A pattern or a literal, with these for its fields.
    fn with(&self, values: impl IntoIterator<Item = impl quote::ToTokens>) -> TokenStream {
        let (path, values) = (&self.path, values.into_iter());
        let names = self.fields.iter().map(|(name, _)| name);
        match self.fields.first() {
            None => quote!(#path {}),
            Some((None, _)) => quote!(#path(#(#values),*)),
            Some(_) => quote!(#path { #(#names: #values),* }),
        }
    }
}

pub struct Traits {
    pub derive: TokenStream,
    pub impls: TokenStream,
}

/// `extra` are further built-in derives, and `listed` the user's own.
pub fn traits(types: Types, name: &Ident, forms: &[Form], extra: &[&str], listed: &[TokenStream]) -> Traits {
    let field_types = || forms.iter().flat_map(|form| &form.fields).map(|(_, ty)| *ty);
    let plain = field_types().all(|ty| types.model.is_plain_type(ty));
    let last_word =
        |path: &TokenStream| path.clone().into_iter().last().map(|word| word.to_string()).unwrap_or_default();
    let is_listed = |name: &str| listed.iter().any(|path| last_word(path) == name);
    let mut needs = Needs::default();
    field_types().filter(|ty| types.is_foreign(ty)).for_each(|ty| needs.add(&types.ty(ty)));

    let (mut derived, mut impls) = (Vec::new(), TokenStream::new());
    let mut supply = |word: &'static str, path: TokenStream, known: bool, method: TokenStream| {
        if known || is_listed(word) {
            derived.push(word);
        } else {
            let bounds = needs.where_clause(&path);
            impls.extend(quote!(impl #path for #name #bounds { #method }));
        }
    };
    supply("Clone", quote!(::core::clone::Clone), plain || needs.is_empty(), clone(forms));
    supply("Debug", quote!(::core::fmt::Debug), needs.is_empty(), debug(forms));
    supply("PartialEq", quote!(::core::cmp::PartialEq), needs.is_empty(), eq(forms));
    if plain {
        derived.insert(1, "Copy");
    }
    derived.extend(extra);
    // A listed `Default` is left to the generator, since it must give the schema's defaults.
    let others = listed.iter().filter(|path| !derived.contains(&&*last_word(path)) && last_word(path) != "Default");
    let derived = derived.iter().map(|word| format_ident!("{word}")).map(|word| quote!(#word));
    let all: Vec<_> = derived.chain(others.cloned()).collect();
    Traits { derive: if all.is_empty() { quote!() } else { quote!(#[derive(#(#all),*)]) }, impls }
}

fn clone(forms: &[Form]) -> TokenStream {
    let arms = forms.iter().map(|form| {
        let fields = form.bindings("field");
        let (pattern, copy) =
            (form.with(&fields), form.with(fields.iter().map(|field| quote!(::core::clone::Clone::clone(#field)))));
        quote!(#pattern => #copy)
    });
    quote!(fn clone(&self) -> Self { match self { #(#arms,)* } })
}

fn debug(forms: &[Form]) -> TokenStream {
    let arms = forms.iter().map(|form| {
        let (fields, name) = (form.bindings("field"), form.name.to_string());
        let labels = form.fields.iter().filter_map(|(name, _)| Some(name.as_ref()?.to_string()));
        let pattern = form.with(&fields);
        match form.fields.first() {
            Some((None, _)) => quote!(#pattern => f.debug_tuple(#name)#(.field(#fields))*.finish()),
            _ => quote!(#pattern => f.debug_struct(#name)#(.field(#labels, #fields))*.finish()),
        }
    });
    quote!(fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { match self { #(#arms,)* } })
}

fn eq(forms: &[Form]) -> TokenStream {
    let arms = forms.iter().map(|form| {
        let (left, right) = (form.bindings("left"), form.bindings("right"));
        let (a, b) = (form.with(&left), form.with(&right));
        if left.is_empty() { quote!((#a, #b) => true) } else { quote!((#a, #b) => #(#left == #right)&&*) }
    });
    let otherwise = (forms.len() > 1).then(|| quote!(_ => false,));
    quote!(fn eq(&self, other: &Self) -> bool { match (self, other) { #(#arms,)* #otherwise } })
}
