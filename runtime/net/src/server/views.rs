//! What one client sees, and how much of that it is known to have.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use ecsgen_runtime::internal::remote;
use ecsgen_runtime::{Entity, Replicates, World};

use super::Sight;
use super::set::{Set, slots_in};
use super::table::{Table, slot_of};
use crate::ClientId;
use crate::catalog::Catalog;

/// For at least how many ticks a client still gets the events that name an entity which it saw die.
const MOURNING: u64 = 256;

/// One slot as one client has it. The numbers are ticks.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct View {
    pub handle: Option<Entity>,
    /// False while the client is being told that the entity has gone.
    pub is_present: bool,
    pub is_owner: bool,
    /// Whether the client is known to have some version of the entity.
    pub has_arrived: bool,
    /// While a record of the slot is in the stream, no other is sent, which could overtake it.
    pub is_streaming: bool,
    /// Until a version from this tick on is acknowledged, the record is sent whole.
    pub since: u64,
    /// The client has this version or a later one.
    pub acknowledged: u64,
    /// The record's travel then.
    pub travel: u64,
    /// When those of its pairs that the client sees last changed.
    pub targets_changed: u64,
    /// The relations of which the client may lack such a change, by their positions among the items, modulo 32.
    relinked: u32,
    /// The latest send, or 0.
    pub sent: u64,
    /// What its priority grows from.
    pub waits_since: u64,
}

impl View {
    pub fn lacks_pairs(&self, item: usize) -> bool {
        self.targets_changed > self.acknowledged && self.relinked >> (item % 32) & 1 == 1
    }
}

#[derive(Default)]
pub(super) struct Views {
    /// By slot: one more than the position of its view, or 0.
    positions: Vec<u32>,
    views: Vec<View>,
    free: Vec<u32>,
    /// The slots whose views are present.
    pub present: Set,
    /// The slots that may have something to send.
    pub pending: Set,
    pub owned: Set,
    sees_all: bool,
    shown: Set,
    /// With `sees_all`, the handle last hidden in each slot. It outlives its entity, which an event may still name and a
    /// restore or a load may bring back.
    hidden: BTreeMap<u32, Entity>,
    /// The entities that have lately died in sight, each with that tick and whether the client owned it.
    departed: BTreeMap<Entity, (u64, bool)>,
    /// What the game has said since the last send. Until then, the table may not know the handles.
    sight: Vec<Entity>,
    has_new_sight: bool,
    edits: Vec<(Entity, bool)>,
    has_begun: bool,
}

impl Views {
    pub fn new(sight: Sight) -> Self {
        Self { sees_all: sight == Sight::Everything, ..Self::default() }
    }

    pub fn set_sight(&mut self, entities: impl Iterator<Item = Entity>) {
        self.edits.clear();
        self.hidden.clear();
        self.sight.clear();
        self.sight.extend(entities);
        (self.has_new_sight, self.sees_all) = (true, false);
    }

