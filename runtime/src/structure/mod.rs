//! Who exists, where, holding what and linked to whom: all of a world but its values.
//!
//! It does not change while systems run, so any number of them can share it.

mod checks;
mod holders;
mod links;
mod lists;
mod order;
mod slots;
mod table_set;
mod target_rows;
mod walk;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(crate) use holders::Holders;
pub use links::PairKey;
pub(crate) use links::{Group, Links};
pub(crate) use lists::Items;
pub(crate) use slots::Slots;
pub use slots::{Allocator, MAX_ENTITIES};
pub use table_set::{TableId, TableRange, TableSet, Tables};
pub(crate) use walk::{Toward, Walk};

use crate::schema::{Bundle, Cardinality, Component, Kind, Relation, Schema, State, StateStorage};
use crate::{Entity, Id, Site};

/// Where a living entity is.
#[derive(Clone, Copy)]
pub struct Location {
    pub table: TableId,
    pub(crate) row: u32,
    pub(crate) index: u32,
}

/// Adjacent rows of one table.
#[derive(Clone, Copy)]
pub struct Run {
    pub(crate) table: TableId,
    pub(crate) start: usize,
    pub len: usize,
}

impl Run {
    #[inline(always)]
    pub fn piece(self, offset: usize, len: usize) -> Self {
        Self { start: self.start + offset, len, ..self }
    }

    /// The entity `offset` rows into the run, whose index is known.
    #[inline(always)]
    pub fn at(self, offset: usize, index: u32) -> Location {
        Location { table: self.table, row: (self.start + offset) as u32, index }
    }
}

pub(crate) struct Table {
    /// The index of each row's entity.
    pub entities: Vec<u32>,
    pub flags: Box<[Flag]>,
}

/// The state of each row in a partition with `storage = "flag"`.
pub(crate) struct Flag {
    pub partition: usize,
    pub states: Vec<u8>,
}

pub struct Structure {
    pub(crate) slots: Slots,
    pub(crate) tables: Box<[Table]>,
    /// By component.
    pub(crate) holders: Box<[Holders]>,
    /// By relation.
    pub(crate) links: Box<[Links]>,
    /// By index: the last entity to die there, and where. Only debug builds fill it.
    pub(crate) graves: Vec<Option<(Entity, Site)>>,
}

impl Structure {
    pub(crate) fn new<S: Schema>() -> Self {
        let table = |&archetype| {
            let partitions = S::INFO.archetype(archetype).partitions.iter();
            let flags = partitions.filter(|(_, storage)| *storage == StateStorage::Flag);
            let flags = flags.map(|(partition, _)| Flag { partition: partition.index(), states: Vec::new() });
            Table { entities: Vec::new(), flags: flags.collect() }
        };
        let links = S::INFO.relations.iter().map(|info| info.cardinality == Cardinality::ManyToMany);
        Self {
            slots: Slots::default(),
            tables: S::INFO.tables.iter().map(table).collect(),
            holders: S::Component::ALL.iter().map(|_| Holders::default()).collect(),
            links: links.map(|many_to_many| Links { many_to_many, ..Links::default() }).collect(),
            graves: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn locate(&self, entity: Entity) -> Option<Location> {
        self.slots.locate(entity)
    }

    #[inline(always)]
    pub fn entity(&self, at: Location) -> Entity {
        self.slots.entity(at.index)
    }

    #[inline(always)]
    pub(crate) fn rows(&self, table: TableId) -> &[u32] {
        self.tables[table.index()].entities.as_slice()
    }

    /// The index of each entity in the run.
    #[inline(always)]
    pub fn indices(&self, run: Run) -> &[u32] {
        &self.rows(run.table)[run.start..run.start + run.len]
    }

    #[inline]
    pub(crate) fn count(&self, tables: &TableSet) -> usize {
        tables.iter().map(|table| self.rows(table).len()).sum()
    }

    /// Every row of the tables, in order.
    #[inline]
    pub(crate) fn scan(&self, tables: &TableSet) -> Scan<'_> {
        Scan { structure: self, tables: tables.iter(), table: TableId(0), rows: &[], row: 0 }
    }

    #[inline(always)]
    pub fn has<S: Schema, C: Component<S>>(&self, at: Location) -> bool {
        C::REQUIRED_IN.contains(at.table)
            || !C::OPTIONAL_IN.is_empty() && self.holders[C::KIND.index()].row(at.index).is_some()
    }

    #[inline(always)]
    pub(crate) fn links<S: Schema, R: Relation<S>>(&self) -> &Links {
        &self.links[R::KIND.index()]
    }

    /// The keys of the target's pairs, in link order; none if it is dead.
    #[inline(always)]
    pub(crate) fn arriving<S: Schema, R: Relation<S>>(&self, target: Entity) -> Items<'_> {
        self.locate(target).map_or(Items(&[]), |at| self.links::<S, R>().by_target.iter(at.index))
    }

