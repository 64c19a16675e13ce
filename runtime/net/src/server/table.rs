//! The world as clients get it: each leaf rounded and packed once, with the send at which it last changed.
//!
//! A *tick* is the number of a send. It goes on rising whatever a restore or a load does to the world's steps.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use ecsgen_runtime::internal::{Sink, Subject, remote};
use ecsgen_runtime::{Changes, Entity, Kind, Replicates, World};

use super::set::Set;
use crate::bits::{Bits, signed};
use crate::catalog::{Blob, Catalog, ItemKind, Part, RESOURCES, predicted};
use crate::form::{Form, Saved};
use crate::{ClientId, Error};

/// A change of a number counts as no more than this, which is already too far to send by its low bits.
const FAR: u64 = 1 << 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// A leaf's word. For a whole part, twice the tick at which it last came or went, plus 1 if it is there.
    pub word: u64,
    pub changed: u64,
}

impl Cell {
    pub fn is_present(self) -> bool {
        self.word & 1 == 1
    }

    pub fn came_or_went(self) -> u64 {
        self.word >> 1
    }
}

/// How a record has changed for one audience. Others than its owner must not learn even when its secrets do.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub changed: u64,
    /// A sum that rises by at least as much as any number in the record changes.
    pub travel: u64,
}

#[derive(Default)]
pub(super) struct Record {
    /// `None` for an archetype that is never replicated.
    pub layout: Option<usize>,
    pub owner: ClientId,
    /// For others, and for its owner.
    pub progress: [Progress; 2],
    pub cells: Vec<Cell>,
    pub blobs: Vec<Blob<Bits>>,
    /// How often the entity has teleported.
    jumps: u8,
    /// The generation of the last entity that died in this slot with nothing for others than its owner.
    pub last_secret: u32,
}

/// A pair that has come, gone or changed. It is no change to the record, since only those who see the target may learn
/// of it.
pub(super) struct Relink {
    pub source: u32,
    pub item: usize,
    pub target: Option<Entity>,
}

#[derive(Default)]
pub(super) struct Table {
    pub tick: u64,
    /// By slot, for every entity.
    pub handles: Vec<Option<Entity>>,
    pub records: Vec<Record>,
    /// The slots with anything to send to others, and to their owners.
    pub sendable: [Set; 2],
    /// The rest are of this tick alone. These have changed for others, and for their owners.
    pub changed: [Set; 2],
    /// These have another entity or archetype, and so are sent whole.
    pub renewed: Set,
    pub gone: Set,
    pub reowned: Vec<u32>,
    pub relinks: Vec<Relink>,
    /// Why the table can no longer be trusted.
    pub fault: Option<Error>,
    pub saved: Saved,
    packed: Bits,
}

pub(super) fn slot_of(entity: Entity) -> u32 {
    entity.index().saturating_add(1)
}

impl Table {
    /// The entity's slot, if it was alive at the last tick.
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<u32> {
        Some(slot_of(entity)).filter(|&slot| self.handles.get(slot as usize) == Some(&Some(entity)))
    }

    /// Whether all that the slot has to send is for its owner.
    pub fn is_secret(&self, slot: u32) -> bool {
        self.sendable[1].has(slot) && !self.sendable[0].has(slot)
    }