    pub fn set_shown(&mut self, entity: Entity, is_shown: bool) {
        self.edits.push((entity, is_shown));
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&View> {
        self.views.get((*self.positions.get(slot as usize)? as usize).wrapping_sub(1))
    }

    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut View> {
        self.views.get_mut((*self.positions.get(slot as usize)? as usize).wrapping_sub(1))
    }

    /// Reads some views in a loop so short that their cache misses overlap.
    #[inline]
    pub fn warm(&self, slots: impl Iterator<Item = u32>) {
        core::hint::black_box(slots.filter_map(|slot| self.get(slot)).fold(0, |any, view| any | view.since));
    }

    /// The view of an entity that the client was last meant to have.
    pub fn of(&self, entity: Entity) -> Option<&View> {
        self.get(slot_of(entity)).filter(|view| view.is_present && view.handle == Some(entity))
    }

    /// Whether the client may know of an entity, be that replicated or not, and alive or dead.
    pub fn may_know(&self, table: &Table, entity: Entity) -> bool {
        let slot = slot_of(entity);
        if table.find(entity).is_some() {
            return self.owned.has(slot) || self.shown.has(slot) != self.sees_all && !table.is_secret(slot);
        }
        // Only the last is remembered, so any earlier one may have been concealed too.
        let secret = table.records.get(slot as usize).map_or(0, |record| record.last_secret);
        let concealed = self.hidden.get(&slot).map_or(secret, |hidden| secret.max(hidden.generation()));
        self.owned_at_death(entity).is_some() || self.sees_all && entity.generation() > concealed
    }

    /// Whether the client owns an entity, or did when that died.
    pub fn owns(&self, table: &Table, entity: Entity) -> bool {
        table.find(entity).map_or_else(|| self.owned_at_death(entity) == Some(true), |slot| self.owned.has(slot))
    }

    /// `None` unless the client saw it die. The views are still those of the last tick.
    fn owned_at_death(&self, entity: Entity) -> Option<bool> {
        self.of(entity).map(|view| view.is_owner).or_else(|| self.departed.get(&entity).map(|departed| departed.1))
    }

    fn remove(&mut self, slot: u32) {
        self.free.push(core::mem::take(&mut self.positions[slot as usize]));
        self.pending.put(slot, false);
    }

    /// Takes in who owns what, and what the game has shown. With `sees_all`, `shown` has the exceptions.
    pub fn follow_sight(&mut self, table: &Table, client: ClientId) {
        let all = if core::mem::replace(&mut self.has_begun, true) { 0..0 } else { 1..table.records.len() as u32 };
        for slot in all.chain(table.reowned.iter().copied()) {
            self.owned.put(slot, table.records[slot as usize].owner == client);
        }
        self.owned.put(0, true);
        if core::mem::take(&mut self.has_new_sight) {
            self.shown.clear();
            self.sight.iter().filter_map(|&entity| table.find(entity)).for_each(|slot| self.shown.put(slot, true));
        } else {
            for position in 0..table.records.len().div_ceil(64) {
                *self.shown.word_mut(position) &= !table.gone.word(position);
            }
        }
        for position in 0..if self.hidden.is_empty() { 0 } else { table.records.len().div_ceil(64) } {
            for slot in slots_in(position, table.renewed.word(position)) {
                self.shown.put(slot, self.hidden.get(&slot).is_some_and(|&hidden| table.find(hidden).is_some()));
            }
        }
        for (entity, is_shown) in self.edits.drain(..) {
            let (slot, is_alive) = (slot_of(entity), table.find(entity).is_some());
            if is_alive {
                self.shown.put(slot, is_shown != self.sees_all);
            }
            let last = self.hidden.get(&slot).copied();
            let is_later = |last: Entity| table.find(last).is_none() && last.generation() < entity.generation();
            if is_shown && last == Some(entity) {
                self.hidden.remove(&slot);
            } else if !is_shown && self.sees_all && (is_alive || last.is_none_or(is_later)) {
                self.hidden.insert(slot, entity);
            }
        }
    }

    /// Makes the views follow the table, and finds those with something new to send.
    pub fn follow_table<S: Replicates>(&mut self, catalog: &Catalog<S>, table: &Table, world: &World<S>) {
        let (mut turned, exceptions) = (Vec::new(), if self.sees_all { u64::MAX } else { 0 });
        let has_relations = catalog.relations().next().is_some();
        if !catalog.outgoing.is_empty() {
            self.mourn(table);
        }
        // A pair matters if the client saw its target at the last tick, or does at this one.
        self.follow_relinks(catalog, table);
        for position in 0..table.records.len().div_ceil(64) {
            let (owned, shown) = (self.owned.word(position), self.shown.word(position) ^ exceptions);
            let wanted = table.sendable[0].word(position) & shown | table.sendable[1].word(position) & owned;
            let flipped = wanted ^ core::mem::replace(self.present.word_mut(position), wanted);
            let anew = flipped | wanted & table.renewed.word(position);
            let changed = table.changed[0].word(position) | table.changed[1].word(position) & owned;
            *self.pending.word_mut(position) |= anew | wanted & changed;
            slots_in(position, anew).for_each(|slot| self.begin(table, slot));
            turned.extend(slots_in(position, if has_relations { flipped } else { 0 }));
        }
        for &slot in &table.reowned {
            if self.get(slot).is_some_and(|view| view.is_present && view.is_owner != self.owned.has(slot)) {
                self.begin(table, slot);
                self.pending.put(slot, true);
            }
        }
        self.follow_relinks(catalog, table);
        for target in turned.into_iter().filter_map(|slot| table.handles[slot as usize]) {
            for (item, it) in catalog.relations() {
                remote::sources(world, it.relation, target)
                    .for_each(|it| self.relink(catalog, table, slot_of(it), item));
            }
        }
    }

    /// Notes the entities that have died in sight, before their views go.
    fn mourn(&mut self, table: &Table) {
        if table.tick.is_multiple_of(MOURNING) {
            self.departed.retain(|_, departed| table.tick - departed.0 <= MOURNING);
        }
        for position in 0..table.records.len().div_ceil(64) {
            for slot in slots_in(position, table.gone.word(position) & self.present.word(position)) {
                let departed = self.get(slot).and_then(|view| Some((view.handle?, (table.tick, view.is_owner))));
                self.departed.extend(departed);
            }
        }
    }

    fn follow_relinks<S: Replicates>(&mut self, catalog: &Catalog<S>, table: &Table) {
        for it in &table.relinks {
            if it.target.is_none_or(|target| self.of(target).is_some()) {
                self.relink(catalog, table, it.source, it.item);
            }
        }
    }

    /// The pairs that the client sees of one source and relation have changed.
    fn relink<S: Replicates>(&mut self, catalog: &Catalog<S>, table: &Table, source: u32, item: usize) {
        let is_told = |view: &&mut View| view.is_present && (view.is_owner || !catalog.items[item].how.to_owner);
        if let Some(view) = self.get_mut(source).filter(is_told) {
            let earlier = if view.targets_changed > view.acknowledged { view.relinked } else { 0 };
            (view.targets_changed, view.relinked) = (table.tick, earlier | 1 << (item % 32));
            self.pending.put(source, true);
        }
    }

    /// Starts a slot afresh, since its entity has come, gone or been renewed, or the client has gained or lost it.
    fn begin(&mut self, table: &Table, slot: u32) {
        if self.get(slot).is_none() {
            let position = self.free.pop().unwrap_or_else(|| {
                self.views.push(View::default());
                self.views.len() as u32
            });
            self.positions.resize(self.positions.len().max(slot as usize + 1), 0);
            self.positions[slot as usize] = position;
            self.views[position as usize - 1] = View { waits_since: table.tick, ..View::default() };
        }
        let (handle, is_present, is_owner) =
            (table.handles[slot as usize], self.present.has(slot), self.owned.has(slot));
        let Some(view) = self.get_mut(slot) else { return };
        let has_arrived = view.has_arrived && is_present && view.handle == handle;
        *view = View { handle, is_present, is_owner, has_arrived, since: table.tick, ..*view };
        if !is_present && view.sent == 0 {
            self.remove(slot);
        }
    }

    /// The client has the version of this tick.
    #[inline]
    pub fn acknowledge(&mut self, slot: u32, tick: u64, travel: u64) {
        let Some(view) = self.get_mut(slot).filter(|view| tick >= view.since && tick > view.acknowledged) else {
            return;
        };
        (view.acknowledged, view.travel, view.has_arrived) = (tick, travel, view.is_present);
        if !view.is_present {
            self.remove(slot);
        }
    }

    /// The client will never get the version of this tick.
    pub fn lose(&mut self, slot: u32, tick: u64) {
        if self.get(slot).is_some_and(|view| view.sent == tick) {
            self.pending.put(slot, true);
        }
    }
}
