//! From files to trees in which every key is known and every value is of the right kind.

mod files;
mod fingerprint;
pub mod grammar;
pub mod key;
pub mod keys;
mod places;
#[cfg(test)]
mod reference;
mod tree;

use std::path::PathBuf;

pub use files::parse;
use key::{Entries, Key, Members};
use keys::{SchemaKind, section, world};
pub use places::Place;
pub use tree::{EMPTY, Entry, Node, Table, Toml, Word};

use crate::model::{Header, Idx, ModuleId};
use crate::source::Span;

/// The schema of one crate: the root's with `None`, or a module's.
pub type Unit = Option<ModuleId>;

#[derive(Debug)]
pub struct Schema {
    /// Each comes after the modules that it uses, so the root is last.
    units: Vec<Files>,
}

#[derive(Debug)]
pub struct Files {
    /// `None` for the root.
    pub package: Option<Package>,
    /// The modules that it lists, in that order.
    pub uses: Vec<ModuleId>,
    /// Each comes after those that it includes.
    trees: Vec<Node>,
    /// The file of each tree, as a [`Place`] has it.
    names: Vec<String>,
}

#[derive(Debug)]
pub struct Package {
    pub name: String,
    pub directory: PathBuf,
    /// The first place that lists it.
    pub listed_at: Span,
}

impl Files {
    pub fn world(&self) -> &Table {
        self.trees.last().map_or(&EMPTY, |root| root.table().table(section::WORLD))
    }

    /// Their positions among the sources.
    #[cfg(feature = "cli")]
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.trees.iter().map(|tree| tree.span.file)
    }

    pub fn fingerprint(&self) -> u64 {
        fingerprint::fingerprint(&self.trees)
    }

    pub fn is_module(&self) -> bool {
        self.world().choice(world::KIND) == Some(SchemaKind::Module)
    }
}

impl Schema {
    pub fn world(&self) -> &Table {
        self.files(None).world()
    }

    pub fn files(&self, unit: Unit) -> &Files {
        &self.units[unit.map_or(self.units.len() - 1, Idx::index)]
    }

    /// Each after those that it uses.
    pub fn modules(&self) -> impl Iterator<Item = (ModuleId, &Package)> {
        (0..).map(ModuleId::new).zip(self.units.iter().filter_map(|files| files.package.as_ref()))
    }

    /// The modules, and then the root.
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.modules().map(|(id, _)| Some(id)).chain([None])
    }

    pub fn unit_of(&self, span: Span) -> Unit {
        let has_it = |id| self.files(Some(id)).trees.iter().any(|tree| tree.span.file == span.file);
        self.modules().map(|(id, _)| id).find(|&id| has_it(id))
    }

    fn trees(&self) -> impl Iterator<Item = &Table> {
        self.units.iter().flat_map(|files| &files.trees).map(Node::table)
    }

    /// The items of a section such as `components`, from all files.
    pub fn named(&self, section: Key<Entries>) -> impl Iterator<Item = &Entry> {
        self.trees().flat_map(move |tree| tree.entries(section))
    }

    /// The members of `stages` or `systems`, from all files.
    pub fn listed(&self, section: Key<Members>) -> impl Iterator<Item = &Node> {
        self.trees().flat_map(move |tree| tree.members(section))
    }

    /// Where an item of the shared namespace is declared.
    pub fn declaration(&self, item: &Header) -> Option<&Entry> {
        let sections = self.files(item.module()).trees.iter().flat_map(|tree| &tree.table().entries);
        let others = [section::WORLD.rule.name, section::OVERRIDES.rule.name];
        let mut sections = sections.filter(|entry| !others.contains(&entry.key().text));
        sections.find_map(|entry| entry.node.table().entry(item.declared_name().as_str()))
    }

    /// Where a stage or a system is declared.
    pub fn listed_as(&self, section: Key<Members>, item: &Header) -> Option<&Node> {
        let mut nodes = self.files(item.module()).trees.iter().flat_map(|tree| tree.table().members(section));
        nodes.find(|node| node.word_or(keys::NAME).is_some_and(|word| word.text == item.declared_name().as_str()))
    }
}
