//! Small pieces of Rust that many emitters need.

use std::collections::BTreeSet;

use proc_macro2::{Literal, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::docs::doc;
use crate::model::{Access, Header};

/// The widest tuple that the runtime implements its traits for.
const WIDEST_TUPLE: usize = 8;

/// The schema's text, or else `fallback`, in which `{}` stands for the item's name.
pub fn docs(header: &Header, fallback: &str) -> TokenStream {
    match header.doc.as_deref().filter(|text| !text.trim().is_empty()) {
        Some(text) => doc(text),
        None => own_doc(&fallback.replace("{}", &format!("`{}`", header.name))),
    }
}

/// A doc comment of the generator's own, which is Markdown.
pub fn own_doc(text: &str) -> TokenStream {
    let lines = text.lines().map(|line| format!(" {line}").trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// `mut` for a write, and nothing for a read.
pub fn mutability(access: Access) -> Option<TokenStream> {
    (access == Access::Write).then(|| quote!(mut))
}

/// `name: value` in a struct literal, or just `name` where the two are the same.
pub fn field_value(name: &impl ToTokens, value: &impl ToTokens) -> TokenStream {
    let (name, value) = (name.to_token_stream(), value.to_token_stream());
    if name.to_string() == value.to_string() { name } else { quote!(#name: #value) }
}

/// A tuple of types, values or patterns, nested where it would be too wide. One item stands alone.
pub fn nested<T: ToTokens>(items: impl IntoIterator<Item = T>) -> TokenStream {
    nested_by(WIDEST_TUPLE, items)
}

pub fn nested_by<T: ToTokens>(width: usize, items: impl IntoIterator<Item = T>) -> TokenStream {
    let mut items: Vec<_> = items.into_iter().map(ToTokens::into_token_stream).collect();
    let tuple = |items: &[TokenStream]| if let [only] = items { only.clone() } else { quote!((#(#items),*)) };
    while items.len() > width {
        items = items.chunks(width).map(tuple).collect();
    }
    tuple(&items)
}

/// The words in `code` that start a path or stand alone, and so must be in scope. A field's name is not one.
pub fn free_words(code: &TokenStream) -> BTreeSet<String> {
    fn collect(code: TokenStream, words: &mut BTreeSet<String>) {
        let mut before = [' '; 2];
        let mut tokens = code.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let is_label = matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == ':' && next.spacing() == Spacing::Alone);
            let is_member = is_label || before == [':'; 2] || before[1] == '.' && before[0] != '.';
            match &token {
                TokenTree::Group(group) => collect(group.stream(), words),
                TokenTree::Ident(word) if !is_member => _ = words.insert(word.to_string()),
                _ => {}
            }
            before = [before[1], if let TokenTree::Punct(punct) = token { punct.as_char() } else { ' ' }];
        }
    }

    let mut words = BTreeSet::new();
    collect(code.clone(), &mut words);
    words
}

/// The `use` lines that the code of a generated file needs.
pub fn imports(module: &str, code: &TokenStream) -> TokenStream {
    imports_at(&quote!(super), module, code)
}

/// The same for a module within a file, from which `root` leads to the generated module.
pub fn imports_at(root: &TokenStream, module: &str, code: &TokenStream) -> TokenStream {
    let words = free_words(code);
    let used = |names: &[&str]| -> Vec<TokenStream> {
        let names = names.iter().filter(|name| words.contains(**name) && **name != module);
        names.map(|name| format_ident!("{name}").into_token_stream()).collect()
    };
    let line = |path: TokenStream, names: Vec<TokenStream>| match &names[..] {
        [] => quote!(),
        [name] => quote!(use #path::#name;),
        _ => quote!(use #path::{#(#names),*};),
    };
    // In `data` these names may be the user's, and `queries` and `systems` leave their imports to their modules.
    if matches!(module, "queries" | "systems") {
        return quote!();
    }
    let rt = words.contains("rt").then(|| {
        quote!(
            use ::ecsgen_runtime::internal as rt;
        )
    });
    let runtime = line(quote!(::ecsgen_runtime::internal), used(&["Entity", "Id", "String", "Vec"]));
    if module == "data" {
        return quote!(#rt #runtime);
    }
    // Its types are named after components, which may be called `Stage` or `Store`.
    if module == "lanes" {
        let data = line(root.clone(), used(&["data"]));
        return quote!(#rt #runtime #data);
    }
    let kinds = ["Archetype", "Component", "Partition", "Relation", "Resources", "Schema", "Stage", "System", "Value"];
    let schema = line(quote!(#root::schema), if module == "schema" { Vec::new() } else { used(&kinds) });
    let storage = line(
        quote!(#root::storage),
        if module == "storage" { Vec::new() } else { used(&["Payloads", "Store", "Stores"]) },
    );
    let siblings = line(root.clone(), used(&["data", "queries", "schedule", "storage", "systems", "tables"]));
    quote!(#rt #runtime #schema #storage #siblings)
}
