//! Making a client's world like the mirrors, and finding where it has strayed from them.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use ecsgen_runtime::internal::{Subject, remote};
use ecsgen_runtime::{Cursor, Entity, Kind, Replicates, World};

use super::blend::Blending;
use super::mirror::Mirror;
use crate::catalog::{Catalog, ItemKind, RESOURCES, predicted};

pub(super) struct Replica<S: Replicates> {
    /// By slot.
    pub mirrors: BTreeMap<u32, Mirror>,
    /// The slots for which records have come since the last update.
    pub received: BTreeSet<u32>,
    /// Those of the owned entities.
    pub owned: BTreeSet<u32>,
    /// The sources with a pair that could not be linked yet: its target has not come, or an older pair is in its way.
    unlinked: BTreeSet<u32>,
    cursor: Cursor<S>,
    saved: Vec<u8>,
}

impl<S: Replicates> Default for Replica<S> {
    fn default() -> Self {
        let (mirrors, received, owned, unlinked, cursor, saved) = Default::default();
        Self { mirrors, received, owned, unlinked, cursor, saved }
    }
}

fn slot_of(entity: Entity) -> u32 {
    entity.index() + 1
}

/// Moves the mirror's entity to a state, unless it is there.
fn enter<S: Replicates>(
    catalog: &Catalog<S>,
    world: &mut World<S>,
    mirror: &Mirror,
    (partition, state): (S::Partition, u8),
    saved: &mut Vec<u8>,
) {
    let Some((entity, archetype)) = mirror.handle.zip(catalog.layouts[mirror.layout].archetype) else { return };
    if remote::state(world, entity, partition).is_some_and(|present| present != state) {
        let data = S::INFO.archetypes[archetype.index()].of_states.iter();
        let data = data.filter(|it| it.partition == partition && it.states.contains(&state));
        let values = mirror.values(catalog, &|component| data.clone().any(|it| it.component == component), saved);
        remote::move_to(world, entity, (partition, state), values);
    }
}

impl<S: Replicates> Replica<S> {
    pub fn put(&mut self, slot: u32, mirror: Option<Mirror>) {
        self.received.insert(slot);
        match mirror.as_ref().is_some_and(|mirror| mirror.is_owned && slot > 0) {
            true => self.owned.insert(slot),
            false => self.owned.remove(&slot),
        };
        match mirror {
            Some(mirror) => self.mirrors.insert(slot, mirror),
            None => self.mirrors.remove(&slot),
        };
    }

    pub fn owned_entities(&self) -> impl Iterator<Item = Entity> {
        self.owned.iter().filter_map(|slot| self.mirrors[slot].handle)
    }

    /// Undoes what the client has done to entities of others. What it has done to its own waits for the next correction.
    pub fn put_back_strays(&mut self, catalog: &Catalog<S>, world: &mut World<S>, blending: &mut Blending<S>) {
        let (changes, mut strays) = (world.changes(&mut self.cursor), BTreeSet::new());
        let jumped = Vec::from_iter(changes.teleported());
        let mut note = |entity: Entity, item: Option<usize>| {
            if let Some(mirror) = self.mirrors.get_mut(&slot_of(entity)).filter(|it| it.handle == Some(entity)) {
                let part = item.and_then(|item| catalog.layouts[mirror.layout].part_of[item]);
                part.into_iter().for_each(|part| mirror.is_due[part] = true);
                // What has come for it meanwhile is applied with the rest of its packet.
                strays.extend(Some(slot_of(entity)).filter(|slot| !mirror.is_owned && !self.received.contains(slot)));
            }
        };
        changes.gone().iter().copied().chain(changes.moved()).for_each(|entity| note(entity, None));
        for (position, item) in catalog.items.iter().enumerate() {
            let subject = match &item.kind {
                ItemKind::Component(it) => Subject::Component(it.component),
                ItemKind::Relation(it) => Subject::Relation(it.relation),
                _ => continue,
            };
            changes.touched(subject).for_each(|entity| note(entity, Some(position)));
        }
        jumped.into_iter().for_each(|entity| blending.jump(world, entity));
        if !strays.is_empty() {
            self.apply(catalog, world, &strays);
            strays.iter().filter_map(|slot| self.mirrors[slot].handle).for_each(|it| blending.settle(world, it));
        }
    }

