//! From JSON to a document, which is then checked like any other.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::{FORMAT, MARKED, marks};
use crate::Entity;
use crate::codec::{Fault, Shape, Value, coerce_written, excerpt, json_fault, text_of};
use crate::save::document::{
    ComponentValues, Document, Marked, NotedConstant, Owner, Pair, Pairs, Population, StageRecord, States,
    SystemRecord, Unread, Values,
};
use crate::save::wire::check_version;
use crate::save::{Blob, LATCHES, LoadError, READINGS};

pub(in crate::save) fn read(file: &[u8]) -> Result<Document, LoadError> {
    let text = text_of(file).map_err(LoadError::corrupt)?;
    let root = serde_json::from_str(text).map_err(|error| {
        if error.is_eof() { LoadError::Truncated } else { LoadError::corrupt(json_fault(text, &error)) }
    });
    let mut root = Node(root?, String::new());
    if root.0.get("format").and_then(Value::as_str) != Some(FORMAT) {
        return Err(LoadError::Foreign("JSON, but not a save"));
    }
    let version = root.take("version").and_then(Node::number).map_err(LoadError::corrupt)?;
    check_version(version)?;
    document(root, version).map_err(LoadError::corrupt)
}

/// A value, and the key that it was found under.
struct Node(Value, String);

impl Node {
    fn wrong(&self, expected: &str) -> Fault {
        self.0.mismatch(expected).at(&excerpt(&self.1))
    }

    fn take(&mut self, key: &str) -> Result<Self, Fault> {
        let value =
            self.0.remove(key).ok_or_else(|| Fault::new(format_args!("`{key}` is missing")).at(&excerpt(&self.1)))?;
        Ok(Self(value, key.into()))
    }

    fn number<T: TryFrom<i128>>(self) -> Result<T, Fault> {
        let number = self.0.as_integer().or_else(|| self.0.as_str()?.parse().ok());
        number.and_then(|number| number.try_into().ok()).ok_or_else(|| self.wrong("a count"))
    }

    fn flag(self) -> Result<bool, Fault> {
        if let Value::Bool(flag) = self.0 { Ok(flag) } else { Err(self.wrong("true or false")) }
    }

    fn text(self) -> Result<String, Fault> {
        if let Value::Text(text) = self.0 { Ok(text) } else { Err(self.wrong("a name")) }
    }

    fn entity(self) -> Result<Entity, Fault> {
        self.0.as_entity().ok_or_else(|| self.wrong("a handle"))
    }

