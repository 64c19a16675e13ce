//! From files to trees in which every key is known and every value is of the right kind.

pub mod grammar;
pub mod key;
pub mod keys;
mod tree;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use key::{Entries, Key, Members};
use keys::{section, world};
pub use tree::{Entry, Node, Table, Toml, Word};

use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::source::{Sources, Span};

#[derive(Debug)]
pub struct Schema {
    /// Each file comes after those that it includes, so the root is last.
    files: Vec<Node>,
}

impl Schema {
    pub fn world(&self) -> &Table {
        self.files.last().map_or(&tree::EMPTY, |root| root.table().table(section::WORLD))
    }

    /// The items of a section such as `components`, from all files.
    pub fn named(&self, section: Key<Entries>) -> impl Iterator<Item = &Entry> {
        self.files.iter().flat_map(move |file| file.table().entries(section))
    }

    /// The item of the shared namespace that has this name.
    #[cfg(feature = "cli")]
    pub fn declaration(&self, name: &str) -> Option<&Entry> {
        let sections = self.files.iter().flat_map(|file| &file.table().entries);
        let mut sections = sections.filter(|entry| entry.key().text != section::WORLD.rule.name);
        sections.find_map(|entry| entry.node.table().entry(name))
    }

    /// The members of `stages` or `systems`, from all files.
    pub fn listed(&self, section: Key<Members>) -> impl Iterator<Item = &Node> {
        self.files.iter().flat_map(move |file| file.table().members(section))
    }

    /// The one of those that has this name.
    pub fn listed_as(&self, section: Key<Members>, name: &str) -> Option<&Node> {
        self.listed(section).find(|node| node.word_or(keys::NAME).is_some_and(|word| word.text == name))
    }
}

/// Reads the schema at `path` and all that it includes.
pub fn parse(path: &Path, sources: &mut Sources, diagnostics: &mut Diagnostics) -> Option<Schema> {
    let mut includer = Includer { sources, diagnostics, open: Vec::new(), seen: BTreeSet::new(), files: Vec::new() };
    includer.read(path, None);
    let files = includer.files;
    (diagnostics.error_count() == 0).then_some(Schema { files })
}

/// Follows `include` from file to file.
struct Includer<'a> {
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    /// The chain of files being read, each with the place that includes it.
    open: Vec<(PathBuf, Option<Span>)>,
    seen: BTreeSet<PathBuf>,
    files: Vec<Node>,
}

impl Includer<'_> {
    fn read(&mut self, path: &Path, included_at: Option<Span>) {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(start) = self.open.iter().position(|(open, _)| *open == identity) {
            let mut error = self.diagnostics.error(included_at, format!("`{}` includes itself", path.display()));
            for span in self.open[start + 1..].iter().filter_map(|(_, span)| *span) {
                error = error.related(span, "through this include");
            }
            return;
        }
        if !self.seen.insert(identity.clone()) {
            return;
        }
        let file = if self.open.len() > limits::INCLUDE_DEPTH {
            Err(format!("includes may nest {} deep", limits::INCLUDE_DEPTH))
        } else if self.sources.files.len() == limits::FILES {
            Err(format!("a schema may have {} files", limits::FILES))
        } else {
            self.sources.read(path)
        };
        let root = match file {
            Ok(file) => tree::parse(&self.sources.files[file], file, self.diagnostics),
            Err(reason) => {
                self.diagnostics.error(included_at, format!("cannot read `{}`: {reason}", path.display()));
                None
            }
        };
        let Some(root) = root else { return };
        keys::SCHEMA.check("the schema", &root, self.diagnostics);

        let settings = root.table().table(section::WORLD);
        if included_at.is_some() {
            for key in settings.entries.iter().map(Entry::key).filter(|key| key.text != world::INCLUDE.rule.name) {
                self.diagnostics.error(key.span, format!("only the root schema file can set `world.{key}`"));
            }
        }
        self.open.push((identity, included_at));
        for include in settings.words(world::INCLUDE) {
            self.read(&path.parent().unwrap_or(path).join(include.text), Some(include.span));
        }
        self.open.pop();
        self.files.push(root);
    }
}
