//! Components, resources, events, partitions and relations.

use super::Resolver;
use super::declarations::Symbol;
use super::names::{self, Item};
use super::systems::Draft;
use super::types::is_unknown;
use crate::collections::Map;
use crate::limits;
use crate::model::{
    Access, Body, Cardinality, Component, ComponentId, End, Event, LayoutChoice, OnDespawn, Partition,
    PartitionStorage, Persistence, Relation, Resource, TableSet, Ty, WhenTaken,
};
use crate::parse::key::{Flag, Key, Words};
use crate::parse::keys;

const PLAIN: &str = "plain data has no `String`, no `Vec`, and no type of yours unless `[types]` lists its fields";

impl Resolver<'_> {
    pub(super) fn components(&mut self) {
        for (id, item) in self.declared.components.iter() {
            let is_tag = matches!(self.declared.symbol(item.word), Some(Symbol::Tag(_)));
            let data = self.item_data(if is_tag { Symbol::Tag(id) } else { Symbol::Component(id) });
            if !data.body.types().any(|ty| self.model.any_within(ty, &is_unknown)) {
                self.check_storage_keys(item, &data.body);
            }
            if self.model.world.features.prefabs {
                self.refuse_reference(item, &data.body, "no prefab can give");
            } else {
                self.refuse_saved_reference(item, &data.body);
            }
            let component = Component {
                header: item.header.clone(),
                copy: self.copy_function(item, &data.body),
                data,
                is_tag,
                layout: item.table.choice(keys::component::LAYOUT).unwrap_or(LayoutChoice::Auto),
                interpolate: item.table.enabled(keys::component::INTERPOLATE).is_some(),
                is_fed: self.is_fed(item),
                persistence: self.persistence(item),
                required_in: TableSet::new(),
                optional_in: TableSet::new(),
                by_state: TableSet::new(),
            };
            self.model.components.push(component);
        }
    }

    fn is_fed(&mut self, item: &Item) -> bool {
        let has_feature = self.model.world.features.feed;
        if let Some(key) =
            item.table.key(keys::component::FEED).filter(|key| !has_feature && !self.is_in_module(key.span))
        {
            self.error(key.span, "`feed` needs the \"feed\" feature").help("add it to `features` under `[world]`");
        }
        has_feature && item.table.flag(keys::component::FEED) != Some(false)
    }

    fn check_storage_keys(&mut self, item: &Item, body: &Body) {
        let (name, is_plain) = (item.word, self.model.is_plain(body));
        let is_split = item.table.choice(keys::component::LAYOUT) == Some(LayoutChoice::Split);
        if let Some(layout) = item.table.word(keys::component::LAYOUT).filter(|_| is_split && !is_plain) {
            self.error(layout.span, format!("`{name}` cannot be split, as it is not plain data")).help(PLAIN);
        }
        let Some(span) = item.table.enabled(keys::component::INTERPOLATE) else { return };
        if !is_plain {
            self.error(span, format!("`{name}` cannot be interpolated, as it is not plain data")).help(PLAIN);
        } else if !body.types().any(|ty| self.model.any_within(ty, &Ty::is_float)) {
            self.error(span, format!("`{name}` has no float to interpolate"));
        }
    }

    fn persistence(&mut self, item: &Item) -> Persistence {
        self.refuse_together(item, keys::TRANSIENT, keys::DERIVED);
        match (item.table.enabled(keys::TRANSIENT), item.table.enabled(keys::DERIVED)) {
            (Some(_), _) => Persistence::Transient,
            (_, Some(_)) => Persistence::Derived,
            _ if item.table.enabled(keys::resource::CONSTANT).is_some() => Persistence::Constant,
            _ => Persistence::Saved,
        }
    }

    fn refuse_together(&mut self, item: &Item, first: Key<Flag>, second: Key<Flag>) {
        if let (Some(first_span), Some(span)) = (item.table.enabled(first), item.table.enabled(second)) {
            self.error(span, format!("`{}` cannot be both `{first}` and `{second}`", item.word))
                .related(first_span, format!("it is `{first}` here"));
        }
    }

    /// What a save or snapshot leaves out has to come from somewhere when that is read back.
    pub(super) fn require_default_if_unsaved(&mut self, item: &Item, has_default: bool) {
        let features = self.model.world.features;
        if (features.save || features.snapshot)
            && !has_default
            && let Some(span) = item.table.enabled(keys::TRANSIENT).or(item.table.enabled(keys::DERIVED))
        {
            self.error(span, format!("`{}` is left out of saves and snapshots, so it needs a default", item.word))
                .help("a handle has no default, but an `Option` of one has");
        }
    }

    fn refuse_saved_reference(&mut self, item: &Item, body: &Body) {
        let is_unsaved = item.table.enabled(keys::TRANSIENT).or(item.table.enabled(keys::DERIVED)).is_some();
        if self.model.world.features.save && !is_unsaved && item.table.enabled(keys::resource::CONSTANT).is_none() {
            self.refuse_reference(item, body, "no save can load");
        }
    }

    fn refuse_reference(&mut self, item: &Item, body: &Body, obstacle: &str) {
        if body.types().any(|ty| self.model.any_within(ty, &Ty::is_reference)) {
            self.error(item.word.span, format!("`{}` holds a reference, which {obstacle}", item.word))
                .help("use a type that owns its data, such as `String` or `std::borrow::Cow<'static, str>`");
        }
    }

    pub(super) fn resources(&mut self) {
        for (id, item) in self.declared.resources.iter() {
            let data = self.item_data(Symbol::Resource(id));
            self.require_default_if_unsaved(item, self.body_has_default(&data.body));
            self.refuse_saved_reference(item, &data.body);
            self.refuse_together(item, keys::resource::INPUT, keys::DERIVED);
            for key in [keys::resource::INPUT, keys::TRANSIENT, keys::DERIVED] {
                self.refuse_together(item, keys::resource::CONSTANT, key);
            }
            let (input, persistence) = (item.table.enabled(keys::resource::INPUT).is_some(), self.persistence(item));
            let copy = self.copy_of_resource(item, &data.body, persistence);
            self.model.resources.push(Resource { header: item.header.clone(), data, copy, input, persistence });
        }
    }

    pub(super) fn refuse_writes_to_constants(&mut self, draft: &Draft) {
        for used in draft.uses.iter().filter(|used| used.access == Access::Write) {
            if let Symbol::Resource(id) = used.symbol
                && let Some(key) = self.declared.resources[id].table.enabled(keys::resource::CONSTANT)
            {
                self.error(used.word.span, format!("`{}` cannot write `{}`, which is constant", draft.word, used.word))
                    .related(key, "it is `constant` here")
                    .help("list it under `read`, and give its value to `World::new`");
            }
        }
    }

    pub(super) fn events(&mut self) {
        for item in self.declared.events.values() {
            let data = self.data(item, "event", 0);
            self.refuse_saved_reference(item, &data.body);
            self.refuse_together(item, keys::event::INPUT, keys::event::OUTGOING);
            let [input, outgoing] =
                [keys::event::INPUT, keys::event::OUTGOING].map(|key| item.table.enabled(key).is_some());
            self.model.events.push(Event { header: item.header.clone(), data, input, outgoing });
        }
    }

    pub(super) fn partitions(&mut self) {
        for item in self.declared.partitions.values() {
            let nodes = item.table.members(keys::partition::STATES);
            if !(1..=limits::STATES).contains(&nodes.len()) {
                self.error(item.word.span, format!("a partition must have from 1 to {} states", limits::STATES));
            }
            let states = names::listed(nodes.iter().take(limits::STATES), self.diagnostics);
            let storage = item.table.choice(keys::partition::STORAGE).unwrap_or(PartitionStorage::Tables);
            let data =
                states.iter().enumerate().map(|(position, state)| self.state_data(state, position == 0)).collect();
            let states = states.into_iter().map(|state| state.header).collect();
            self.model.partitions.push(Partition {
                header: item.header.clone(),
                states,
                data,
                storage,
                needs: Vec::new(),
            });
        }
    }

    fn state_data(&mut self, state: &Item, is_first: bool) -> Vec<ComponentId> {
        let mut components = Vec::new();
        for word in state.table.words(keys::state::COMPONENTS) {
            let Some(id) = self.find(word, "a component or tag", Symbol::component_or_tag) else { continue };
            if is_first && !self.body_has_default(&self.model.components[id].data.body) {
                self.error(word.span, format!("entities start in `{}`, so `{word}` needs a default", state.word))
                    .help("put a state without such data first; a handle has no default, but an `Option` of one has");
            }
            components.extend(Some(id).filter(|id| !components.contains(id)));
        }
        components
    }

    pub(super) fn relations(&mut self) {
        let mut grouped_by = Map::new();
        for item in self.declared.relations.values() {
            let relation = self.relation(item);
            self.refuse_saved_reference(item, &relation.data.body);
            if let Some(span) = item.table.enabled(keys::relation::GROUPED).filter(|_| relation.grouped) {
                let sources = &relation.source.tables;
                if relation.cardinality == Cardinality::ManyToMany {
                    self.error(span, "a many-to-many relation cannot be `grouped`")
                        .help("a source can only be stored with one target");
                } else if let Some((table, &other)) = sources.iter().find_map(|table| grouped_by.get_key_value(table)) {
                    let archetype = self.archetype_of(*table);
                    self.error(span, format!("`{archetype}` is the source of two grouped relations"))
                        .related(other, "the other one")
                        .help("rows can only be ordered one way");
                } else {
                    grouped_by.extend(sources.iter().map(|&table| (table, span)));
                }
            }
            self.model.relations.push(relation);
        }
    }

    fn relation(&mut self, item: &Item) -> Relation {
        let table = item.table;
        let symmetric = table.enabled(keys::relation::SYMMETRIC);
        let usual = if symmetric.is_some() { Cardinality::ManyToMany } else { Cardinality::ManyToOne };
        let cardinality = table.choice(keys::relation::CARDINALITY).unwrap_or(usual);
        let many = table.word(keys::relation::CARDINALITY).map(|word| word.span).or(symmetric);
        let many = many.filter(|_| cardinality == Cardinality::ManyToMany);
        let policy = |key| table.choice(key).unwrap_or(OnDespawn::Release);
        if let (Some(keep), Some(many)) = (table.word(keys::relation::ON_TARGET_DESPAWN), many)
            && policy(keys::relation::ON_TARGET_DESPAWN) == OnDespawn::Keep
        {
            self.error(keep.span, "a many-to-many relation cannot \"keep\" a pair whose target is gone")
                .related(many, "it is many-to-many here")
                .help("use \"release\", and read the lost pairs with `removed`");
        }
        if let (Some(word), Some(many)) = (table.word(keys::relation::WHEN_TAKEN), many) {
            self.error(word.span, "a many-to-many relation cannot have `when_taken`")
                .related(many, "it is many-to-many here")
                .help("an end that takes any number of pairs is never taken; set `cardinality`");
        }
        let mut relation = Relation {
            header: item.header.clone(),
            data: self.data(item, "relation", 0),
            source: self.end(item, keys::relation::SOURCE),
            target: self.end(item, keys::relation::TARGET),
            cardinality,
            when_taken: table.choice(keys::relation::WHEN_TAKEN).unwrap_or(WhenTaken::Replace),
            symmetric: symmetric.is_some(),
            on_target_despawn: policy(keys::relation::ON_TARGET_DESPAWN),
            on_source_despawn: policy(keys::relation::ON_SOURCE_DESPAWN),
            acyclic: table.enabled(keys::relation::ACYCLIC).is_some(),
            grouped: table.enabled(keys::relation::GROUPED).is_some(),
            persistence: self.persistence(item),
        };
        if let Some(span) = symmetric {
            self.make_symmetric(&mut relation, table, span);
        }
        relation
    }

    fn end(&mut self, item: &Item, key: Key<Words>) -> End {
        let table = item.table;
        if let Some(node) = table.get(key).filter(|_| table.words(key).next().is_none()) {
            self.error(node.span, format!("`{key}` lists no archetype")).help("leave it out to allow any entity");
        }
        let archetypes: Vec<_> =
            table.words(key).filter_map(|word| self.find(word, "an archetype", Symbol::archetype)).collect();
        let tables = self.select_tables(item.word.span, |model, table| {
            archetypes.is_empty() || archetypes.iter().any(|&id| model.archetypes[id].tables.contains(&table))
        });
        End { archetypes, tables }
    }
}