    fn each<T>(self, mut read: impl FnMut(Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let Value::List(items) = self.0 else { return Err(self.wrong("a list")) };
        let key = excerpt(&self.1);
        items.into_iter().map(|item| read(Self(item, String::new())).map_err(|fault| fault.at(&key))).collect()
    }

    fn entries<T>(self, mut read: impl FnMut(String, Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let Value::Map(entries) = self.0 else { return Err(self.wrong("a table")) };
        let entries = entries.into_iter().map(|(key, value)| (String::from(key.as_str().unwrap_or_default()), value));
        entries.map(|(key, value)| read(key.clone(), Self(value, key))).collect()
    }
}

struct Types {
    shapes: BTreeMap<String, Shape>,
    version: u32,
}

impl Types {
    fn new(node: Node, version: u32) -> Result<Self, Fault> {
        let shapes = node.entries(|name, shape| {
            Ok((name, Shape::from_value(&shape.0).map_err(|fault| fault.at(&excerpt(&shape.1)))?))
        })?;
        Ok(Self { shapes: shapes.into_iter().collect(), version })
    }

    fn values(&mut self, name: String, mut values: Vec<Value>) -> Result<Values, Fault> {
        let shape = self
            .shapes
            .remove(&name)
            .ok_or_else(|| Fault::new("it has no type, or comes twice").at(&excerpt(&name)))?;
        if self.version >= MARKED && shape.has_user_type() {
            values.iter_mut().for_each(|value| marks::remove(&shape, value));
        }
        let count = values.len() as u64;
        let bytes = coerce_written(&excerpt(&name), &shape, values.into_iter().map(|value| (value, None)), None)?;
        Ok(Values { bytes: Blob(bytes), name, shape, count })
    }
}

fn document(mut root: Node, version: u32) -> Result<Document, Fault> {
    let (mut types, mut log_types) =
        (Types::new(root.take("types")?, version)?, Types::new(root.take("log_types")?, version)?);
    let mut entities = Entities { types: &types, handles: Vec::new(), components: BTreeMap::new() };
    let archetypes = root.take("entities")?.entries(|name, list| entities.population(name, list))?;
    let Entities { mut handles, mut components, .. } = entities;
    if let Ok(orders) = root.take("order") {
        orders.entries(|name, order| {
            let order = order.each(Node::entity)?;
            components.get_mut(&name).into_iter().for_each(|(holders, values)| put_in_order(holders, values, &order));
            Ok(())
        })?;
    }
    let components = components.into_iter().map(|(name, (holders, values))| {
        Ok(ComponentValues { values: types.values(name, values)?, archetypes: Vec::new(), holders })
    });
    let mut components = components.collect::<Result<Vec<_>, Fault>>()?;

    let free = root.take("free")?.each(Node::entity)?;
    handles.extend(free.iter().copied().chain(root.take("retired")?.each(Node::entity)?));
    let mut generations = vec![0; handles.len()];
    for &handle in &handles {
        let generation = generations.get_mut(handle.index as usize).filter(|generation| **generation == 0);
        *generation.ok_or_else(|| {
            Fault::new(format_args!(
                "the index of {handle} comes twice, or a lower one is neither an entity's nor free"
            ))
        })? = handle.generation();
    }

    let mut waiting = root.take("awaiting_grouping")?.each(Node::text)?;
    waiting.sort_unstable();
    let relations = root.take("relations")?.entries(|name, list| {
        let (pairs, payloads) = list.each(|node| pair(node, &generations))?.into_iter().unzip();
        Ok(Pairs {
            awaits_grouping: waiting.binary_search(&name).is_ok(),
            payloads: types.values(name, payloads)?,
            pairs,
        })
    })?;
    let resources = root.take("resources")?.entries(|name, value| types.values(name, vec![value.0]))?;
    // The types that are left are of the components that no entity has.
    components.extend(types.shapes.into_iter().map(|(name, shape)| ComponentValues {
        values: Values { name, shape, count: 0, bytes: Blob::default() },
        archetypes: Vec::new(),
        holders: Vec::new(),
    }));
    Ok(Document {
        step: root.take("step")?.number()?,
        backlog_nanos: root.take("backlog_nanos")?.number()?,
        seed: root.take("seed")?.number()?,
        streams: root.take("streams")?.number()?,
        started: root.take("started")?.flag()?,
        generations,
        free: free.into_iter().map(Entity::index).collect(),
        archetypes,
        components,
        relations,
        resources,
        logs: root.take("logs")?.entries(|name, list| log_types.values(name, list.each(|item| Ok(item.0))?))?,
        systems: root.take("systems")?.entries(system)?,
        stages: root.take("stages").ok().map(|stages| stages.entries(stage)).transpose()?,
        owners: root.take("modules").ok().map(owners).transpose()?,
        constants: root.take("constants").map_or(Ok(Vec::new()), |constants| constants.entries(constant))?,
    })
}

/// Holders that an edit has added, and that `order` therefore lacks, come first.
fn put_in_order(holders: &mut Vec<u32>, values: &mut Vec<Value>, order: &[Entity]) {
    let ranks = BTreeMap::from_iter(order.iter().map(|entity| entity.index).zip(0_usize..));
    let mut entries = Vec::from_iter(holders.drain(..).zip(values.drain(..)));
    entries.sort_by_key(|(index, _)| ranks.get(index));
    (*holders, *values) = entries.into_iter().unzip();
}

struct Entities<'a> {
    types: &'a Types,
    handles: Vec<Entity>,
    /// The holders of each, and their values.
    components: BTreeMap<String, (Vec<u32>, Vec<Value>)>,
}

impl Entities<'_> {
    fn population(&mut self, name: String, list: Node) -> Result<Population, Fault> {
        let mut partitions: BTreeMap<String, (Vec<String>, Vec<u8>)> = BTreeMap::new();
        let entities = list.each(|mut entity| {
            let handle = entity.take("$id")?.entity()?;
            self.handles.push(handle);
            entity.entries(|key, node| {
                if self.types.shapes.contains_key(&key) {
                    let (holders, values) = self.components.entry(key).or_default();
                    holders.push(handle.index);
                    values.push(node.0);
                    return Ok(());
                }
                let Value::Text(state) = node.0 else {
                    let unknown = Fault::new("it is neither a state nor listed under `types`");
                    return Err(unknown.at(&format!("{handle}.{}", excerpt(&key))));
                };
                let (names, states) = partitions.entry(key).or_default();
                let position = names.iter().position(|name| *name == state).unwrap_or(names.len());
                names.extend((position == names.len()).then_some(state));
                states.push(position.try_into().map_err(|_| Fault::new("a partition has too many states"))?);
                Ok(())
            })?;
            Ok(handle.index)
        })?;
        let partitions =
            partitions.into_iter().map(|(name, (names, states))| States { name, names, states: Blob(states) });
        Ok(Population { name, entities, partitions: partitions.collect() })
    }
}

