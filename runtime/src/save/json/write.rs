//! From a document to JSON.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use super::{FORMAT, MARKED, marks};
use crate::Entity;
use crate::codec::{Fault, Input, Value, decode_tree_for_text};
use crate::save::document::{Document, Owner, Pairs, StageRecord, SystemRecord, Values};
use crate::save::{LATCHES, READINGS, SaveError, VERSION};

/// The document must be one that was captured from a world. `of_flags` names the data of flag states, whose order in
/// memory decides where the tables that a game sees are cut.
pub(in crate::save) fn write(document: &Document, of_flags: &[&str]) -> Result<String, SaveError> {
    let handle = |index: &u32| handle(*index, document.generations[*index as usize]);
    let mut is_listed = vec![false; document.generations.len()];
    let listed = document.archetypes.iter().flat_map(|population| &population.entities).chain(&document.free);
    listed.for_each(|&index| is_listed[index as usize] = true);
    let retired = (0..).zip(is_listed).filter(|(_, is_listed)| !is_listed).map(|(index, _)| handle(&index));

    let stages = document.stages.as_deref().unwrap_or_default();
    let owners = document.owners.as_deref().unwrap_or_default();
    // A reader of an earlier version passes over those two keys, which does no harm while they are empty.
    let version = &Cell::new(if stages.is_empty() && owners.is_empty() { 1 } else { VERSION });
    let types = |items: &mut dyn Iterator<Item = &Values>| {
        Value::record(items.map(|item| (&*item.name, item.shape.to_value())))
    };
    let resources =
        document.resources.iter().map(|item| Ok((item.name.as_str().into(), inflated(item, version)?.remove(0))));
    let relations =
        document.relations.iter().map(|item| Ok((item.payloads.name.as_str().into(), pairs(document, item, version)?)));
    let logs = document.logs.iter().map(|log| Ok((log.name.as_str().into(), inflated(log, version)?.into())));
    let waiting = document.relations.iter().filter(|relation| relation.awaits_grouping);
    let ordered = document.components.iter().filter(|component| of_flags.contains(&&*component.values.name));
    let mut root = Value::record([
        ("format", FORMAT.into()),
        ("version", Value::None),
        ("step", document.step.into()),
        ("backlog_nanos", document.backlog_nanos.into()),
        // As text, because many JSON tools round large numbers.
        ("seed", alloc::format!("{}", document.seed).into()),
        ("streams", document.streams.into()),
        ("started", document.started.into()),
        ("types", types(&mut document.items())),
        ("resources", Value::Map(resources.collect::<Result<_, _>>()?)),
        ("entities", entities(document, version)?),
        ("relations", Value::Map(relations.collect::<Result<_, _>>()?)),
        ("awaiting_grouping", list(waiting.map(|relation| relation.payloads.name.as_str().into()))),
        ("order", Value::record(ordered.map(|it| (&*it.values.name, list(it.holders.iter().map(handle)))))),
        ("free", list(document.free.iter().map(handle))),
        ("retired", list(retired)),
        ("log_types", types(&mut document.logs.iter())),
        ("logs", Value::Map(logs.collect::<Result<_, _>>()?)),
        ("systems", Value::record(document.systems.iter().map(|record| (&*record.name, system(record))))),
        ("stages", Value::record(stages.iter().map(|record| (&*record.name, stage(record))))),
        ("modules", modules(owners)),
    ]);
    if !document.constants.is_empty() {
        let constants = document.constants.iter().map(|it| (&*it.name, alloc::format!("{}", it.checksum).into()));
        root.set("constants", Value::record(constants));
        version.set(VERSION);
    }
    // It keeps its place at the top, but is known only now.
    root.get_mut("version").into_iter().for_each(|place| *place = version.get().into());
    let mut text = String::new();
    print(&root, 0, false, &mut text);
    Ok(text + "\n")
}

fn handle(index: u32, generation: u32) -> Value {
    Entity::from_parts(index, generation).map_or(Value::None, Value::Entity)
}

fn list(items: impl Iterator<Item = Value>) -> Value {
    Value::List(items.collect())
}

/// `serde_json` reads 127 levels, of which the document takes four.
const MAX_DEPTH: usize = 123;

fn inflated(values: &Values, version: &Cell<u32>) -> Result<Vec<Value>, SaveError> {
    let mut input = Input::new(&values.bytes.0);
    let next = |_| {
        let mut value = decode_tree_for_text(&values.shape, &mut input)?;
        if marks::add(&values.shape, &mut value) {
            version.set(version.get().max(MARKED));
        }
        if depth(&value) > MAX_DEPTH { Err(Fault::new("it is nested too deeply for JSON")) } else { Ok(value) }
    };
    (0..values.count).map(next).collect::<Result<_, _>>().map_err(|fault| SaveError::of(&values.name, fault))
}

