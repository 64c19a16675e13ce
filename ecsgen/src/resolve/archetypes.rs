//! Archetypes: inheritance, and the tables that they give rise to.

use super::Resolver;
use super::declarations::{Symbol, other_member};
use super::names::Item;
use super::order::{self, Edge};
use crate::collections::{Map, Set};
use crate::limits;
use crate::model::{
    Archetype, ArchetypeId, ComponentId, Defaulted, Idx, List, PartitionStorage, Table, TableId, TableSet,
};
use crate::parse::{Word, keys};
use crate::source::Span;

/// What descendants need to know of an archetype beyond the model.
#[derive(Default)]
struct Lineage {
    depth: usize,
    /// For each default, the archetype that wrote it and the place.
    default_origins: Map<ComponentId, (ArchetypeId, Span)>,
}

impl<'a> Resolver<'a> {
    /// Gives up if there can be no sound list of tables, which all that follows relies on.
    pub(super) fn archetypes(&mut self) -> Option<()> {
        let declared = &self.declared.archetypes;
        self.model.archetypes = declared.values().map(blank).collect();
        let parents: Vec<Vec<Edge>> = declared.values().map(|item| self.parents(item)).collect();
        let order = order::sort(&parents)
            .inspect_err(|cycle| {
                self.report_cycle("`extends`", "extends", cycle, |index| declared[Idx::new(index)].word)
            })
            .ok()?;

        let mut lineages: List<ArchetypeId, Lineage> = declared.ids().map(|_| Lineage::default()).collect();
        let (mut tables, mut members) = (0, 0);
        for id in order.into_iter().map(ArchetypeId::new) {
            let item = &declared[id];
            let parents: Vec<ArchetypeId> = parents[id.index()].iter().map(|edge| Idx::new(edge.earlier)).collect();
            lineages[id].depth = parents.iter().map(|&parent| lineages[parent].depth + 1).max().unwrap_or(0);
            if lineages[id].depth > limits::EXTENDS_DEPTH {
                self.error(item.word.span, format!("`extends` may chain {} deep", limits::EXTENDS_DEPTH));
                return None;
            }
            let mut archetype = self.inherit(item, &parents);
            self.add_own_members(item, &mut archetype);
            self.add_state_data(item, &mut archetype);
            lineages[id].default_origins = self.defaults(id, &parents, &lineages, &mut archetype);

            let count = self.count_tables(item, &archetype)?;
            tables += count;
            let components = archetype.components.len() + archetype.of_states.len() + archetype.optional.len();
            members += count.max(1) * (components + archetype.partitions.len());
            if tables > limits::TABLES {
                self.error(item.word.span, format!("a world may have {} tables", limits::TABLES)).help(FEWER_TABLES);
                return None;
            } else if members > limits::TABLE_MEMBERS {
                let message = format!("a world's tables may have {} components in all", limits::TABLE_MEMBERS);
                self.error(item.word.span, message).help(FEWER_TABLES);
                return None;
            }
            self.model.archetypes[id] = archetype;
        }
        for id in declared.ids() {
            self.add_tables(id);
        }
        for (id, item) in self.declared.components.iter() {
            let component = &self.model.components[id];
            if !(component.required_in.is_empty() && component.by_state.is_empty()) {
                self.require_default_if_unsaved(item, self.body_has_default(&component.data.body));
            }
        }
        Some(())
    }

