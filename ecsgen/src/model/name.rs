//! A schema name and its Rust spellings. Every identifier that comes from the schema is decided here.

use std::fmt;

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

use super::ModuleId;

/// An ASCII letter, then letters, digits and underscores.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(String);

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The keywords that have no raw form.
const PATH_KEYWORDS: &[&str] = &["crate", "self", "Self", "super"];

impl Name {
    pub fn new(text: &str) -> Option<Self> {
        let starts_well = text.starts_with(|c: char| c.is_ascii_alphabetic());
        (starts_well && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')).then(|| Self(text.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As a type or variant. A name that is already upper camel case, such as `HPBar`, stays as written.
    pub fn camel(&self) -> Ident {
        let as_written = self.0.starts_with(|c: char| c.is_ascii_uppercase()) && !self.0.contains('_');
        identifier(&if as_written { self.0.clone() } else { self.0.to_upper_camel_case() })
    }

    /// As a field, function or module. It has no double underscore, and ends in one only where it is a keyword.
    pub fn snake(&self) -> Ident {
        identifier(&self.snake_text())
    }

    /// With a module's name in front, as its item is called where this name is taken.
    pub fn qualified(&self, module: &str) -> String {
        match self.0.starts_with(char::is_uppercase) {
            true => format!("{}{self}", module.to_upper_camel_case()),
            false => format!("{module}_{self}"),
        }
    }

    /// The snake case form before keywords are escaped, for building longer identifiers.
    pub fn snake_text(&self) -> String {
        self.0.to_snake_case()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// `word` must have the shape of an identifier.
pub fn identifier(word: &str) -> Ident {
    if PATH_KEYWORDS.contains(&word) {
        Ident::new(&format!("{word}_"), Span::call_site())
    } else if KEYWORDS.contains(&word) {
        Ident::new_raw(word, Span::call_site())
    } else {
        Ident::new(word, Span::call_site())
    }
}

/// What every declared thing has.
#[derive(Clone, Debug)]
pub struct Header {
    pub name: Name,
    pub doc: Option<String>,
    /// Former names, under which saves may hold it.
    pub was: Vec<String>,
    /// For an item, stage or system that comes from a module.
    pub origin: Option<Origin>,
    /// Where an item, stage or system is declared, as a phrase with code spans.
    pub entry: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub module: ModuleId,
    /// Its name there. It has another here only if that is taken.
    pub name: Name,
    /// Its former names there, with those that something else has here.
    pub was: Vec<String>,
}

impl Header {
    pub fn module(&self) -> Option<ModuleId> {
        self.origin.as_ref().map(|origin| origin.module)
    }

    pub fn declared_name(&self) -> &Name {
        self.origin.as_ref().map_or(&self.name, |origin| &origin.name)
    }
}
