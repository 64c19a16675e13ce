//! A plan put into words and pictures, for `explain`, `graph` and `report`.

mod excerpts;
pub mod graph;
mod items;
mod picture;
pub mod report;
mod schedule;
mod systems;

use std::fmt::Display;

pub use items::tables;

use crate::model::{Header, Model};
use crate::plan::Plan;

/// The kinds of item, in the order that they are described.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Archetype,
    Component,
    Tag,
    Partition,
    Relation,
    Resource,
    Event,
    Enum,
    Type,
    Query,
    Stage,
    System,
}

impl Kind {
    /// Its table in a schema, and what one of its items is called.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Archetype => ("archetypes", "archetype"),
            Self::Component => ("components", "component"),
            Self::Tag => ("tags", "tag"),
            Self::Partition => ("partitions", "partition"),
            Self::Relation => ("relations", "relation"),
            Self::Resource => ("resources", "resource"),
            Self::Event => ("events", "event"),
            Self::Enum => ("enums", "enum"),
            Self::Type => ("types", "type"),
            Self::Query => ("queries", "query"),
            Self::Stage => ("stages", "stage"),
            Self::System => ("systems", "system"),
        }
    }
}

/// What there is to say of one item.
pub struct Entry<'m> {
    pub kind: Kind,
    pub header: &'m Header,
    facts: Vec<(&'static str, String)>,
}

impl<'m> Entry<'m> {
    fn new(kind: Kind, header: &'m Header) -> Self {
        Self { kind, header, facts: Vec::new() }
    }

    fn fact(&mut self, label: &'static str, text: impl Into<String>) {
        self.facts.push((label, text.into()));
    }

    /// A fact that is left out if it lists nothing.
    fn list(&mut self, label: &'static str, members: impl IntoIterator<Item = impl Display>) {
        self.facts.extend(Some((label, joined(members))).filter(|(_, text)| !text.is_empty()));
    }

    /// Each fact, with its label unless that repeats the one before.
    fn labelled_facts(&self) -> impl Iterator<Item = (&str, &str)> {
        let previous = [""].into_iter().chain(self.facts.iter().map(|(label, _)| *label));
        let facts = self.facts.iter().zip(previous);
        facts.map(|((label, text), previous)| (if *label == previous { "" } else { *label }, text.as_str()))
    }

    pub fn to_text(&self) -> String {
        let mut text = format!("{} {}\n", self.kind.words().1, self.header.name);
        for line in self.header.doc.iter().flat_map(|doc| doc.trim().lines()) {
            // A terminal would obey control characters.
            text += format!("  # {}", line.replace(char::is_control, " ")).trim_end();
            text.push('\n');
        }
        text.extend(self.labelled_facts().map(|(label, fact)| format!("  {label:<11} {fact}\n")));
        text
    }
}

/// Every item. The system named `focus` gets all its conflicts, and the others only those that no other implies.
pub fn entries<'m>(plan: &Plan<'m>, focus: Option<&str>) -> Vec<Entry<'m>> {
    let mut entries = items::entries(plan);
    entries.extend(systems::entries(plan, focus));
    for entry in entries.iter_mut().filter(|entry| entry.header.origin.is_some()) {
        entry.facts.insert(0, ("declared as", plan.model.qualified_name(entry.header)));
    }
    entries.sort_by_key(|entry| entry.kind);
    entries
}

/// Whether a user can mean the item by this name.
pub fn is_called(model: &Model, item: &Header, name: &str) -> bool {
    item.name.as_str() == name
        || item.declared_name().as_str() == name
        || model.qualified_name(item) == crate::packages::crate_name(name)
}

pub fn summary(model: &Model) -> String {
    let modules = joined(model.modules.values().map(|module| &module.name));
    let modules = if modules.is_empty() { modules } else { format!("; uses {modules}") };
    if model.world.is_module {
        let systems = counted(model.systems.len(), "system");
        return format!("{systems}, whose tables, layouts and loops depend on the game{modules}");
    }
    let counts = [
        counted(model.archetypes.values().filter(|archetype| !archetype.is_abstract).count(), "archetype"),
        counted(model.tables.len(), "table"),
        counted(model.systems.len(), "system"),
    ];
    format!("{}; {} per second{modules}", joined(counts), counted(model.world.tick_rate, "step"))
}

fn joined(members: impl IntoIterator<Item = impl Display>) -> String {
    members.into_iter().map(|member| member.to_string()).collect::<Vec<_>>().join(", ")
}

fn counted(count: impl Display, noun: &str) -> String {
    format!("{count} {noun}{}", if count.to_string() == "1" { "" } else { "s" })
}
