//! `was` for the declared types that derive serde's traits, which is how a foreign generic type reads them.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;

use crate::model::{Header, Name};
use crate::template::quote;

/// The attribute that gives serde the former names of a field or variant, which `spell` writes as Rust did.
pub fn aliases(derives: &[TokenStream], header: &Header, spell: fn(&Name) -> Ident) -> Option<TokenStream> {
    let is_derived = derives.iter().any(|path| path.to_string().replace(' ', "").ends_with("serde::Deserialize"));
    let names = header.was.iter().filter_map(|name| Name::new(name)).map(|name| spell(&name).unraw().to_string());
    (is_derived && !header.was.is_empty()).then(|| quote!(#[serde(#(alias = #names),*)]))
}