    /// Begins a tick.
    pub fn follow<S: Replicates>(&mut self, catalog: &Catalog<S>, changes: &Changes<'_, S>, most_entities: u32) {
        let world = changes.world();
        self.tick += 1;
        self.changed.iter_mut().chain([&mut self.renewed, &mut self.gone]).for_each(Set::clear);
        self.reowned.clear();
        self.relinks.clear();
        if self.records.is_empty() {
            self.renew(catalog, world, 0, None);
        }
        for &part in &catalog.layouts[RESOURCES].parts {
            self.update(catalog, world, 0, part);
        }
        for &entity in changes.gone() {
            let slot = slot_of(entity);
            self.set_owner(slot, 0);
            if self.is_secret(slot) {
                self.records[slot as usize].last_secret = entity.generation();
            }
            let record = &mut self.records[slot as usize];
            (self.handles[slot as usize], record.layout, record.jumps) = (None, None, 0);
            self.sendable.iter_mut().for_each(|set| set.put(slot, false));
            self.gone.put(slot, true);
        }
        let owners = S::OWNER.into_iter().flat_map(|owner| changes.touched(Subject::Component(owner)));
        for entity in changes.teleported() {
            let jumps = &mut self.records[slot_of(entity) as usize].jumps;
            *jumps = jumps.wrapping_add(1);
        }
        for &entity in changes.appeared() {
            self.renew(catalog, world, slot_of(entity), Some(entity));
        }
        for entity in changes.moved().chain(owners) {
            self.set_owner(slot_of(entity), S::owner(world, entity));
            if self.records[slot_of(entity) as usize].layout != layout_of(catalog, world, entity) {
                self.renew(catalog, world, slot_of(entity), Some(entity));
            }
        }
        for (position, item) in catalog.items.iter().enumerate() {
            let mut update = |entity| {
                let layout = self.records[slot_of(entity) as usize].layout.map(|layout| &catalog.layouts[layout]);
                if let Some(part) = layout.and_then(|layout| Some(layout.parts[layout.part_of[position]?])) {
                    self.update(catalog, world, slot_of(entity), part);
                }
            };
            match &item.kind {
                ItemKind::Component(it) => changes.touched(Subject::Component(it.component)).for_each(update),
                ItemKind::Relation(it) => changes.touched(Subject::Relation(it.relation)).for_each(update),
                ItemKind::Partition(_) => changes.moved().for_each(update),
                ItemKind::Jumps => changes.teleported().for_each(&mut update),
                ItemKind::Resource(_) | ItemKind::Chance => {}
            }
        }
        for entity in changes.appeared().iter().copied().chain(changes.reshaped()) {
            if self.note_audience(catalog, world, entity) && entity.index() >= most_entities {
                self.fault = Some(Error::TooManyEntities);
            }
        }
    }

    fn set_owner(&mut self, slot: u32, owner: ClientId) {
        if core::mem::replace(&mut self.records[slot as usize].owner, owner) != owner {
            self.reowned.push(slot);
        }
    }

    fn renew<S: Replicates>(&mut self, catalog: &Catalog<S>, world: &World<S>, slot: u32, entity: Option<Entity>) {
        let position = slot as usize;
        if self.records.len() <= position {
            self.records.resize_with(position + 1, Record::default);
            self.handles.resize(position + 1, None);
        }
        let layout = entity.map_or(Some(RESOURCES), |entity| layout_of(catalog, world, entity));
        (self.handles[position], self.records[position].layout) = (entity, layout);
        self.set_owner(slot, entity.map_or(0, |entity| S::owner(world, entity)));
        self.renewed.put(slot, true);
        if let Some(layout) = layout.map(|layout| &catalog.layouts[layout]) {
            let record = &mut self.records[position];
            (record.cells, record.blobs) = (vec![Cell::default(); layout.cells], vec![Blob::default(); layout.blobs]);
            layout.parts.iter().for_each(|&part| self.update(catalog, world, slot, part));
        }
        if entity.is_none() {
            self.sendable.iter_mut().for_each(|set| set.put(slot, true));
        }
    }

    /// Notes who an entity has anything for, and returns whether anyone.
    fn note_audience<S: Replicates>(&mut self, catalog: &Catalog<S>, world: &World<S>, entity: Entity) -> bool {
        let (record, mut has_for) = (&self.records[slot_of(entity) as usize], [false; 2]);
        for part in record.layout.iter().flat_map(|&layout| &catalog.layouts[layout].parts) {
            has_for[usize::from(part.to_owner)] |= match catalog.items[part.item].kind {
                ItemKind::Jumps => false,
                ItemKind::Relation(_) => !record.blobs[part.blob].pairs().is_empty(),
                _ => record.cells[part.cell].is_present(),
            };
        }
        for (item, it) in catalog.relations() {
            let is_target = remote::sources(world, it.relation, entity).next().is_some();
            has_for[usize::from(catalog.items[item].how.to_owner)] |= is_target;
        }
        has_for[1] |= has_for[0];
        self.sendable.iter_mut().zip(has_for).for_each(|(set, has)| set.put(slot_of(entity), has));
        has_for[1]
    }

