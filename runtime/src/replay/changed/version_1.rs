//! The parts of [`Checksums`](crate::Checksums), which recordings of version 1 hold, worked out from a [`View`].
//!
//! One checksum covers all of a table in the order of its rows, so a table that has lost a component, or whose rows
//! are divided otherwise, cannot be compared.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Finding, View};
use crate::Kind;
use crate::encode::Hasher;
use crate::renames::{Namespace, item_named, present_name};
use crate::replay::digest::{CLOCK, HANDLES, sum};
use crate::save::document::ComponentValues;
use crate::world::schema::StateStorage;
use crate::{Entity, Saves};

/// A part's hash before its name is added; `None` if it is empty.
type Contents = Option<u64>;

pub(super) fn findings<S: Saves>(view: &View<'_, S>, names: &[String], expected: &[u64]) -> Vec<Finding> {
    let findings = names.iter().zip(expected).map(|(name, &expected)| {
        let checksum = |contents: Contents| contents.map_or(0, |hash| Hasher::named(name).finish_with([hash]));
        Finding {
            name: name.clone(),
            detail: name.clone(),
            agrees: part(view, name).map(|it| checksum(it) == expected),
        }
    });
    findings.collect()
}

fn part<S: Saves>(view: &View<'_, S>, name: &str) -> Option<Contents> {
    let (archetype, states) = name.trim_end_matches(']').split_once('[').unwrap_or((name, ""));
    if let Some(position) = view.old.archetypes.iter().position(|it| it.name == archetype) {
        return table(view, position, &Vec::from_iter(states.split(", ")));
    }
    if let Some(component) = view.old.components.iter().find(|it| it.values.name == name) {
        return holders(view, component);
    }
    match name {
        HANDLES => {
            let free = view.now.free.iter().filter_map(|&index| view.entity(index)).map(Entity::to_bits);
            Some(Some(Hasher::of(free.chain([view.now.generations.len() as u64]))))
        }
        CLOCK => Some(Some(view.clock())),
        _ => relation(view, name).or_else(|| view.resource(name).map(Some)),
    }
}

fn table<S: Saves>(view: &View<'_, S>, position: usize, states: &[&str]) -> Option<Contents> {
    let former = &view.old.archetypes[position];
    let (population, info) = view.archetype(&former.name).filter(|_| view.merged_with(&former.name) == 1)?;
    let (mut rows, mut flags) = (Vec::from_iter(0..population.entities.len()), Vec::new());
    let mut stored = states.iter().peekable();
    for partition in &former.partitions {
        let names = view.states(population, partition)?;
        let storage = info.storage_of(item_named::<S, _>(Namespace::Partition, &partition.name)?)?;
        match (stored.next_if(|state| partition.names.iter().any(|name| name == **state)), storage) {
            (Some(state), StateStorage::Tables { .. }) => rows.retain(|&row| names[row] == *state),
            (Some(_), _) | (None, StateStorage::Tables { .. }) => return None,
            (None, _) => flags.push((&partition.name, names)),
        }
    }
    let stored_now = info.partitions.iter().filter(|(_, storage)| matches!(storage, StateStorage::Tables { .. }));
    if stored_now.count() != former.partitions.len() - flags.len() {
        return None;
    }
    let mut indices = rows.iter().map(|&row| population.entities[row]);
    let mut hashes =
        Vec::from([Hasher::of(indices.clone().filter_map(|index| view.entity(index)).map(Entity::to_bits))]);
    for (name, names) in flags {
        hashes.push(Hasher::named(name).finish_with(rows.iter().map(|&row| Hasher::named(names[row]).finish())));
    }
    for required in view.old.components.iter().filter(|it| it.archetypes.contains(&(position as u32))) {
        let (_, values) = view.component(&required.values.name).filter(|(component, _)| info.fits(*component))?;
        let named = Hasher::named(&required.values.name);
        hashes.push(indices.clone().try_fold(named, |hasher, index| values.get(&index)?.hash(hasher))?.finish());
    }
    Some(indices.next().map(|_| sum(hashes)))
}

fn holders<S: Saves>(view: &View<'_, S>, former: &ComponentValues) -> Option<Contents> {
    let (component, values) = view.component(&former.values.name)?;
    let required_before = former.archetypes.iter().filter_map(|&position| view.old.archetypes.get(position as usize));
    let required_before: Vec<_> = required_before.map(|it| present_name::<S>(Namespace::Archetype, &it.name)).collect();
    let mut hashes = Vec::new();
    for (&archetype, population) in S::Archetype::ALL.iter().zip(&view.now.archetypes) {
        if required_before.contains(&archetype.name()) {
            continue;
        }
        // The file does not say whether it was optional there.
        if S::INFO.archetype(archetype).required.contains(&component) {
            return None;
        }
        for (&index, value) in population.entities.iter().filter_map(|index| values.get_key_value(index)) {
            let mut hasher = Hasher::named(&former.values.name);
            hasher.word(index.into());
            hashes.push(value.hash(hasher)?.finish());
        }
    }
    Some(hashes.into_iter().reduce(u64::wrapping_add))
}

fn relation<S: Saves>(view: &View<'_, S>, name: &str) -> Option<Contents> {
    let (payloads, mut hasher) = (view.payloads(name)?, Hasher::new());
    for (index, ends) in view.pairs(name)? {
        for (pair, target) in ends.leaving {
            [index.into(), target].into_iter().for_each(|word| hasher.word(word));
            hasher = payloads[pair].hash(hasher)?;
        }
        ends.sources.into_iter().for_each(|source| hasher.word(!u64::from(source)));
    }
    Some((!payloads.is_empty()).then(|| hasher.finish()))
}