    /// Makes the entities of these slots like their mirrors.
    pub fn apply(&mut self, catalog: &Catalog<S>, world: &mut World<S>, slots: &BTreeSet<u32>) {
        remote::mirror(world, |world| {
            for &slot in slots.range(1..) {
                let wanted = self.mirrors.get(&slot).and_then(|mirror| mirror.handle);
                if let Some(other) = remote::occupant(world, slot - 1).filter(|&it| Some(it) != wanted) {
                    self.detach(catalog, world, other);
                    _ = world.despawn(other);
                }
                wanted.into_iter().for_each(|entity| self.shape(catalog, world, entity));
            }
            self.link(catalog, world);
            if !S::NEEDS.is_empty() {
                let mut slots = slots.clone();
                slots.extend(world.changes(&mut self.cursor).reshaped().map(slot_of));
                slots.into_iter().for_each(|slot| self.meet_needs(catalog, world, slot));
            }
        });
        // None of this is a stray.
        world.changes(&mut self.cursor);
    }

    /// Removes an entity's replicated pairs, so that it takes no other with it. The server says which die.
    fn detach(&mut self, catalog: &Catalog<S>, world: &mut World<S>, entity: Entity) {
        for (_, it) in catalog.relations() {
            (it.retain)(world, entity, &|_| false);
            for source in Vec::from_iter(remote::sources(world, it.relation, entity)) {
                (it.retain)(world, source, &|target| target != Some(entity));
                self.unlinked.insert(slot_of(source));
            }
        }
    }

    /// Brings an entity to its archetype, values and states.
    fn shape(&mut self, catalog: &Catalog<S>, world: &mut World<S>, entity: Entity) {
        let Self { mirrors, unlinked, saved, .. } = self;
        let Some(mirror) = mirrors.get_mut(&slot_of(entity)) else { return };
        let layout = &catalog.layouts[mirror.layout];
        let Some(archetype) = layout.archetype else { return };
        let (info, present) = (&S::INFO.archetypes[archetype.index()], world.archetype_of(entity));
        if present != Some(archetype) {
            mirror.is_due.fill(true);
        }
        let mut values = |wanted: &dyn Fn(S::Component) -> bool| mirror.values(catalog, wanted, saved);
        if present.is_none() {
            let states = mirror.states(catalog).map(|(it, state)| (it, remote::within_needs(world, entity, it, state)));
            remote::place(world, entity, archetype, states.collect(), values(&|_| true));
        } else {
            if present != Some(archetype) {
                for (_, it) in catalog.relations() {
                    unlinked.extend(remote::sources(world, it.relation, entity).map(slot_of));
                }
                remote::convert(world, entity, archetype, values(&|it| info.required.contains(&it)));
            }
            for (part, _) in layout.parts.iter().zip(&mirror.is_due).filter(|(_, is_due)| **is_due) {
                let ItemKind::Component(it) = &catalog.items[part.item].kind else { continue };
                // The data of a state is refused until the entity is in that state, and comes with the move.
                let value = match values(&|component| component == it.component).pop() {
                    None if world.remove_value(entity, it.component).is_err() && part.to_owner && !mirror.is_owned => {
                        remote::default_in::<S>(archetype, it.component)
                    }
                    value => value,
                };
                value.into_iter().for_each(|value| _ = world.insert_value(entity, value));
            }
            for (partition, state) in mirror.states(catalog) {
                // Otherwise the pair may be yet to come.
                if remote::within_needs(world, entity, partition, state) == state {
                    enter(catalog, world, mirror, (partition, state), saved);
                }
            }
        }
        for (part, is_due) in layout.parts.iter().zip(&mut mirror.is_due) {
            if core::mem::take(is_due) && matches!(catalog.items[part.item].kind, ItemKind::Relation(_)) {
                unlinked.insert(slot_of(entity));
            }
        }
    }

