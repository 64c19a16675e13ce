//! Writes the lists of keys in docs/schema.md from [`keys`](super::keys), and tests that the page has them.
//!
//! A line such as `<!-- keys:components -->` is followed by the help and keys of that table, up to the next blank line.

use std::collections::BTreeSet;
use std::{env, fs};

use super::grammar::{Grammar, KeyRule, Record};
use super::keys::section;
use crate::diagnostic::alternatives;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/schema.md");

/// The table with fixed keys that a value can be, or can hold.
fn record_in(grammar: &Grammar) -> Option<&'static Record> {
    match grammar {
        Grammar::Record(record) => Some(record),
        Grammar::List(member) | Grammar::Map(member) => record_in(member),
        Grammar::Either(forms) => forms.iter().find_map(record_in),
        _ => None,
    }
}

/// How a schema opens a top-level table.
fn header(table: &KeyRule) -> String {
    match table.grammar {
        Grammar::Map(_) => format!("[{}.NAME]", table.name),
        Grammar::List(_) => format!("[[{}]]", table.name),
        _ => format!("[{}]", table.name),
    }
}

fn form(grammar: &Grammar) -> String {
    match grammar {
        Grammar::Text => "string".to_owned(),
        Grammar::Flag => "boolean".to_owned(),
        Grammar::Number => "number".to_owned(),
        Grammar::Count(min, u32::MAX) => format!("integer from {min}"),
        Grammar::Count(min, max) => format!("{min} to {max}"),
        Grammar::Choice(words) => alternatives(words.iter().map(|word| format!("`\"{word}\"`"))),
        Grammar::List(choice @ Grammar::Choice(_)) => format!("list of {}", form(choice)),
        Grammar::List(_) => "list".to_owned(),
        Grammar::Map(_) | Grammar::Record(_) => "table".to_owned(),
        Grammar::Either(forms) => alternatives(forms.iter().map(form)),
        Grammar::Any => "value".to_owned(),
    }
}

/// Describes each key where it first occurs, and only names it in the later tables that share it.
#[derive(Default)]
struct Lists {
    /// By name and help, since one name can mean different things in two tables.
    described: BTreeSet<(&'static str, &'static str)>,
}

impl Lists {
    fn list(&mut self, record: &Record, indent: &str) -> String {
        let (new, shared): (Vec<&KeyRule>, Vec<_>) =
            record.keys().partition(|key| self.described.insert((key.name, key.doc)));
        let mut list = String::new();
        for key in new {
            let required = if key.required { ", required" } else { "" };
            list += &format!("{indent}- `{}` ({}{required}): {}\n", key.name, form(&key.grammar), key.doc);
            if let Some(inner) = record_in(&key.grammar) {
                list += &self.list(inner, &format!("{indent}  "));
            }
        }
        if !shared.is_empty() {
            let name = |key: &&KeyRule| format!("`{}`{}", key.name, if key.required { " (required)" } else { "" });
            list += &format!("{indent}- Shared keys: {}.\n", shared.iter().map(name).collect::<Vec<_>>().join(", "));
        }
        list
    }
}

/// The page with each of its lists written anew.
fn renewed(page: &str) -> String {
    let mut unlisted = section::ALL.to_vec();
    let mut lists = Lists::default();
    let mut renewed = String::new();
    let mut lines = page.lines().peekable();
    while let Some(line) = lines.next() {
        renewed += &format!("{line}\n");
        let Some(name) = line.strip_prefix("<!-- keys:").and_then(|rest| rest.strip_suffix(" -->")) else { continue };
        let position = unlisted.iter().position(|table| table.name == name);
        let table = unlisted.remove(position.unwrap_or_else(|| panic!("`{name}` is no table, or is listed twice")));
        renewed += &format!("`{}`: {}\n", header(&table), table.doc);
        renewed += &lists.list(record_in(&table.grammar).expect("each table has keys"), "");
        while lines.next_if(|line| !line.is_empty()).is_some() {}
    }
    if let Some(table) = unlisted.first() {
        panic!("docs/schema.md needs a section with the line `<!-- keys:{} -->`", table.name);
    }
    renewed
}

#[test]
fn committed_reference_is_fresh() {
    let page = fs::read_to_string(PAGE).unwrap();
    let renewed = renewed(&page);
    if env::var_os("ECSGEN_BLESS").is_some_and(|value| value == "1") {
        fs::write(PAGE, renewed).unwrap();
    } else {
        assert!(
            page.lines().eq(renewed.lines()),
            "docs/schema.md is stale; to rewrite it: ECSGEN_BLESS=1 cargo test -p ecsgen committed"
        );
    }
}