fn depth(value: &Value) -> usize {
    match value {
        Value::List(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Map(entries) => 1 + entries.iter().map(|(_, value)| depth(value)).max().unwrap_or(0),
        _ => 0,
    }
}

fn entities(document: &Document, version: &Cell<u32>) -> Result<Value, SaveError> {
    let mut components = vec![Vec::new(); document.generations.len()];
    for component in &document.components {
        let owners = component.archetypes.iter().flat_map(|&position| &document.archetypes[position as usize].entities);
        for (&index, value) in owners.chain(&component.holders).zip(inflated(&component.values, version)?) {
            components[index as usize].push((component.values.name.as_str().into(), value));
        }
    }
    let mut populations = Vec::new();
    for population in &document.archetypes {
        let entities = population.entities.iter().enumerate().map(|(position, &index)| {
            let mut entries = vec![("$id".into(), handle(index, document.generations[index as usize]))];
            for partition in &population.partitions {
                let state = &partition.names[usize::from(partition.states.0[position])];
                entries.push((partition.name.as_str().into(), state.as_str().into()));
            }
            entries.extend(core::mem::take(&mut components[index as usize]));
            Value::Map(entries)
        });
        populations.push((population.name.as_str().into(), list(entities)));
    }
    Ok(Value::Map(populations))
}

fn pairs(document: &Document, relation: &Pairs, version: &Cell<u32>) -> Result<Value, SaveError> {
    let alive = |index: u32| handle(index, document.generations[index as usize]);
    Ok(list(relation.pairs.iter().zip(inflated(&relation.payloads, version)?).map(|(pair, payload)| {
        let target =
            if pair.lost == 0 { ("target", alive(pair.target)) } else { ("lost", handle(pair.target, pair.lost)) };
        Value::record([("source", alive(pair.source)), target, ("payload", payload)])
    })))
}

fn stage(record: &StageRecord) -> Value {
    Value::record([("latch", LATCHES[record.latch as usize].1.into()), ("holds", record.holds.into())])
}

fn modules(owners: &[Owner]) -> Value {
    let names = |module: &str, is_system: bool| {
        let owned = owners.iter().filter(|owner| owner.module == module && owner.is_system == is_system);
        Value::record(owned.map(|owner| (&*owner.declared, owner.name.as_str().into())))
    };
    let modules = BTreeSet::from_iter(owners.iter().map(|owner| &*owner.module)).into_iter();
    Value::record(modules.map(|it| (it, Value::record([("items", names(it, false)), ("systems", names(it, true))]))))
}

fn system(record: &SystemRecord) -> Value {
    let marks = |is_added: bool| {
        let marks = record.marks.iter().filter(|marks| marks.is_added == is_added);
        Value::record(marks.map(|marks| (&*marks.subject, list(marks.items.iter().map(|&item| item.into())))))
    };
    Value::record([
        ("enabled", record.enabled.into()),
        ("runs", record.runs.into()),
        ("turns", record.stage_runs.into()),
        ("reading", READINGS[record.reading as usize].1.into()),
        ("changed", marks(false)),
        ("added", marks(true)),
        ("unread", Value::record(record.unread.iter().map(|unread| (&*unread.log, unread.count.into())))),
    ])
}

/// The sections get a line for each entry, and those that hold lists of records a line for each record.
fn print(value: &Value, depth: usize, holds_lists: bool, text: &mut String) {
    let (entries, brackets): (Vec<_>, _) = match value {
        Value::Map(entries) if depth < 2 => {
            (entries.iter().map(|(key, value)| (Some(key), value)).collect(), ['{', '}'])
        }
        Value::List(items) if depth == 2 && holds_lists => {
            (items.iter().map(|item| (None, item)).collect(), ['[', ']'])
        }
        _ => {
            return text
                .push_str(&serde_json::to_string(value).expect("a value has a stand-in for all that JSON lacks"));
        }
    };
    text.push(brackets[0]);
    for (position, (key, value)) in entries.iter().enumerate() {
        text.extend([if position == 0 { "\n" } else { ",\n" }, &"  ".repeat(depth + 1)]);
        let name = key.and_then(Value::as_str);
        text.extend(name.into_iter().flat_map(|name| ["\"", name, "\": "]));
        let holds_lists = holds_lists || depth == 0 && matches!(name, Some("entities" | "relations" | "logs"));
        print(value, depth + 1, holds_lists, text);
    }
    if !entries.is_empty() {
        text.extend(["\n", &"  ".repeat(depth)]);
    }
    text.push(brackets[1]);
}
