//! TOML values that remember where they were written.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::collections::sort_by_key;
use crate::diagnostic::Diagnostics;
use crate::model::Name;
use crate::source::{Source, Span};

#[derive(Debug)]
pub struct Node {
    pub span: Span,
    pub value: Toml,
}

#[derive(Debug)]
pub enum Toml {
    Text(String),
    Integer(i128),
    Float(f64),
    Flag(bool),
    Date,
    List(Vec<Node>),
    Table(Table),
}

/// Its entries are in written order.
#[derive(Debug, Default)]
pub struct Table {
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Entry {
    key: String,
    key_span: Span,
    pub node: Node,
}

/// A key or a string.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl std::fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const SHOWN: usize = 100;
        match self.text.char_indices().nth(SHOWN) {
            Some((cut, _)) => write!(f, "{}...", &self.text[..cut]),
            None => f.write_str(self.text),
        }
    }
}

pub static EMPTY: Table = Table { entries: Vec::new() };

impl Entry {
    pub fn key(&self) -> Word<'_> {
        Word { text: &self.key, span: self.key_span }
    }
}

impl Node {
    pub fn word(&self) -> Option<Word<'_>> {
        match &self.value {
            Toml::Text(text) => Some(Word { text, span: self.span }),
            _ => None,
        }
    }

    pub fn table(&self) -> &Table {
        match &self.value {
            Toml::Table(table) => table,
            _ => &EMPTY,
        }
    }

    /// The value, as a message would mention it.
    pub fn describe(&self) -> String {
        match &self.value {
            Toml::Text(text) => format!("the string \"{}\"", Word { text, span: self.span }),
            Toml::Integer(number) => format!("`{number}`"),
            Toml::Float(number) => format!("`{number:?}`"),
            Toml::Flag(flag) => format!("`{flag}`"),
            Toml::Date => "a date or time".to_owned(),
            Toml::List(members) => format!("a list of {}", members.len()),
            Toml::Table(_) => "a table".to_owned(),
        }
    }
}

impl Table {
    pub(super) fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == name)
    }

    /// The value under a name of the user's own, such as a field's in a default.
    pub fn named(&self, name: &Name) -> Option<&Node> {
        self.entry(name.as_str()).map(|entry| &entry.node)
    }
}

/// Reads one file's syntax.
pub fn parse(source: &Source, file: usize, diagnostics: &mut Diagnostics) -> Option<Node> {
    let (document, errors) = DeTable::parse_recoverable(&source.text);
    // Later errors on a line are nearly always echoes of the first.
    let mut reported = 0..0;
    for error in &errors {
        let range = error.span().unwrap_or(0..0);
        if !reported.contains(&range.start) {
            let rest = source.text.get(range.start..).unwrap_or_default();
            reported = range.start..range.start + rest.find('\n').unwrap_or(rest.len()) + 1;
            diagnostics.error(Span::new(file, range), format!("invalid TOML: {}", error.message()));
        }
    }
    let root = Spanned::new(0..0, DeValue::Table(document.into_inner()));
    errors.is_empty().then(|| convert(&root, file, diagnostics))
}

fn convert(value: &Spanned<DeValue>, file: usize, diagnostics: &mut Diagnostics) -> Node {
    let span = Span::new(file, value.span());
    let converted = match value.get_ref() {
        DeValue::String(text) => Some(Toml::Text(text.to_string())),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix()).ok().map(Toml::Integer),
        DeValue::Float(number) => {
            let parsed = number.as_str().parse::<f64>().ok();
            parsed.filter(|parsed| !parsed.is_infinite() || number.as_str().contains("inf")).map(Toml::Float)
        }
        DeValue::Boolean(flag) => Some(Toml::Flag(*flag)),
        DeValue::Datetime(_) => Some(Toml::Date),
        DeValue::Array(members) => {
            Some(Toml::List(members.iter().map(|member| convert(member, file, diagnostics)).collect()))
        }
        DeValue::Table(table) => {
            let entry = |(key, value): (&Spanned<std::borrow::Cow<str>>, _)| Entry {
                key: key.get_ref().to_string(),
                key_span: Span::new(file, key.span()),
                node: convert(value, file, diagnostics),
            };
            let mut entries: Vec<Entry> = table.iter().map(entry).collect();
            sort_by_key(&mut entries, |entry| entry.key_span);
            Some(Toml::Table(Table { entries }))
        }
    };
    let value = converted.unwrap_or_else(|| {
        diagnostics.error(span, "this number is too large");
        Toml::Integer(1)
    });
    Node { span, value }
}