    /// Reads one part from the world.
    fn update<S: Replicates>(&mut self, catalog: &Catalog<S>, world: &World<S>, slot: u32, part: Part) {
        let Self { tick, handles, records, saved, packed, relinks, .. } = self;
        let (item, entity, record) = (&catalog.items[part.item], handles[slot as usize], &mut records[slot as usize]);
        let mut has_changed = false;
        saved.bytes.clear();
        let is_present = match (&item.kind, entity) {
            (ItemKind::Component(it), Some(entity)) => (it.encode)(world, entity, saved),
            (&ItemKind::Partition(partition), Some(entity)) => {
                remote::state(world, entity, partition).map(|state| saved.number(state.into())).is_some()
            }
            (ItemKind::Relation(it), Some(entity)) => {
                let mut pairs = Vec::new();
                (it.encode)(world, entity, saved, &mut |target, mut payload| {
                    let mut bits = Bits::default();
                    item.leaves[0].pack(&mut payload, &mut bits);
                    pairs.push((target, bits));
                });
                if record.blobs[part.blob].pairs() != pairs && !self.renewed.has(slot) {
                    let mut old = BTreeMap::from_iter(record.blobs[part.blob].pairs().iter().map(|it| (it.0, &it.1)));
                    let mut note = |target| relinks.push(Relink { source: slot, item: part.item, target });
                    pairs.iter().filter(|it| old.remove(&it.0) != Some(&it.1)).for_each(|it| note(it.0));
                    old.into_keys().for_each(note);
                }
                record.blobs[part.blob] = Blob::Pairs(pairs);
                false
            }
            (ItemKind::Jumps, _) => {
                saved.bytes(&[record.jumps]);
                true
            }
            (ItemKind::Resource(it), _) => {
                it.encode(world, saved);
                true
            }
            (ItemKind::Chance, _) => {
                let lags =
                    predicted::<S>().into_iter().map(|it| world.time().step.wrapping_sub(remote::runs(world, it)));
                [world.seed()].into_iter().chain(lags).for_each(|word| saved.put::<u64>(&word));
                true
            }
            (_, None) => false,
        };
        if let Some(cause) = saved.failure.take() {
            self.fault = Some(Error::Unsendable { item: item.how.name, cause });
            return;
        }

        let (whole, cells) = record.cells[part.cell..].split_first_mut().expect("a part has a cell");
        if whole.is_present() != is_present {
            (whole.word, has_changed) = (*tick << 1 | u64::from(is_present), true);
        }
        let (mut bytes, mut blob, mut travel) = (saved.bytes.as_slice(), part.blob, 0);
        for (leaf, cell) in item.leaves.iter().zip(cells).filter(|_| is_present) {
            let is_same = if let Form::Word(kind) = leaf {
                let word = kind.take_saved(&mut bytes);
                let old = core::mem::replace(&mut cell.word, word);
                travel = travel
                    .max(kind.counted_width().map_or(0, |width| signed(word.wrapping_sub(old), width).unsigned_abs()));
                word == old
            } else {
                packed.clear();
                leaf.pack(&mut bytes, packed);
                blob += 1;
                let is_same = record.blobs[blob - 1].value() == Some(packed);
                if !is_same {
                    record.blobs[blob - 1] = Blob::Value(packed.clone());
                }
                is_same
            };
            if !is_same {
                (cell.changed, has_changed) = (*tick, true);
            }
        }
        if has_changed {
            whole.changed = *tick;
            for (progress, changed) in record.progress.iter_mut().zip(&mut self.changed).skip(part.to_owner.into()) {
                *progress = Progress { changed: *tick, travel: progress.travel.wrapping_add(travel.min(FAR)) };
                changed.put(slot, true);
            }
        }
    }
}

fn layout_of<S: Replicates>(catalog: &Catalog<S>, world: &World<S>, entity: Entity) -> Option<usize> {
    catalog.layout_of[world.archetype_of(entity)?.index()]
}