    /// Once pairs are linked, moves an entity to each of its states, or to the `otherwise` of one whose pair it lacks.
    fn meet_needs(&mut self, catalog: &Catalog<S>, world: &mut World<S>, slot: u32) {
        let Some((mirror, entity)) = self.mirrors.get(&slot).and_then(|it| Some((it, it.handle?))) else { return };
        for (partition, state) in mirror.states(catalog) {
            let shown = remote::within_needs(world, entity, partition, state);
            enter(catalog, world, mirror, (partition, shown), &mut self.saved);
            let Some(archetype) = catalog.layouts[mirror.layout].archetype.filter(|_| shown != state) else { continue };
            // The entity may have been in that state already, with data that the server's no longer has.
            for data in S::INFO.archetypes[archetype.index()].of_states {
                if data.partition == partition && data.states.contains(&shown) && !data.states.contains(&state) {
                    let default = remote::default_in::<S>(archetype, data.component);
                    let is_sent = S::REPLICATED.iter().any(|how| how.name == data.component.name());
                    default.into_iter().filter(|_| is_sent).for_each(|value| _ = world.insert_value(entity, value));
                }
            }
        }
    }

    /// All pairs that must go do so before any is made, since they could be in the way.
    fn link(&mut self, catalog: &Catalog<S>, world: &mut World<S>) {
        let mut lists = Vec::new();
        for slot in core::mem::take(&mut self.unlinked) {
            let Some((mirror, source)) = self.mirrors.get(&slot).and_then(|it| Some((it, it.handle?))) else {
                continue;
            };
            let layout = &catalog.layouts[mirror.layout];
            for (it, part) in
                catalog.relations().filter_map(|(item, it)| Some((it, layout.parts[layout.part_of[item]?])))
            {
                let pairs = mirror.blobs[part.blob].pairs();
                let targets = BTreeSet::from_iter(pairs.iter().map(|pair| pair.0));
                // Of a symmetric pair that goes to owners, only an end that is owned tells.
                let defers = it.is_symmetric && part.to_owner && !mirror.is_owned;
                let is_owned = |target: Option<Entity>| target.is_some_and(|it| self.owned.contains(&slot_of(it)));
                (it.retain)(world, source, &|target| targets.contains(&target) || defers && is_owned(target));
                lists.push((source, it, pairs));
            }
        }
        for (source, it, pairs) in lists {
            for (target, payload) in pairs {
                if !(it.link)(world, source, *target, payload) {
                    self.unlinked.insert(slot_of(source));
                }
            }
        }
    }

    /// Gives the world the resources that have come. With `base`, also those that prediction has taken on from that step.
    pub fn apply_resources(&mut self, catalog: &Catalog<S>, world: &mut World<S>, base: Option<u64>) {
        let Some(mirror) = self.mirrors.get_mut(&0) else { return };
        for (position, part) in catalog.layouts[RESOURCES].parts.iter().enumerate() {
            let item = &catalog.items[part.item];
            let is_due =
                if item.how.is_predicted { base.is_some() } else { core::mem::take(&mut mirror.is_due[position]) };
            match (&item.kind, base) {
                (ItemKind::Resource(it), _) if is_due && mirror.value(catalog, part, &mut self.saved) => {
                    it.assign(world, &self.saved);
                }
                (ItemKind::Chance, Some(step)) => {
                    world.set_seed(mirror.words[part.cell + 1]);
                    for (system, &lag) in predicted::<S>().into_iter().zip(&mirror.words[part.cell + 2..]) {
                        // The count must be able to rise, whatever a server claims.
                        remote::set_runs(world, system, step.wrapping_sub(lag) & u64::MAX >> 1);
                    }
                }
                _ => {}
            }
        }
    }
}
