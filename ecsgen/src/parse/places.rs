//! Where something is written, in the schema's own words, for the generated code to cite.

use super::{Node, Schema, Toml, keys};
use crate::collections::{Map, Set};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Place {
    /// From the top of the file. A member of a list goes by its `name`, if it has one.
    pub keys: Vec<String>,
    /// Relative to the root file of its crate, so that the output is the same wherever it is made.
    pub file: String,
}

struct Search<'a> {
    wanted: &'a Set<Span>,
    here: Place,
    found: Map<Span, Place>,
}

impl Search<'_> {
    fn note(&mut self, span: Span) {
        if self.wanted.contains(&span) {
            self.found.insert(span, self.here.clone());
        }
    }

    fn visit(&mut self, node: &Node) {
        match &node.value {
            Toml::Table(table) => {
                for entry in &table.entries {
                    self.here.keys.push(entry.key().text.into());
                    self.note(entry.key().span);
                    self.visit(&entry.node);
                    self.here.keys.pop();
                }
            }
            Toml::List(members) => {
                for member in members {
                    let depth = self.here.keys.len();
                    self.here.keys.extend(member.table().text(keys::NAME).map(String::from));
                    self.visit(member);
                    self.here.keys.truncate(depth);
                }
            }
            _ => self.note(node.span),
        }
    }
}

impl Schema {
    /// The places of some keys and strings.
    pub fn places(&self, wanted: &Set<Span>) -> Map<Span, Place> {
        let mut search = Search { wanted, here: Place { keys: Vec::new(), file: String::new() }, found: Map::new() };
        for files in &self.units {
            for (position, tree) in files.trees.iter().enumerate() {
                search.here.file.clone_from(&files.names[position]);
                search.visit(tree);
            }
        }
        search.found
    }
}
