//! Small pieces of Rust that many emitters need.

use proc_macro2::{Literal, TokenStream};
use quote::ToTokens;

use super::compact::{LINE_WIDTH, filled};
use super::docs::doc;
use crate::model::{Access, Header};
use crate::template::quote;

/// The widest tuple that the runtime implements its traits for.
const WIDEST_TUPLE: usize = 8;

/// The schema's text, or else `fallback`, in which `{}` stands for the item's name; and then the item's entry.
pub fn docs(header: &Header, fallback: &str) -> TokenStream {
    let mut docs = match header.doc.as_deref().filter(|text| !text.trim().is_empty()) {
        Some(text) => doc(text),
        None => own_doc(&fallback.replace("{}", &format!("`{}`", header.name))),
    };
    docs.extend(entry_doc(header));
    docs
}

/// A further paragraph that leads from a generated item to the schema, since go-to-definition does not.
pub fn entry_doc(header: &Header) -> Option<TokenStream> {
    let text = doc(&format!("Declared as {}.", header.entry.as_ref()?));
    Some(quote!(#[doc = ""] #text))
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

/// Source text that is printed as it stands, for a macro's input. It must hold none of the user's strings.
pub fn verbatim(text: &str) -> TokenStream {
    quote!(verbatim!(#text);)
}

/// `head { items }`, on one line if that is short enough at this depth of indentation, and otherwise wrapped.
pub fn braced<T: ToString>(depth: usize, head: &str, items: impl IntoIterator<Item = T>) -> String {
    let (indent, items) = ("    ".repeat(depth), Vec::from_iter(items.into_iter().map(|item| item.to_string())));
    let line = if items.is_empty() {
        format!("{indent}{head} {{}}")
    } else {
        format!("{indent}{head} {{ {} }}", items.join(", "))
    };
    if line.len() <= LINE_WIDTH {
        return line;
    }
    let items = Vec::from_iter(items.iter().map(|item| format!("{item},")));
    let lines = filled(&Vec::from_iter(items.iter().map(String::as_str)), indent.len() + 4);
    format!("{indent}{head} {{\n{}\n{indent}}}", lines.join("\n"))
}