    /// The indices of the target's sources, in link order; none if it is dead.
    #[inline(always)]
    pub(crate) fn sources_of<S: Schema, R: Relation<S>>(
        &self,
        target: Entity,
    ) -> impl Iterator<Item = u32> + use<'_, S, R> {
        let (links, keys) = (self.links::<S, R>(), self.arriving::<S, R>(target));
        keys.map(|key| links.source_as(PairKey(key), S::INFO.relation(R::KIND).cardinality == Cardinality::ManyToMany))
    }

    #[inline(always)]
    pub fn is_source<S: Schema, R: Relation<S>>(&self, at: Location) -> bool {
        match S::INFO.relation(R::KIND).cardinality {
            Cardinality::ManyToMany => self.links::<S, R>().is_source(at.index),
            _ => self.links::<S, R>().is_used(PairKey(at.index)),
        }
    }

    #[inline(always)]
    pub fn is_target<S: Schema, R: Relation<S>>(&self, at: Location) -> bool {
        !self.links::<S, R>().by_target.is_empty(at.index)
    }

    #[inline(always)]
    pub fn is_in<P: State>(&self, at: Location, state: P) -> bool {
        self.state::<P::Schema>(at, P::PARTITION) == Some(state.index() as u8)
    }

    #[inline(always)]
    pub(crate) fn state_of<P: State>(&self, at: Location) -> Option<P> {
        P::ALL.get(usize::from(self.state::<P::Schema>(at, P::PARTITION)?)).copied()
    }

    #[inline(always)]
    pub(crate) fn state<S: Schema>(&self, at: Location, partition: S::Partition) -> Option<u8> {
        let archetype = S::INFO.archetype(S::INFO.archetype_at(at.table));
        match archetype.storage_of(partition)? {
            StateStorage::Tables { stride } => Some(archetype.state_in(at.table, partition, stride)),
            StateStorage::Flag => self.flag(at.table, partition.index()).get(at.row as usize).copied(),
        }
    }

    #[inline(always)]
    fn flag(&self, table: TableId, partition: usize) -> &[u8] {
        let flag = self.tables[table.index()].flags.iter().find(|flag| flag.partition == partition);
        flag.map_or(&[], |flag| &flag.states)
    }

    /// The state of each row of the run, in a flag partition that its table has.
    #[inline(always)]
    pub fn states<P: State>(&self, run: Run) -> &[u8] {
        &self.flag(run.table, P::PARTITION.index())[run.start..run.start + run.len]
    }

    /// Does nothing unless the table has the partition as a flag.
    #[inline(always)]
    pub(crate) fn set_flag(&mut self, at: Location, partition: usize, state: u8) {
        if let Some(flag) = self.tables[at.table.index()].flags.iter_mut().find(|flag| flag.partition == partition) {
            flag.states[at.row as usize] = state;
        }
    }

    /// Adds a last row, in the default state of every flag. The caller updates the slot.
    #[inline(always)]
    pub(crate) fn push_row<S: Schema>(&mut self, archetype: S::Archetype, table: TableId, index: u32) -> Location {
        let info = S::INFO.archetype(archetype);
        let rows = &mut self.tables[table.index()];
        let row = rows.entities.len() as u32;
        rows.entities.push(index);
        if !info.partitions.is_empty() {
            rows.flags.iter_mut().for_each(|flag| flag.states.push(0));
        }
        if let Some(relation) = info.grouped_by {
            self.links[relation.index()].tidy = false;
        }
        self.note_new_row::<S>(archetype, index);
        Location { table, row, index }
    }

    /// [`push_row`](Self::push_row) for this many new entities, whose handles it returns.
    #[inline(never)]
    pub(crate) fn push_rows<A: Bundle>(
        &mut self,
        allocator: &mut Allocator,
        table: TableId,
        count: usize,
    ) -> Vec<Id<A>> {
        let (info, rows) = (A::Schema::INFO.archetype(A::KIND), &mut self.tables[table.index()]);
        let first = rows.entities.len();
        let ids: Vec<Id<A>> = allocator.occupy_all(&mut self.slots, table, first as u32..(first + count) as u32);
        rows.entities.extend(ids.iter().map(|&id| Entity::from(id).index));
        rows.flags.iter_mut().for_each(|flag| flag.states.resize(first + count, 0));
        if let Some(relation) = info.grouped_by.filter(|_| count > 0) {
            self.links[relation.index()].tidy = false;
        }
        ids.iter().for_each(|&id| self.note_new_row::<A::Schema>(A::KIND, Entity::from(id).index));
        ids
    }

    /// Fills the row with the table's last. The caller updates the slot of the entity that left.
    #[inline(always)]
    pub(crate) fn swap_remove_row<S: Schema>(&mut self, archetype: S::Archetype, at: Location) {
        let info = S::INFO.archetype(archetype);
        let (rows, row) = (&mut self.tables[at.table.index()], at.row as usize);
        if !info.partitions.is_empty() {
            rows.flags.iter_mut().for_each(|flag| _ = flag.states.swap_remove(row));
        }
        if let Some(last) = rows.entities.pop()
            && let Some(gap) = rows.entities.get_mut(row)
        {
            *gap = last;
            self.slots.set_row(last, at.row);
            self.note_new_row::<S>(archetype, last);
        }
        if let Some(relation) = info.grouped_by {
            self.links[relation.index()].tidy = false;
        }
    }

    /// Moves a row, with its flags, to another table of its archetype.
    #[inline(always)]
    pub(crate) fn move_row<S: Schema>(&mut self, archetype: S::Archetype, from: Location, table: TableId) -> Location {
        let to = self.push_row::<S>(archetype, table, from.index);
        for flag in 0..self.tables[table.index()].flags.len() {
            let state = self.tables[from.table.index()].flags[flag].states[from.row as usize];
            self.tables[table.index()].flags[flag].states[to.row as usize] = state;
        }
        self.swap_remove_row::<S>(archetype, from);
        self.slots.set_place(from.index, table, to.row);
        to
    }
}

