//! The shared namespace: every item gets its index before any is resolved, so order never matters.

use super::Resolver;
use super::names::{self, Formers, Item};
use super::scopes::{Namespace, Scopes};
use crate::collections::{Map, sort_by, sort_by_key};
use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::model::{
    ArchetypeId, ComponentId, EnumId, EventId, List, ModuleId, Name, PartitionId, QueryId, RelationId, ResourceId,
    TypeId,
};
use crate::parse::key::{Entries, Key};
use crate::parse::keys::section;
use crate::parse::{Entry, Schema, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    Enum(EnumId),
    Type(TypeId),
    Component(ComponentId),
    Tag(ComponentId),
    Resource(ResourceId),
    Event(EventId),
    Partition(PartitionId),
    Archetype(ArchetypeId),
    Relation(RelationId),
    Query(QueryId),
}

impl Symbol {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Enum(_) => "an enum",
            Self::Type(_) => "a type",
            Self::Component(_) => "a component",
            Self::Tag(_) => "a tag",
            Self::Resource(_) => "a resource",
            Self::Event(_) => "an event",
            Self::Partition(_) => "a partition",
            Self::Archetype(_) => "an archetype",
            Self::Relation(_) => "a relation",
            Self::Query(_) => "a query",
        }
    }

    pub fn archetype(self) -> Option<ArchetypeId> {
        if let Self::Archetype(id) = self { Some(id) } else { None }
    }

    pub fn relation(self) -> Option<RelationId> {
        if let Self::Relation(id) = self { Some(id) } else { None }
    }

    pub fn component_or_tag(self) -> Option<ComponentId> {
        if let Self::Component(id) | Self::Tag(id) = self { Some(id) } else { None }
    }
}

pub struct Declarations<'a> {
    pub symbols: Namespace<'a, Symbol>,
    /// What each module's own code calls the items that have another name here.
    renamed: Map<ModuleId, Map<Name, Name>>,
    pub enums: List<EnumId, Item<'a>>,
    pub types: List<TypeId, Item<'a>>,
    /// With the tags.
    pub components: List<ComponentId, Item<'a>>,
    pub resources: List<ResourceId, Item<'a>>,
    pub events: List<EventId, Item<'a>>,
    pub partitions: List<PartitionId, Item<'a>>,
    pub archetypes: List<ArchetypeId, Item<'a>>,
    pub relations: List<RelationId, Item<'a>>,
    pub queries: List<QueryId, Item<'a>>,
}

/// Gives an item its index among those of its kind.
type Add = for<'a> fn(&mut Declarations<'a>, Item<'a>) -> Symbol;

const SECTIONS: [(Key<Entries>, Add); 10] = [
    (section::ENUMS, |all, item| Symbol::Enum(all.enums.push(item))),
    (section::TYPES, |all, item| Symbol::Type(all.types.push(item))),
    (section::COMPONENTS, |all, item| Symbol::Component(all.components.push(item))),
    (section::TAGS, |all, item| Symbol::Tag(all.components.push(item))),
    (section::RESOURCES, |all, item| Symbol::Resource(all.resources.push(item))),
    (section::EVENTS, |all, item| Symbol::Event(all.events.push(item))),
    (section::PARTITIONS, |all, item| Symbol::Partition(all.partitions.push(item))),
    (section::ARCHETYPES, |all, item| Symbol::Archetype(all.archetypes.push(item))),
    (section::RELATIONS, |all, item| Symbol::Relation(all.relations.push(item))),
    (section::QUERIES, |all, item| Symbol::Query(all.queries.push(item))),
];

impl<'a> Declarations<'a> {
    /// Gives up where a name has two meanings, since any use of it could then be reported wrongly.
    pub fn gather(
        schema: &'a Schema,
        scopes: &'a Scopes<'a>,
        world: &Name,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        check_counts(schema, diagnostics)?;
        let mut entries: Vec<(Add, &Entry)> =
            SECTIONS.iter().flat_map(|&(key, add)| schema.named(key).map(move |entry| (add, entry))).collect();
        sort_by_key(&mut entries, |(_, entry)| entry.key().span);
        let mut items = scopes.declare(entries.iter().map(|(_, entry)| (entry.key(), entry.node.table())), diagnostics);
        scopes.rename(&mut items, &[world]);
        let renamed = schema.modules().map(|(id, _)| {
            let names = items.iter().zip(scopes.names_in(Some(id), &items, &[&names::built_in("World")]));
            let names = names.filter_map(|(item, name)| Some((item.header.name.clone(), name?)));
            (id, names.filter(|(here, there)| here != there).collect())
        });
        let mut declared = Self::empty(Namespace::new(scopes), renamed.collect());

        let mut items = Vec::from_iter(entries.into_iter().map(|(add, _)| add).zip(items));
        sort_by(&mut items, |(_, a), (_, b)| a.header.name.cmp(&b.header.name));
        let mut unambiguous = true;
        for (add, item) in items {
            let (word, name) = (item.word, item.header.name.clone());
            let symbol = add(&mut declared, item);
            unambiguous &= declared.symbols.insert(word, symbol);
            if let Some(reason) = why_reserved(&name, symbol, world) {
                diagnostics.error(word.span, format!("the name `{word}` is reserved")).help(reason);
            }
        }
        let kinds = [
            declared.enums.as_mut_slice(),
            declared.types.as_mut_slice(),
            declared.events.as_mut_slice(),
            declared.partitions.as_mut_slice(),
            declared.archetypes.as_mut_slice(),
            declared.relations.as_mut_slice(),
        ];
        kinds.into_iter().for_each(|items| names::settle_former_names(items, Formers::Names, diagnostics));
        for items in [declared.components.as_mut_slice(), declared.resources.as_mut_slice()] {
            names::settle_former_names(items, Formers::NamesAndPlaces, diagnostics);
        }
        unambiguous.then_some(declared)
    }

