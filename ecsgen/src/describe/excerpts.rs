//! The lines of the schema that declare an item, and the generated code that belongs to it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::Item;

use super::{Entry, Kind};
use crate::emit::File;
use crate::parse::keys::section;
use crate::parse::{Node, Schema, Toml};
use crate::source::{Sources, Span};

/// How far an excerpt looks for the ends of a line. A schema may be one long line.
const LONGEST_LINE: usize = 200;

/// Empty for a stage that the schema has by default.
pub fn declaration(entry: &Entry, schema: &Schema, sources: &Sources) -> String {
    let mut spans = BTreeSet::new();
    if let Kind::Stage | Kind::System = entry.kind {
        let section = if entry.kind == Kind::Stage { section::STAGES } else { section::SYSTEMS };
        if let Some(node) = schema.listed_as(section, entry.header) {
            gather(node, &mut spans);
        }
    } else if let Some(declared) = schema.declaration(entry.header) {
        spans.insert(declared.key().span);
        gather(&declared.node, &mut spans);
    }
    let (mut text, mut shown_to) = (String::new(), 0);
    for Span { file, start, end } in spans {
        let source = sources.files[file].text.as_bytes();
        let before = source[..start].iter().rev().take(LONGEST_LINE).position(|&byte| byte == b'\n');
        let start = start - before.unwrap_or(if start < LONGEST_LINE { start } else { 0 });
        let end = end + source[end..].iter().take(LONGEST_LINE).position(|&byte| byte == b'\n').unwrap_or(0);
        if end > shown_to {
            text.extend((start > shown_to && !text.is_empty()).then_some('\n'));
            text += &String::from_utf8_lossy(&source[start.max(shown_to)..end]);
            shown_to = end;
        }
    }
    text
}

/// A table's own span is only its heading, and its keys may be anywhere in the file.
fn gather(node: &Node, spans: &mut BTreeSet<Span>) {
    spans.insert(node.span);
    match &node.value {
        Toml::Table(table) => table.entries.iter().for_each(|entry| gather(&entry.node, spans)),
        Toml::List(members) => members.iter().for_each(|member| gather(member, spans)),
        _ => {}
    }
}

/// A Rust name, with the kind of item if that has a namespace of its own in the generated code.
type Owner = (Option<Kind>, String);

/// Generated items by what they belong to, and then by file.
pub struct Code<'a>(BTreeMap<Owner, BTreeMap<&'a str, Vec<&'a str>>>);

impl<'a> Code<'a> {
    pub fn new(files: &'a [File]) -> Self {
        let mut code = Self(BTreeMap::new());
        for file in files {
            for text in top_level_items(&file.text) {
                if let Some(owner) = owner(&file.name, text) {
                    code.0.entry(owner).or_default().entry(&file.name).or_default().push(text);
                }
            }
        }
        code
    }

    /// The text in each file.
    pub fn of(&self, entry: &Entry) -> BTreeMap<&'a str, String> {
        let namespace = Some(entry.kind).filter(|kind| matches!(kind, Kind::Query | Kind::Stage | Kind::System));
        let mut files = BTreeMap::<_, Vec<&str>>::new();
        for name in [entry.header.name.camel(), entry.header.name.snake()] {
            for (file, items) in self.0.get(&(namespace, name.to_string())).into_iter().flatten() {
                files.entry(*file).or_default().extend(items);
            }
        }
        files.into_iter().map(|(file, items)| (file, items.join("\n\n"))).collect()
    }
}

/// In printed code, one starts at each unindented line that follows a blank one.
fn top_level_items(text: &str) -> Vec<&str> {
    let starts = text.match_indices("\n\n").map(|(at, _)| at + 2).filter(|&at| !text[at..].starts_with(' '));
    let starts: Vec<_> = starts.chain([text.len()]).collect();
    starts.windows(2).map(|ends| text[ends[0]..ends[1]].trim_end()).collect()
}

/// The type that one of the runtime's macros is called for: the first name in its input with a capital.
fn subject(input: TokenStream) -> Option<Ident> {
    let mut names =
        input.into_iter().filter_map(|token| if let TokenTree::Ident(name) = token { Some(name) } else { None });
    names.find(|name| name.to_string().starts_with(char::is_uppercase))
}

fn owner(file: &str, text: &str) -> Option<Owner> {
    let first = syn::parse_file(text).ok()?.items.into_iter().next()?;
    let (namespace, name) = match (file, first) {
        ("schema.rs", _) => return None,
        ("systems.rs", Item::Mod(module)) => (Some(Kind::System), module.ident),
        ("schedule.rs", Item::Fn(function)) => (Some(Kind::Stage), function.sig.ident),
        ("queries.rs", Item::Mod(module)) => (Some(Kind::Query), module.ident),
        ("queries.rs", Item::Enum(marker)) => (Some(Kind::Query), marker.ident),
        ("data.rs", Item::Struct(item)) => (None, item.ident),
        ("data.rs", Item::Enum(item)) => (None, item.ident),
        ("data.rs", Item::Type(item)) => (None, item.ident),
        ("tables.rs", Item::Struct(item)) => (None, item.ident),
        (_, Item::Macro(item)) => (None, subject(item.mac.tokens)?),
        (_, Item::Impl(block)) => {
            let syn::Type::Path(syn::TypePath { path, .. }) = *block.self_ty else { return None };
            let is_declared = file == "data.rs" || path.segments[0].ident == "data";
            (None, path.segments.last().filter(|_| is_declared)?.ident.clone())
        }
        _ => return None,
    };
    Some((namespace, name.to_string()))
}