#[derive(Clone)]
pub(crate) struct Scan<'a> {
    structure: &'a Structure,
    tables: Tables,
    table: TableId,
    rows: &'a [u32],
    row: usize,
}

impl Iterator for Scan<'_> {
    type Item = Location;

    #[inline(always)]
    fn next(&mut self) -> Option<Location> {
        while self.row >= self.rows.len() {
            self.table = self.tables.next()?;
            (self.rows, self.row) = (self.structure.rows(self.table), 0);
        }
        self.row += 1;
        Some(Location { table: self.table, row: self.row as u32 - 1, index: self.rows[self.row - 1] })
    }
}

/// The item at `index`, after filling the vector up to it if need be.
#[inline(always)]
pub(crate) fn grown<T: Copy>(items: &mut Vec<T>, index: u32, filler: T) -> &mut T {
    grown_with(items, index, move || filler)
}

#[inline(always)]
pub(crate) fn grown_with<T>(items: &mut Vec<T>, index: u32, filler: impl FnMut() -> T) -> &mut T {
    #[cold]
    #[inline(never)]
    fn grow<T>(items: &mut Vec<T>, index: usize, filler: impl FnMut() -> T) -> &mut T {
        // Filling ahead spares a call for each of a row of new entities.
        items.resize_with((index + 1).next_multiple_of(256), filler);
        &mut items[index]
    }

    let index = index as usize;
    if index < items.len() { &mut items[index] } else { grow(items, index, filler) }
}
