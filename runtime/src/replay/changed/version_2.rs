//! The parts of `digest`, worked out from a [`View`]. Those of one archetype's tables are added up.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;

use super::{Finding, View};
use crate::Saves;
use crate::encode::Hasher;
use crate::renames::{Namespace, present_name};
use crate::replay::digest::{arriving, handles, leaving, member, sum};
use crate::replay::{Aspect, Part};

pub(super) fn findings<S: Saves>(view: &View<'_, S>, parts: &[Part], expected: &[u64]) -> Vec<Finding> {
    // With the former archetypes that add to each.
    let mut totals = BTreeMap::<_, (u64, BTreeSet<&str>)>::new();
    for (part, &checksum) in parts.iter().zip(expected).filter(|(part, _)| part.aspect != Aspect::Order) {
        let key = (part.aspect, present_name::<S>(Namespace::Archetype, &part.archetype), &*part.item);
        let (total, archetypes) = totals.entry(key).or_default();
        *total = total.wrapping_add(checksum);
        archetypes.insert(&part.archetype);
    }
    let findings = totals.into_iter().map(|((aspect, archetype, item), (total, formers))| {
        let checksum = match formers.first().filter(|_| !archetype.is_empty()) {
            Some(former) if formers.len() == view.merged_with(former) => of_archetype(view, aspect, former, item),
            Some(_) => None,
            None => of_world(view, aspect, item),
        };
        let name = if archetype.is_empty() || aspect == Aspect::Optional { item } else { archetype };
        let detail = if archetype.is_empty() || item.is_empty() { name.into() } else { format!("{archetype}.{item}") };
        Finding { name: name.into(), detail, agrees: checksum.map(|checksum| checksum == total) }
    });
    findings.collect()
}

fn of_archetype<S: Saves>(view: &View<'_, S>, aspect: Aspect, archetype: &str, item: &str) -> Option<u64> {
    let (population, info) = view.archetype(archetype)?;
    let entities = population.entities.iter().copied();
    match aspect {
        Aspect::Members => Some(sum(entities.filter_map(|index| view.entity(index)).map(member))),
        Aspect::States => {
            let former = view.old.archetypes.iter().find(|it| it.name == archetype)?;
            let states = view.states(population, former.partitions.iter().find(|it| it.name == item)?)?;
            Some(sum(entities.zip(states).map(|(index, state)| Hasher::named(state).finish_with([index.into()]))))
        }
        _ => {
            let (component, values) = view.component(item)?;
            // One that has become required has holders that the recording lacks.
            let fits = info.fits(component) && (aspect == Aspect::Required || !info.required.contains(&component));
            let hashes = entities.filter_map(|index| values.get(&index)?.hash(Hasher::of_entity(index)));
            fits.then(|| sum(hashes.map(Hasher::finish)))
        }
    }
}

fn of_world<S: Saves>(view: &View<'_, S>, aspect: Aspect, item: &str) -> Option<u64> {
    match aspect {
        Aspect::Pairs | Aspect::Payloads => {
            let payloads = if aspect == Aspect::Payloads { Some(view.payloads(item)?) } else { None };
            let mut hashes = Vec::new();
            for (index, ends) in view.pairs(item)? {
                for (position, (pair, target)) in ends.leaving.into_iter().enumerate() {
                    let hasher = leaving(index, position, target);
                    hashes
                        .push(payloads.as_ref().map_or(Some(hasher), |payloads| payloads[pair].hash(hasher))?.finish());
                }
                hashes.extend(payloads.is_none().then(|| arriving(index, ends.sources.into_iter())));
            }
            Some(sum(hashes))
        }
        Aspect::Resource => view.resource(item),
        Aspect::Handles => {
            let next = view.now.free.first().and_then(|&index| view.entity(index));
            Some(handles(view.now.generations.len() as u32, next))
        }
        Aspect::Clock => Some(view.clock()),
        _ => None,
    }
}
