//! What is stored: tables, layouts and the other declared data.

use std::collections::BTreeMap;

use super::{Entry, Kind, counted, joined};
use crate::emit::print::type_text;
use crate::emit::splits::lane_name;
use crate::model::{
    Access, Archetype, Body, Cardinality, ComponentId, End, Header, MOST_LANES, Model, Name, OnDespawn,
    PartitionStorage, Relation, Removable, Replicated, TableId, TableSet, WatchKind, Watched, WhenTaken,
};
use crate::plan::{Borrowed, LogSubject, Plan, Why, state_words};

type Users<'m> = BTreeMap<(Borrowed, Access), Vec<&'m Name>>;

pub fn entries<'m>(plan: &Plan<'m>) -> Vec<Entry<'m>> {
    let (model, mut users) = (plan.model, Users::new());
    for system in model.systems.values() {
        system.borrows(model).into_iter().for_each(|used| users.entry(used).or_default().push(&system.header.name));
    }
    let used = |mut entry: Entry<'m>, item| {
        entry.list("written by", users.get(&(item, Access::Write)).into_iter().flatten());
        entry.list("read by", users.get(&(item, Access::Read)).into_iter().flatten());
        tracking(plan, item, &mut entry);
        entry
    };
    let mut entries: Vec<_> = model.archetypes.values().map(|it| archetype(plan, it)).collect();
    entries.extend(model.components.ids().map(|id| used(component(plan, id), Borrowed::Component(id))));
    entries.extend(model.relations.iter().map(|(id, it)| used(relation(model, it), Borrowed::Relation(id))));
    for (id, it) in model.resources.iter() {
        let mut entry = sized(model, Kind::Resource, &it.header, &it.data.body);
        entry.list("copied by", it.copy.iter().map(type_text));
        entry.list("constant", it.is_constant().then_some("given when the world is made, and never copied or saved"));
        entries.push(used(entry, Borrowed::Resource(id)));
    }
    for (id, it) in model.events.iter() {
        let mut entry = sized(model, Kind::Event, &it.header, &it.data.body);
        entry.list("input", it.input.then_some("sent from outside the simulation, and recorded"));
        entry.list("outgoing", it.outgoing.then_some("kept with its step until the main loop drains it"));
        entries.push(used(entry, Borrowed::Event(id)));
    }
    for (id, partition) in model.partitions.iter() {
        let mut entry = Entry::new(Kind::Partition, &partition.header);
        entry.list("states", partition.states.values().map(|state| &state.name));
        for (state, data) in partition.data.iter().filter(|(_, data)| !data.is_empty()) {
            let names = joined(data.iter().map(|&id| &model.components[id].header.name));
            let route =
                if state_words(model, data).is_some() { "" } else { "; e.move_to with these keeps a loop scalar" };
            entry.fact("data", format!("{}: {names}{route}", partition.states[state].name));
        }
        for need in &partition.needs {
            let (state, otherwise) = (&partition.states[need.state].name, &partition.states[need.otherwise].name);
            let (end, relation) = (need.end, &model.relations[need.relation].header.name);
            let label = if need.holds { "holds" } else { "needs" };
            entry.fact(
                label,
                format!("{state}: a pair as a {end} of {relation}, and without one it ends in {otherwise}"),
            );
        }
        let watchers = plan.tracking.watchers.get(&Watched::Partition(id)).into_iter().flatten();
        entry.list("watched by", watchers.map(|&(id, _)| &model.systems[id].header.name));
        entry.fact(
            "storage",
            match partition.storage {
                PartitionStorage::Tables => "a table for each state, so a change moves the row",
                PartitionStorage::Flag => "a byte in each row, so a change moves nothing",
            },
        );
        entries.push(entry);
    }
    for enumeration in model.enums.values() {
        let mut entry = Entry::new(Kind::Enum, &enumeration.header);
        entry.list("variants", enumeration.variants.iter().map(|variant| &variant.header.name));
        entries.push(entry);
    }
    for (id, named) in model.types.iter().filter(|(_, named)| !named.is_item) {
        let mut entry = Entry::new(Kind::Type, &named.header);
        entry.fact("size", size(model.bytes(&crate::model::Ty::Named(id))));
        entries.push(entry);
    }
    for (&item, how) in model.network.items.iter() {
        let to = match item {
            Replicated::Event(id) if model.events[id].input => "to the server, with its sender",
            _ if model.is_only_compared(item) => "compared when a client connects",
            _ if how.to_owner => "to the entity's owner",
            _ => "to clients",
        };
        let step = how.step.map(|step| format!("in steps of {step}"));
        let facts = [Some(to.to_owned()), step, how.is_predicted.then(|| "predicted".into())];
        let header = model.replicated_header(item);
        if let Some(entry) = entries.iter_mut().find(|entry| entry.header.name == header.name) {
            entry.list("replicated", facts.into_iter().flatten());
        }
    }
    entries
}