    pub(super) fn archetype_of(&self, table: TableId) -> Word<'a> {
        self.declared.archetypes[self.model.tables[table].archetype].word
    }

    fn parents(&mut self, item: &Item) -> Vec<Edge> {
        let edge =
            |word| Some(Edge { earlier: self.find(word, "an archetype", Symbol::archetype)?.index(), span: word.span });
        item.table.words(keys::archetype::EXTENDS).filter_map(edge).collect()
    }

    fn inherit(&self, item: &Item, parents: &[ArchetypeId]) -> Archetype {
        let mut archetype = blank(item);
        let mut required = Set::new();
        for &id in parents {
            let parent = &self.model.archetypes[id];
            archetype.ancestors.extend(parent.ancestors.iter().chain([&id]));
            archetype.components.extend(parent.components.iter().filter(|&&component| required.insert(component)));
            archetype.optional.extend(&parent.optional);
            archetype.partitions.extend(&parent.partitions);
        }
        archetype
    }

    fn add_own_members(&mut self, item: &Item, archetype: &mut Archetype) {
        let table = item.table;
        let mut required: Set<ComponentId> = archetype.components.iter().copied().collect();
        for word in table.words(keys::archetype::COMPONENTS) {
            let id = self.find_or_advise(word, "a component", Symbol::component_or_tag, other_member);
            archetype.components.extend(id.filter(|&id| required.insert(id)));
        }
        for word in table.words(keys::archetype::TAGS) {
            let id = self.find(word, "a tag", |symbol| if let Symbol::Tag(id) = symbol { Some(id) } else { None });
            archetype.components.extend(id.filter(|&id| required.insert(id)));
        }
        for word in table.words(keys::archetype::PARTITIONS) {
            let partition = |symbol| if let Symbol::Partition(id) = symbol { Some(id) } else { None };
            archetype.partitions.extend(self.find(word, "a partition", partition));
        }
        for word in table.words(keys::archetype::OPTIONAL) {
            if word.text == "*" {
                let of_states = self.model.partitions.values().flat_map(|partition| partition.data.values().flatten());
                let of_states: Set<_> = of_states.collect();
                archetype.optional.extend(self.model.components.ids().filter(|id| !of_states.contains(id)));
            } else if let Some(id) = self.find(word, "a component or tag", Symbol::component_or_tag) {
                if required.contains(&id) {
                    self.error(word.span, format!("`{word}` cannot be optional, as `{}` requires it", item.word));
                }
                archetype.optional.insert(id);
            }
        }
        archetype.optional.retain(|id| !required.contains(id));
        if archetype.is_abstract {
            self.refuse_keys(
                table,
                &[keys::archetype::CAPACITY.rule],
                "an abstract archetype",
                "set it on those that extend this one",
            );
        }
    }

    fn add_state_data(&mut self, item: &Item, archetype: &mut Archetype) {
        for &partition in &archetype.partitions {
            for id in Set::from_iter(self.model.partitions[partition].data.values().flatten().copied()) {
                let rival = match archetype.of_states.insert(id, partition) {
                    Some(other) => format!("in a state of `{}`", self.declared.partitions[other].word),
                    None if archetype.components.contains(&id) => "in every state".to_owned(),
                    None if archetype.optional.contains(&id) => "as optional".to_owned(),
                    None => continue,
                };
                let (name, owner) = (self.declared.components[id].word, self.declared.partitions[partition].word);
                self.error(
                    item.word.span,
                    format!("`{}` has `{name}` in a state of `{owner}`, and also {rival}", item.word),
                )
                .related(owner.span, "its states are here")
                .help("an entity has a state's component exactly while it is in such a state; list it in one place");
            }
        }
    }

    /// An archetype's own default wins, and then that of the most derived ancestor.
    fn defaults(
        &mut self,
        id: ArchetypeId,
        parents: &[ArchetypeId],
        lineages: &List<ArchetypeId, Lineage>,
        archetype: &mut Archetype,
    ) -> Map<ComponentId, (ArchetypeId, Span)> {
        let item = &self.declared.archetypes[id];
        let mut origins = Map::new();
        for entry in item.table.entries(keys::archetype::DEFAULTS) {
            let word = entry.key();
            let Some(component) = self.find(word, "a component", Symbol::component_or_tag) else { continue };
            if !(archetype.components.contains(&component) || archetype.of_states.contains_key(&component)) {
                let required = archetype.components.iter().map(|&id| &self.model.components[id].header);
                let namesake =
                    required.filter(|it| it.declared_name().as_str() == word.text).find_map(|it| it.module());
                let help = namesake.map(|id| format!("it requires `{}::{word}`", self.model.modules[id].name));
                self.error(word.span, format!("`{}` has a default for `{word}`, but does not require it", item.word))
                    .help_if_any(help);
            }
            let value = self.component_value(word, &entry.node, component);
            let owners = [&item.header.name, &self.declared.components[component].header.name];
            archetype.defaults.insert(component, self.share(value, Defaulted::Component(component), &owners));
            origins.insert(component, (id, word.span));
        }
        let mut inherited = Map::<ComponentId, Map<ArchetypeId, Span>>::new();
        for (component, &(origin, span)) in parents.iter().flat_map(|&parent| &lineages[parent].default_origins) {
            if !origins.contains_key(component) {
                inherited.get_or_default(*component).insert(origin, span);
            }
        }
        for (component, candidates) in inherited {
            let archetypes = &self.model.archetypes;
            let is_overridden = |origin| candidates.keys().any(|&other| archetypes[other].ancestors.contains(origin));
            let mut winners = candidates.iter().filter(|(origin, _)| !is_overridden(*origin));
            let Some((&origin, &span)) = winners.next() else { continue };
            archetype.defaults.insert(component, archetypes[origin].defaults[&component].clone());
            origins.insert(component, (origin, span));
            if let Some((_, &rival)) = winners.next() {
                let name = self.declared.components[component].word;
                self.error(item.word.span, format!("`{}` inherits two defaults for `{name}`", item.word))
                    .related(span, "inherited from here")
                    .related(rival, "inherited from here")
                    .help("choose in its own `defaults`");
            }
        }
        origins
    }

    fn count_tables(&mut self, item: &Item, archetype: &Archetype) -> Option<usize> {
        let partitions = archetype.partitions.iter().map(|&id| &self.model.partitions[id]);
        let stored = partitions.filter(|partition| partition.storage == PartitionStorage::Tables);
        // An empty partition has been reported, and must not hide the size of the others.
        let count = stored.map(|partition| partition.states.len().max(1)).fold(1, usize::saturating_mul);
        if archetype.is_abstract {
            return Some(0);
        } else if count > limits::TABLES_PER_ARCHETYPE {
            let message =
                format!("the states of `{}` make more than {} tables", item.word, limits::TABLES_PER_ARCHETYPE);
            self.error(item.word.span, message).help(FEWER_TABLES);
            return None;
        }
        Some(count)
    }

    fn add_tables(&mut self, id: ArchetypeId) {
        let model = &mut self.model;
        let archetype = &model.archetypes[id];
        if archetype.is_abstract {
            return;
        }
        let mut combinations = vec![Map::new()];
        for &partition in &archetype.partitions {
            if model.partitions[partition].storage == PartitionStorage::Tables {
                let states = model.partitions[partition].states.ids();
                let with_each_state = |earlier: Map<_, _>| {
                    states.clone().map(move |state| earlier.clone().into_iter().chain([(partition, state)]).collect())
                };
                combinations = combinations.into_iter().flat_map(with_each_state).collect();
            }
        }
        let tables: TableSet =
            combinations.into_iter().map(|states| model.tables.push(Table { archetype: id, states })).collect();
        for &component in &archetype.components {
            model.components[component].required_in.extend(&tables);
        }
        for &component in &archetype.optional {
            model.components[component].optional_in.extend(&tables);
        }
        for (&id, &partition) in &archetype.of_states {
            let component = &mut model.components[id];
            component.by_state.extend(&tables);
            for &table in &tables {
                match model.tables[table].states.get(&partition) {
                    None => component.optional_in.extend([table]),
                    Some(&state) if model.partitions[partition].data[state].contains(&id) => {
                        component.required_in.extend([table])
                    }
                    Some(_) => {}
                }
            }
        }
        for owner in archetype.ancestors.clone().into_iter().chain([id]) {
            model.archetypes[owner].tables.extend(&tables);
        }
        model.archetypes[id].own_tables = tables;
    }
}

const FEWER_TABLES: &str = "a partition with `storage = \"flag\"` makes no tables";

fn blank(item: &Item) -> Archetype {
    Archetype {
        header: item.header.clone(),
        is_abstract: item.table.enabled(keys::archetype::ABSTRACT).is_some(),
        ancestors: Set::new(),
        components: Vec::new(),
        optional: Set::new(),
        partitions: Set::new(),
        of_states: Map::new(),
        defaults: Map::new(),
        capacity: item.table.count(keys::archetype::CAPACITY).map_or(0, |rows| rows as usize),
        own_tables: TableSet::new(),
        tables: TableSet::new(),
    }
}