    fn empty(symbols: Namespace<'a, Symbol>, renamed: Map<ModuleId, Map<Name, Name>>) -> Self {
        let (enums, types, components, resources, events, partitions, archetypes, relations, queries) =
            Default::default();
        Self {
            symbols,
            renamed,
            enums,
            types,
            components,
            resources,
            events,
            partitions,
            archetypes,
            relations,
            queries,
        }
    }

    pub fn symbol(&self, word: Word) -> Option<Symbol> {
        self.symbols.get(word).map(|(symbol, _)| symbol)
    }

    pub fn is_type(&self, word: Word) -> bool {
        matches!(self.symbol(word), Some(Symbol::Enum(_) | Symbol::Type(_)))
    }

    pub fn names_in(&self, module: ModuleId) -> Map<Name, Name> {
        self.renamed[&module].clone()
    }
}

fn check_counts(schema: &Schema, diagnostics: &mut Diagnostics) -> Option<()> {
    let named =
        SECTIONS.map(|(key, _)| (key.rule.name, schema.named(key).nth(limits::ITEMS).map(|item| item.key().span)));
    let listed = [section::STAGES, section::SYSTEMS];
    let listed = listed.map(|key| (key.rule.name, schema.listed(key).nth(limits::ITEMS).map(|node| node.span)));
    let excess = named.into_iter().chain(listed).find_map(|(section, span)| Some((section, span?)));
    let Some((section, span)) = excess else { return Some(()) };
    diagnostics.error(span, format!("a schema may have {} {section}", limits::ITEMS));
    None
}

fn why_reserved(name: &Name, symbol: Symbol, world: &Name) -> Option<String> {
    let is_in_context =
        matches!(symbol, Symbol::Resource(_) | Symbol::Event(_) | Symbol::Relation(_) | Symbol::Query(_));
    let snake = name.snake_text();
    if names::is_built_in(name) {
        Some("it is the name of a built-in type".to_owned())
    } else if name.camel() == world.camel() {
        Some("it is the name of the world, which `name` under `[world]` can change".to_owned())
    } else if is_in_context && names::CONTEXT_FIELDS.contains(&snake.as_str()) {
        Some(format!("{} becomes a field of a system's context, and `cx.{snake}` is built in", symbol.noun()))
    } else {
        None
    }
}

/// How to say under `read` or `write` what Rust or another ECS would write as `written`.
pub(super) fn other_term(written: &str) -> Option<String> {
    if let Some(inner) = within_option(written) {
        return Some(format!("write `{inner}?` for a component that an entity may lack"));
    }
    match written {
        "Time" => Some("every system has `cx.time`, without listing it".to_owned()),
        "Commands" => Some("every system has `cx.commands`, without listing it".to_owned()),
        "Entity" => Some("every row has `e.entity()`, without listing it".to_owned()),
        _ => None,
    }
}

/// How to say what another ECS would write as `written`, among an archetype's `components`.
pub(super) fn other_member(written: &str) -> Option<String> {
    let inner = within_option(written).or(written.strip_suffix('?'))?;
    Some(format!("list `{inner}` under `optional`, if an entity may lack it"))
}

fn within_option(written: &str) -> Option<&str> {
    written.strip_prefix("Option<")?.strip_suffix('>')
}

impl Resolver<'_> {
    /// Finds the item that `word` names, if it is of a kind that `pick` takes. `expected` describes those kinds.
    pub(super) fn find<T>(&mut self, word: Word, expected: &str, pick: impl Fn(Symbol) -> Option<T>) -> Option<T> {
        self.find_or_advise(word, expected, pick, |_| None)
    }

    /// Finds the item that `word` names, where `advice` may know what an unknown name was meant to say.
    pub(super) fn find_or_advise<T>(
        &mut self,
        word: Word,
        expected: &str,
        pick: impl Fn(Symbol) -> Option<T>,
        advice: fn(&str) -> Option<String>,
    ) -> Option<T> {
        let declared = self.declared;
        let Some((symbol, declaration)) = declared.symbols.get(word) else {
            if !declared.symbols.report_if_ambiguous(word, self.diagnostics) {
                self.error(word.span, format!("cannot find {expected} named `{word}`"))
                    .help_if_any(advice(word.text))
                    .suggest(word.text, declared.symbols.names_near(word, |symbol| pick(symbol).is_some()));
            }
            return None;
        };
        pick(symbol).or_else(|| {
            self.error(word.span, format!("expected {expected}, but `{word}` is {}", symbol.noun()))
                .related(declaration, "declared here");
            None
        })
    }
}