fn size(bytes: Option<usize>) -> String {
    bytes.map_or_else(|| "unknown, as it holds a type of yours".into(), |bytes| counted(bytes, "byte"))
}

fn sized<'m>(model: &Model, kind: Kind, header: &'m Header, body: &Body) -> Entry<'m> {
    let mut entry = Entry::new(kind, header);
    if !matches!(body, Body::Unit) {
        entry.fact("size", size(model.body_bytes(body)));
    }
    entry
}

fn archetype<'m>(plan: &Plan<'m>, archetype: &'m Archetype) -> Entry<'m> {
    let (model, mut entry) = (plan.model, Entry::new(Kind::Archetype, &archetype.header));
    entry.list("extends", archetype.ancestors.iter().map(|&id| &model.archetypes[id].header.name));
    if archetype.is_abstract {
        entry.fact("abstract", format!("stands for {}", tables(model, &archetype.tables)));
        return entry;
    }
    entry.list("tables", archetype.own_tables.iter().map(|&table| table_name(model, table)));
    let (tags, data): (Vec<_>, Vec<_>) =
        archetype.components.iter().partition(|&&id| matches!(model.components[id].data.body, Body::Unit));
    let mut sizes = Vec::new();
    for id in data {
        let (component, columns) = (&model.components[id], columns(plan, id));
        let layout = if columns.is_empty() { String::new() } else { format!(", split into {}", joined(columns)) };
        sizes.push(model.body_bytes(&component.data.body));
        entry.fact("columns", format!("{}: {}{layout}", component.header.name, size(sizes[sizes.len() - 1])));
    }
    for flag in archetype.partitions.iter().map(|&id| &model.partitions[id]) {
        if flag.storage == PartitionStorage::Flag {
            sizes.push(Some(1));
            entry.fact("columns", format!("{}: 1 byte of state", flag.header.name));
        }
    }
    let bound = if sizes.contains(&None) { "at least " } else { "" };
    let bytes = counted(sizes.iter().flatten().sum::<usize>(), "byte");
    entry.fact("row", format!("{bound}{bytes}, and 4 for the entity's index"));
    entry.list("tags", tags.iter().map(|&id| &model.components[id].header.name));
    entry.list("by state", archetype.of_states.keys().map(|&id| &model.components[id].header.name));
    entry.list("optional", archetype.optional.iter().map(|&id| &model.components[id].header.name));
    entry
}

/// None unless it is split.
fn columns(plan: &Plan, id: ComponentId) -> Vec<String> {
    plan.layouts[id].split.iter().flat_map(|shape| shape.lanes()).map(|(path, _)| lane_name("", &path)).collect()
}

fn component<'m>(plan: &Plan<'m>, id: ComponentId) -> Entry<'m> {
    let (model, component) = (plan.model, &plan.model.components[id]);
    let kind = if component.is_tag { Kind::Tag } else { Kind::Component };
    let mut entry = sized(model, kind, &component.header, &component.data.body);
    if !matches!(component.data.body, Body::Unit) {
        let columns = columns(plan, id);
        let layout = if columns.is_empty() { "whole".into() } else { format!("split into {}", joined(columns)) };
        let name = |system| &model.systems[system].header.name;
        let why = match plan.layouts[id].why {
            Why::NotPlain => "it is not plain data".into(),
            Why::OneLane => "it has no parts to split".into(),
            Why::Declared => "the schema says so".into(),
            Why::PinnedBy(system) => format!("the chunk system {} sees its column", name(system)),
            Why::TooManyFields => format!("it has more than {MOST_LANES} fields"),
            Why::VectorizedBy(system) => format!("the vector loop of {} uses it", name(system)),
            Why::NotVectorized => "no vector loop takes it from a table".into(),
        };
        entry.fact("layout", format!("{layout}, because {why}"));
        if let Some((_, ty)) = &plan.layouts[id].wants_scalar_math {
            entry.fact("layout", format!("its {ty} would split if glam had the scalar-math feature"));
        }
    }
    entry.list("timer", component.data.body.is_timer().then_some("holds the step at which it runs out"));
    entry.list("copied by", component.copy.iter().map(type_text));
    let (by_flag, optional) =
        (&component.optional_in & &component.by_state, &component.optional_in - &component.by_state);
    for (label, listing) in
        [("required in", &component.required_in), ("by a flag in", &by_flag), ("optional in", &optional)]
    {
        entry.list(label, (!listing.is_empty()).then(|| tables(model, listing)));
    }
    entry
}

