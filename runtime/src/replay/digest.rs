//! The checksums that a recording keeps of each step.
//!
//! Unlike [`World::checksums`], they cost only what the living entities do, and each covers one item, so that another
//! schema can compare those that it shares. Most are sums over entities, which no change of tables disturbs.

use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use super::{Aspect, Part};
use crate::Kind;
use crate::checksum::TableName;
use crate::encode::Hasher;
use crate::save::{ComponentItem, RelationItem, ResourceItem, SavedItems, ValueItem};
use crate::structure::{Location, TableId};
use crate::world::schema::Schema;
use crate::{Entity, Saves, World};

pub(super) const HANDLES: &str = "(handles)";
pub(super) const CLOCK: &str = "(clock)";

/// Names a part without allocating.
struct PartName {
    aspect: Aspect,
    table: Option<TableId>,
    archetype: &'static str,
    item: &'static str,
}

pub(super) struct Digester<S: Schema> {
    components: Vec<ComponentItem<S>>,
    relations: Vec<RelationItem<S>>,
    resources: Vec<ResourceItem<S>>,
    locals: Vec<ValueItem<S::Stores>>,
}

impl<S: Saves> Digester<S> {
    pub fn new() -> Self {
        let SavedItems { components, relations, resources, locals, .. } = SavedItems::new();
        Self { components, relations, resources, locals }
    }

    /// The name that [`World::checksums`] would give to each part, and what that part covers.
    pub fn parts(&self, world: &World<S>) -> (Vec<String>, Vec<Part>) {
        let (mut names, mut parts) = (Vec::new(), Vec::new());
        self.each(world, |PartName { aspect, table, archetype, item }, _| {
            names.push(table.map_or_else(|| item.into(), |table| TableName::<S>::of(table).to_string()));
            parts.push(Part { aspect, archetype: archetype.into(), item: item.into() });
        });
        (names, parts)
    }

    pub fn checksums(&self, world: &World<S>) -> Vec<u64> {
        let mut checksums = Vec::new();
        self.each(world, |_, checksum| checksums.push(checksum));
        checksums
    }

    fn each(&self, world: &World<S>, mut out: impl FnMut(PartName, u64)) {
        (0..S::INFO.tables.len()).for_each(|table| self.table(world, TableId(table as u16), &mut out));
        self.components.iter().for_each(|item| optional(world, item, &mut out));
        let mut whole = |aspect, item, checksum| out(PartName { aspect, table: None, archetype: "", item }, checksum);
        for item in &self.relations {
            let (pairs, payloads) = relation(world, item);
            whole(Aspect::Pairs, item.kind.name(), pairs);
            whole(Aspect::Payloads, item.kind.name(), payloads);
        }
        self.resources.iter().for_each(|item| whole(Aspect::Resource, item.name, (item.hash)(&world.resources)));
        self.locals.iter().for_each(|item| whole(Aspect::Resource, item.name, (item.hash)(&world.stores)));
        let next = world.allocator.free(&world.structure).next();
        whole(Aspect::Handles, HANDLES, handles(world.allocator.issued(), next));
        whole(Aspect::Clock, CLOCK, world.hash_clock());
    }

    fn table(&self, world: &World<S>, table: TableId, out: &mut impl FnMut(PartName, u64)) {
        let (structure, archetype) = (&world.structure, S::INFO.archetype_at(table));
        let (info, rows) = (S::INFO.archetype(archetype), structure.rows(table));
        let mut out = |aspect, item, checksum| {
            out(PartName { aspect, table: Some(table), archetype: archetype.name(), item }, checksum);
        };
        let entities = rows.iter().map(|&index| structure.entity(index));
        out(Aspect::Members, "", sum(entities.map(member)));
        out(Aspect::Order, "", if rows.is_empty() { 0 } else { Hasher::of(rows.iter().map(|&index| index.into())) });
        for &(partition, _) in info.partitions {
            let names = S::INFO.states[partition.index()];
            let names: Vec<_> = names.iter().filter(|_| !rows.is_empty()).map(Hasher::named).collect();
            let states = (0..).zip(rows).filter_map(|(row, &index)| {
                let state = structure.state::<S>(Location { table, row, index }, partition)?;
                Some(names[usize::from(state)].finish_with([index.into()]))
            });
            out(Aspect::States, partition.name(), sum(states));
        }
        for item in self.components.iter().filter(|item| S::INFO.columns(table).any(|column| column == item.kind)) {
            let mut total = 0_u64;
            (item.hash)(&world.stores, Some(table), rows, &mut |_, hash| total = total.wrapping_add(hash));
            out(Aspect::Required, item.kind.name(), total);
        }
    }
}

fn optional<S: Saves>(world: &World<S>, item: &ComponentItem<S>, out: &mut impl FnMut(PartName, u64)) {
    let (structure, mut totals) = (&world.structure, vec![0_u64; S::Archetype::ALL.len()]);
    let indices = structure.optional(item.kind.index()).entities();
    if !indices.is_empty() {
        (item.hash)(&world.stores, None, indices, &mut |index, hash| {
            let total = &mut totals[S::INFO.archetype_at(structure.at(index).table).index()];
            *total = total.wrapping_add(hash);
        });
    }
    for (&archetype, total) in S::Archetype::ALL.iter().zip(totals) {
        let info = S::INFO.archetype(archetype);
        if info.optional.contains(&item.kind) || info.of_flags().any(|data| data == item.kind) {
            let (archetype, item) = (archetype.name(), item.kind.name());
            out(PartName { aspect: Aspect::Optional, table: None, archetype, item }, total);
        }
    }
}

/// The hashes of its pairs, and of their payloads.
fn relation<S: Saves>(world: &World<S>, item: &RelationItem<S>) -> (u64, u64) {
    let (graph, info) = (world.structure.graph(item.kind.index()), S::INFO.relation(item.kind));
    let (mut pairs, mut payloads) = (0_u64, 0_u64);
    for &source in info.sources.iter().flat_map(|table| world.structure.rows(table)) {
        for (position, key) in graph.leaving(source).enumerate() {
            let target = graph.target(key).map(u64::from).or(graph.lost_target(key).map(Entity::to_bits));
            let mut hasher = leaving(source, position, target.unwrap_or_default());
            pairs = pairs.wrapping_add(hasher.finish());
            (item.hash)(&world.stores, key, &mut hasher);
            payloads = payloads.wrapping_add(hasher.finish());
        }
    }
    for &target in info.targets.iter().flat_map(|table| world.structure.rows(table)) {
        let sources = graph.arriving(target).map(|key| graph.source(key));
        pairs = pairs.wrapping_add(arriving(target, sources));
    }
    (pairs, payloads)
}

pub(super) fn sum(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(0, u64::wrapping_add)
}

pub(super) fn member(entity: Entity) -> u64 {
    Hasher::of([entity.to_bits()])
}

/// `target` is an index, or the bits of an orphan's dead target.
pub(super) fn leaving(source: u32, position: usize, target: u64) -> Hasher {
    let mut hasher = Hasher::of_entity(source);
    [position as u64, target].into_iter().for_each(|word| hasher.word(word));
    hasher
}

pub(super) fn arriving(target: u32, sources: impl Iterator<Item = u32>) -> u64 {
    sum((0..).zip(sources).map(|(position, source)| Hasher::of([!u64::from(target), position, source.into()])))
}

/// The rest of the free list shows when it is used.
pub(super) fn handles(fresh: u32, next_free: Option<Entity>) -> u64 {
    Hasher::of([fresh.into(), next_free.map_or(0, Entity::to_bits)])
}
