//! From a document to JSON.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::FORMAT;
use crate::Entity;
use crate::codec::{Input, Value, inflate_for_text};
use crate::save::document::{Document, Pairs, SystemRecord, Values};
use crate::save::{READINGS, SaveError, VERSION};

/// The document must be one that was captured from a world.
pub(in crate::save) fn write(document: &Document) -> Result<String, SaveError> {
    let handle = |index: &u32| handle(*index, document.generations[*index as usize]);
    let mut is_listed = vec![false; document.generations.len()];
    let listed = document.archetypes.iter().flat_map(|population| &population.entities).chain(&document.free);
    listed.for_each(|&index| is_listed[index as usize] = true);
    let retired = (0..).zip(is_listed).filter(|(_, is_listed)| !is_listed).map(|(index, _)| handle(&index));

    let components = document.components.iter().map(|component| &component.values);
    let items =
        components.chain(document.relations.iter().map(|relation| &relation.payloads)).chain(&document.resources);
    let types = |items: &mut dyn Iterator<Item = &Values>| {
        Value::record(items.map(|item| (&*item.name, item.shape.to_value())))
    };
    let resources = document.resources.iter().map(|item| Ok((item.name.as_str().into(), inflated(item)?.remove(0))));
    let relations =
        document.relations.iter().map(|item| Ok((item.payloads.name.as_str().into(), pairs(document, item)?)));
    let logs = document.logs.iter().map(|log| Ok((log.name.as_str().into(), inflated(log)?.into())));
    let waiting = document.relations.iter().filter(|relation| relation.awaits_grouping);
    let root = Value::record([
        ("format", FORMAT.into()),
        ("version", VERSION.into()),
        ("step", document.step.into()),
        ("backlog_nanos", document.backlog_nanos.into()),
        // As text, because many JSON tools round large numbers.
        ("seed", alloc::format!("{}", document.seed).into()),
        ("streams", document.streams.into()),
        ("started", document.started.into()),
        ("types", types(&mut { items })),
        ("resources", Value::Map(resources.collect::<Result<_, _>>()?)),
        ("entities", entities(document)?),
        ("relations", Value::Map(relations.collect::<Result<_, _>>()?)),
        ("awaiting_grouping", list(waiting.map(|relation| relation.payloads.name.as_str().into()))),
        ("free", list(document.free.iter().map(handle))),
        ("retired", list(retired)),
        ("log_types", types(&mut document.logs.iter())),
        ("logs", Value::Map(logs.collect::<Result<_, _>>()?)),
        ("systems", Value::record(document.systems.iter().map(|record| (&*record.name, system(record))))),
    ]);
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

fn inflated(values: &Values) -> Result<Vec<Value>, SaveError> {
    let mut input = Input::new(&values.bytes.0);
    let all: Result<_, _> = (0..values.count).map(|_| inflate_for_text(&values.shape, &mut input)).collect();
    all.map_err(|fault| SaveError::of(&values.name, fault))
}

fn entities(document: &Document) -> Result<Value, SaveError> {
    let mut components = vec![Vec::new(); document.generations.len()];
    for component in &document.components {
        let owners = component.archetypes.iter().flat_map(|&position| &document.archetypes[position as usize].entities);
        for (&index, value) in owners.chain(&component.holders).zip(inflated(&component.values)?) {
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

fn pairs(document: &Document, relation: &Pairs) -> Result<Value, SaveError> {
    let alive = |index: u32| handle(index, document.generations[index as usize]);
    Ok(list(relation.pairs.iter().zip(inflated(&relation.payloads)?).map(|(pair, payload)| {
        let target =
            if pair.lost == 0 { ("target", alive(pair.target)) } else { ("lost", handle(pair.target, pair.lost)) };
        Value::record([("source", alive(pair.source)), target, ("payload", payload)])
    })))
}

fn system(record: &SystemRecord) -> Value {
    let marks = |is_added: bool| {
        let marks = record.marks.iter().filter(|marks| marks.is_added == is_added);
        Value::record(marks.map(|marks| (&*marks.subject, list(marks.items.iter().map(|&item| item.into())))))
    };
    Value::record([
        ("enabled", record.enabled.into()),
        ("runs", record.runs.into()),
        ("turns", record.turns.into()),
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
