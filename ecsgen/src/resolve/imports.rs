//! The paths that a schema quotes. The output imports each once, beside its key, and then uses an alias: the compiler
//! reports an import that fails, and none of the uses of it.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};

use super::Resolver;
use crate::collections::Set;
use crate::model::Import;
use crate::source::Span;
use crate::template::quote;

/// A path that the root's schema has.
pub struct Quoted {
    path: TokenStream,
    last: Ident,
    span: Span,
}

fn is_type_name(segment: &syn::PathSegment) -> bool {
    let name = segment.ident.to_string();
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

impl Resolver<'_> {
    /// For the path of a type or a trait.
    pub(super) fn import(&mut self, path: &syn::Path, span: Span) {
        self.import_segments(path, path.segments.len(), span);
    }

    /// For a path in an expression. A `use` cannot reach into a type, so it goes as far as the first.
    pub(super) fn import_for_value(&mut self, path: &syn::Path, span: Span) {
        match path.segments.iter().position(is_type_name) {
            Some(position) => self.import_segments(path, position + 1, span),
            // In a longer path, what looks like a module could be a type, as in `crate::real::MAX`.
            None if path.segments[0].ident == "crate" && path.segments.len() == 2 => self.import(path, span),
            None => {}
        }
    }

    fn import_segments(&mut self, path: &syn::Path, count: usize, span: Span) {
        let names = Vec::from_iter(path.segments.iter().take(count).map(|segment| &segment.ident));
        // A module's own crate has reported its mistakes.
        if let ([_, .., last], None) = (&names[..], self.schema.unit_of(span)) {
            let mut tokens = path.leading_colon.to_token_stream();
            tokens.extend(quote!(#(#names)::*));
            let quoted = Quoted { path: tokens, last: Ident::clone(last), span };
            let first = self.quoted.get_or(quoted.path.to_string().replace(' ', ""), quoted);
            first.span = first.span.min(span);
        }
    }

    pub(super) fn name_imports(&mut self) {
        let places = self.schema.places(&self.quoted.values().map(|quoted| quoted.span).collect());
        let mut taken = Set::from([String::from("Self"), String::from("self")]);
        for (spelling, Quoted { path, last, span }) in std::mem::take(&mut self.quoted) {
            let last = last.to_string().replace("r#", "");
            let mut name = last.clone();
            let mut number = 1;
            while !taken.insert(name.clone()) {
                number += 1;
                name = format!("{last}{number}");
            }
            let key = places.get(&span).map(|place| format!("`{}` in {}", place.keys.join("."), place.file));
            let import = Import { path, alias: format_ident!("{name}_"), key: key.unwrap_or_default() };
            self.model.imports.insert(spelling, import);
        }
    }
}