fn tracking(plan: &Plan, item: Borrowed, entry: &mut Entry) {
    let (watched, removable) = match item {
        Borrowed::Component(id) => (Watched::Component(id), Removable::Component(id)),
        Borrowed::Relation(id) => (Watched::Relation(id), Removable::Relation(id)),
        Borrowed::Resource(id) => {
            let watchers = plan.model.systems.values().filter(|system| system.watched_resources.contains(&id));
            return entry.list("watched by", watchers.map(|system| &system.header.name));
        }
        _ => return,
    };
    let name = |&system: &_| &plan.model.systems[system].header.name;
    let watchers = plan.tracking.watchers.get(&watched).into_iter().flatten();
    let (due, watchers): (Vec<&_>, Vec<&_>) = watchers.partition(|(_, kind)| *kind == WatchKind::Due);
    let mut watchers = Vec::from_iter(watchers.into_iter().map(|(system, _)| name(system).to_string()));
    watchers.dedup();
    watchers.extend(plan.tracking.feed_watcher(watched).map(|_| "the feed of changes".into()));
    entry.list("watched by", watchers);
    entry.list("due in", due.into_iter().map(|(system, _)| name(system)));
    entry.list("removals to", plan.tracking.logs.get(&LogSubject::Removals(removable)).into_iter().flatten().map(name));
}

fn relation<'m>(model: &Model, relation: &'m Relation) -> Entry<'m> {
    let mut entry = sized(model, Kind::Relation, &relation.header, &relation.data.body);
    entry.list("source", end(model, &relation.source));
    entry.list("target", end(model, &relation.target));
    let traits =
        [Some(cardinality(relation)), relation.acyclic.then_some("acyclic"), relation.grouped.then_some("grouped")];
    entry.list("pairs", traits.into_iter().flatten().chain(relation.symmetric.then_some("symmetric")));
    entry.list("when taken", (relation.when_taken == WhenTaken::Refuse).then_some("the link is refused"));
    let outcome = |policy, other| match policy {
        OnDespawn::Release => "the pair is removed".into(),
        OnDespawn::Cascade => format!("so does the {other}"),
        OnDespawn::Keep => format!("the {other} stays as an orphan"),
    };
    if relation.symmetric {
        entry.fact("one dies", outcome(relation.on_target_despawn, "other"));
        return entry;
    }
    entry.fact("target dies", outcome(relation.on_target_despawn, "source"));
    entry.fact("source dies", outcome(relation.on_source_despawn, "target"));
    entry
}

pub fn cardinality(relation: &Relation) -> &'static str {
    match relation.cardinality {
        Cardinality::ManyToOne => "many-to-one",
        Cardinality::OneToOne => "one-to-one",
        Cardinality::ManyToMany => "many-to-many",
    }
}

pub fn end<'m>(model: &'m Model, end: &End) -> Vec<&'m str> {
    let names = end.archetypes.iter().map(|&id| model.archetypes[id].header.name.as_str());
    names.chain(end.archetypes.is_empty().then_some("any entity")).collect()
}

/// Such as `Fish[Eating]`.
fn table_name(model: &Model, id: TableId) -> String {
    let table = &model.tables[id];
    let states = joined(table.states.iter().map(|(&id, &state)| &model.partitions[id].states[state].name));
    let archetype = &model.archetypes[table.archetype].header.name;
    if states.is_empty() { archetype.to_string() } else { format!("{archetype}[{states}]") }
}

/// An archetype's name stands for all its tables.
pub fn tables(model: &Model, tables: &TableSet) -> String {
    let name = |&table: &TableId| match &model.archetypes[model.tables[table].archetype] {
        archetype if archetype.own_tables.is_subset(tables) => archetype.header.name.to_string(),
        _ => table_name(model, table),
    };
    let mut names: Vec<_> = tables.iter().map(name).collect();
    names.dedup();
    if names.is_empty() { "nothing".into() } else { joined(names) }
}
