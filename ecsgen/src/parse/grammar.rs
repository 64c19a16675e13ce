//! What a schema may write where, and the check of a tree against that.

use super::tree::{Node, Table, Toml};
use crate::collections::Map;
use crate::diagnostic::{Diagnostics, alternatives, one_of};

#[derive(Clone, Copy, Debug)]
pub enum Grammar {
    Text,
    Flag,
    Number,
    /// An integer from the first to the second.
    Count(u32, u32),
    Choice(&'static [&'static str]),
    /// No string appears twice in it.
    List(&'static Grammar),
    /// A table whose keys are the user's names.
    Map(&'static Grammar),
    Record(&'static Record),
    /// Its members differ in their TOML type.
    Either(&'static [Grammar]),
    /// A default value, whose form depends on a type.
    Any,
}

/// A table with fixed keys.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// What it describes, with an article.
    pub noun: &'static str,
    pub groups: &'static [&'static [KeyRule]],
}

#[derive(Clone, Copy, Debug)]
pub struct KeyRule {
    pub name: &'static str,
    pub grammar: Grammar,
    pub doc: &'static str,
    pub required: bool,
}

impl Record {
    pub fn keys(&self) -> impl Iterator<Item = &'static KeyRule> + use<> {
        self.groups.iter().copied().flatten()
    }

    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        let table = node.table();
        let names = || self.keys().map(|key| key.name);
        for entry in &table.entries {
            let written = entry.key();
            if let Some(key) = self.keys().find(|key| key.name == written.text) {
                key.grammar.check(key.name, &entry.node, diagnostics);
            } else {
                diagnostics
                    .error(written.span, format!("unknown key `{written}` in {}", self.noun))
                    .suggest(written.text, names())
                    .help(format!("expected {}", one_of(names())));
            }
        }
        for key in self.keys().filter(|key| key.required && table.entry(key.name).is_none()) {
            diagnostics.error(node.span, format!("{} needs the key `{}`", self.noun, key.name)).help(key.doc);
        }
    }
}

impl Grammar {
    /// `key` is the name under which `node` is written.
    pub fn check(&self, key: &str, node: &Node, diagnostics: &mut Diagnostics) {
        match (self.fitting(&node.value), &node.value) {
            (None, _) => self.mismatch(key, node, diagnostics),
            (Some(&Self::Count(min, max)), Toml::Integer(number))
                if !(i128::from(min)..=i128::from(max)).contains(number) =>
            {
                diagnostics.error(node.span, format!("`{key}` must be from {min} to {max}, but is {number}"));
            }
            (Some(Self::Choice(choices)), Toml::Text(text)) if !choices.contains(&text.as_str()) => {
                diagnostics
                    .error(node.span, format!("`{key}` cannot be {}", node.describe()))
                    .help(format!("expected {}", Self::Choice(choices).describe()));
            }
            (Some(Self::List(grammar)), Toml::List(members)) => {
                let mut seen = Map::new();
                for member in members {
                    grammar.check(key, member, diagnostics);
                    if let Some(word) = member.word()
                        && let Some(first) = seen.insert(word.text, word.span)
                    {
                        diagnostics
                            .error(word.span, format!("`{word}` is listed twice in `{key}`"))
                            .related(first, "first listed here");
                    }
                }
            }
            (Some(Self::Map(grammar)), Toml::Table(Table { entries })) => {
                for entry in entries {
                    grammar.check(&entry.key().to_string(), &entry.node, diagnostics);
                }
            }
            (Some(Self::Record(record)), _) => record.check(node, diagnostics),
            _ => {}
        }
    }

    /// The grammar, among this one and its alternatives, that has the TOML type of `value`.
    fn fitting(&self, value: &Toml) -> Option<&Self> {
        match (self, value) {
            (Self::Either(grammars), _) => grammars.iter().find_map(|grammar| grammar.fitting(value)),
            (Self::Any, _)
            | (Self::Text | Self::Choice(_), Toml::Text(_))
            | (Self::Flag, Toml::Flag(_))
            | (Self::Number | Self::Count(..), Toml::Integer(_))
            | (Self::Number, Toml::Float(_))
            | (Self::List(_), Toml::List(_))
            | (Self::Map(_) | Self::Record(_), Toml::Table(_)) => Some(self),
            _ => None,
        }
    }

    fn mismatch(&self, key: &str, node: &Node, diagnostics: &mut Diagnostics) {
        let message = format!("expected {} for `{key}`, found {}", self.describe(), node.describe());
        let error = diagnostics.error(node.span, message);
        match (self, &node.value) {
            (Self::Number | Self::Count(..), Toml::Text(text)) if text.parse::<f64>().is_ok() => {
                error.help("remove the quotes")
            }
            (Self::Flag, Toml::Text(text)) if text.parse::<bool>().is_ok() => error.help("remove the quotes"),
            (Self::List(Self::Record(_)), Toml::Table(_)) => {
                error.help(format!("start each entry with `[[{key}]]`, and give it a `name`"))
            }
            (Self::List(_), Toml::Text(_)) => error.help("put it in square brackets"),
            _ => error,
        };
    }

    fn describe(&self) -> String {
        match self {
            Self::Text => "a string".to_owned(),
            Self::Flag => "`true` or `false`".to_owned(),
            Self::Number => "a number".to_owned(),
            Self::Count(..) => "an integer".to_owned(),
            Self::Choice(choices) => alternatives(choices.iter().map(|choice| format!("\"{choice}\""))),
            Self::List(_) => "a list".to_owned(),
            Self::Map(_) | Self::Record(_) => "a table".to_owned(),
            Self::Either(grammars) => alternatives(grammars.iter().map(Self::describe)),
            Self::Any => "a value".to_owned(),
        }
    }
}