fn pair(mut node: Node, generations: &[u32]) -> Result<(Pair, Value), Fault> {
    let current = |entity: Entity| match generations.get(entity.index as usize) {
        Some(&generation) if generation == entity.generation() => Ok(entity.index),
        _ => Err(Fault::new(format_args!("{entity} is not alive"))),
    };
    let source = current(node.take("source")?.entity()?)?;
    let pair = match node.take("lost") {
        Ok(lost) => lost.entity().map(|lost| Pair { source, target: lost.index, lost: lost.generation() })?,
        Err(_) => Pair { source, target: current(node.take("target")?.entity()?)?, lost: 0 },
    };
    Ok((pair, node.take("payload")?.0))
}

fn stage(name: String, mut node: Node) -> Result<StageRecord, Fault> {
    let latch = node.take("latch")?.text()?;
    let latch = LATCHES.iter().take_while(|(_, name)| *name != latch).count() as u32;
    Ok(StageRecord { name, latch, holds: node.take("holds")?.flag()? })
}

fn constant(name: String, checksum: Node) -> Result<NotedConstant, Fault> {
    Ok(NotedConstant { name, checksum: checksum.number()? })
}

fn owners(modules: Node) -> Result<Vec<Owner>, Fault> {
    let mut owners = Vec::new();
    modules.entries(|module, mut node| {
        for (key, is_system) in [("items", false), ("systems", true)] {
            let owner =
                |declared, name: Node| Ok(Owner { name: name.text()?, is_system, module: module.clone(), declared });
            owners.extend(node.take(key)?.entries(owner)?);
        }
        Ok(())
    })?;
    Ok(owners)
}

fn system(name: String, mut node: Node) -> Result<SystemRecord, Fault> {
    let mut marks = Vec::new();
    for (key, is_added) in [("changed", false), ("added", true)] {
        marks.extend(
            node.take(key)?
                .entries(|subject, list| Ok(Marked { subject, is_added, items: list.each(Node::number)? }))?,
        );
    }
    let reading = node.take("reading")?.text()?;
    Ok(SystemRecord {
        name,
        enabled: node.take("enabled")?.flag()?,
        runs: node.take("runs")?.number()?,
        stage_runs: node.take("turns")?.number()?,
        reading: READINGS.iter().take_while(|(_, name)| *name != reading).count() as u32,
        marks,
        unread: node.take("unread")?.entries(|log, count| Ok(Unread { log, count: count.number()? }))?,
    })
}
