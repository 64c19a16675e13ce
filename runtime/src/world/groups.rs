//! Keeping the sources of each target of a `grouped` relation in adjacent rows.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::World;
use crate::schema::{Component, Ref, Relation, Schema, StoreOp};
use crate::storage::{Column, Store};
use crate::structure::{self, PairKey, Run, Structure, TableId, grown};
use crate::{Entity, Handle};

/// Adjacent rows whose entities all have one target.
pub struct Group<'a, S: Schema, R> {
    world: &'a World<S>,
    rows: Run,
    relation: PhantomData<fn() -> R>,
}

impl<'a, S: Schema, R: Relation<S>> Group<'a, S, R> {
    /// The number of rows, which is never zero.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.rows.len
    }

    /// The entities, in row order.
    pub fn sources(&self) -> impl Iterator<Item = R::Source> + use<'a, S, R> {
        let structure = &self.world.structure;
        structure.indices(self.rows).iter().map(|&index| Handle::assume(structure.slots.entity(index)))
    }

    /// The values of a component, whatever its layout; none unless the rows' archetype requires it.
    #[inline(always)]
    pub fn values<C: Component<S>>(&self) -> impl Iterator<Item = Ref<'a, S, C>> + use<'a, S, R, C> {
        let Run { table, start, len } = self.rows;
        let column = C::REQUIRED_IN.contains(table).then(|| &C::store(&self.world.stores).columns[table.index()]);
        column.into_iter().flat_map(move |column| column.range(start, len))
    }

    /// The component's columns, if the rows' archetype requires it: a slice of values if its layout is whole, and a
    /// tuple with a slice for each field if it is split. Give the component a `layout` before relying on either.
    #[inline(always)]
    pub fn columns<C: Component<S>>(&self) -> Option<<C::Column as Column>::Slices<'a>> {
        C::REQUIRED_IN.contains(self.rows.table).then(|| C::store(&self.world.stores).slices(self.rows))
    }
}

impl<S: Schema> World<S> {
    /// The target's sources as groups of adjacent rows.
    ///
    /// A `grouped` relation has one group per table after every flush and after [`regroup`](Self::regroup). Between
    /// a change and then, and for any other relation, each source is a group of its own.
    #[inline]
    pub fn groups<R: Relation<S>>(&self, target: impl Into<Entity>) -> impl Iterator<Item = Group<'_, S, R>> {
        let (target, links) = (target.into(), self.structure.links::<S, R>());
        let tidy = S::INFO.relation(R::KIND).grouped && links.tidy && self.contains(target);
        let groups =
            if tidy { &links.groups[links.groups.partition_point(|group| group.target < target.index)..] } else { &[] };
        let groups = groups.iter().take_while(move |group| group.target == target.index).map(|group| group.rows);
        let singles = self.structure.sources_of::<S, R>(target).take(if tidy { 0 } else { usize::MAX });
        let singles = singles.map(|index| self.structure.slots.at(index));
        let singles = singles.map(|at| Run { table: at.table, start: at.row as usize, len: 1 });
        groups.chain(singles).map(|rows| Group { world: self, rows, relation: PhantomData })
    }

    /// Brings the rows of every `grouped` relation into order, as each flush does. If one has changed, this reads all
    /// its sources and moves those that are out of place.
    #[inline(always)]
    pub fn regroup(&mut self) {
        for (position, info) in S::INFO.relations.iter().enumerate() {
            if info.grouped && !self.structure.links[position].tidy {
                self.regroup_relation(position);
            }
        }
    }

    #[inline(never)]
    pub(crate) fn regroup_relation(&mut self, relation: usize) {
        struct SwapRows<'a>(TableId, &'a [(u32, u32)]);

        impl<S: Schema> StoreOp<S> for SwapRows<'_> {
            type Output = ();

            fn apply<C: Component<S>>(&mut self, store: &mut Store<S, C>) {
                store.swap_rows(self.0, self.1);
            }
        }

        self.structure.links[relation].groups.clear();
        for table in S::INFO.relations[relation].sources.iter() {
            let swaps = self.work.regrouping.sort(&mut self.structure, relation, table);
            S::each_required(S::INFO.archetype_at(table), &mut self.stores, &mut SwapRows(table, swaps));
        }
        let links = &mut self.structure.links[relation];
        links.groups.sort_unstable_by_key(|group| (group.target, group.rows.table));
        links.tidy = true;
    }
}

/// Space for sorting one table by target, in place. A row that already lies among its group stays where it is.
#[derive(Default)]
pub(super) struct Regrouping {
    /// By row: 0 for no target, or one more than the target's index.
    keys: Vec<u32>,
    /// By key: the size of its group, and later the first of its rows that may be out of place. All zero between uses.
    cursors: Vec<u32>,
    /// Each key in use, with the end of its group.
    groups: Vec<(u32, u32)>,
    swaps: Vec<(u32, u32)>,
}

impl Regrouping {
    /// Sorts the table in the structure, records its groups, and returns the swaps that the columns must repeat.
    fn sort(&mut self, structure: &mut Structure, relation: usize, table: TableId) -> &[(u32, u32)] {
        let Self { keys, cursors, groups, swaps } = self;
        let (links, rows) = (&mut structure.links[relation], &mut structure.tables[table.index()]);
        keys.clear();
        keys.extend(rows.entities.iter().map(|&index| links.target(PairKey(index)).map_or(0, |target| target + 1)));
        for &key in keys.iter() {
            let size = grown(cursors, key, 0);
            if *size == 0 {
                groups.push((key, 0));
            }
            *size += 1;
        }
        // Sources with no target go last, where new rows arrive.
        groups.sort_unstable_by_key(|(key, _)| key.wrapping_sub(1));
        let mut start = 0;
        for (key, end) in groups.iter_mut() {
            let len = core::mem::replace(&mut cursors[*key as usize], start);
            if let Some(target) = key.checked_sub(1) {
                links
                    .groups
                    .push(structure::Group { target, rows: Run { table, start: start as usize, len: len as usize } });
            }
            start += len;
            *end = start;
        }

        swaps.clear();
        for (key, end) in groups.drain(..) {
            for row in core::mem::take(&mut cursors[key as usize])..end {
                while keys[row as usize] != key {
                    let stray = keys[row as usize];
                    let cursor = &mut cursors[stray as usize];
                    while keys[*cursor as usize] == stray {
                        *cursor += 1;
                    }
                    keys.swap(row as usize, *cursor as usize);
                    swaps.push((row, *cursor));
                    *cursor += 1;
                }
            }
        }
        for &(a, b) in swaps.iter() {
            rows.entities.swap(a as usize, b as usize);
            rows.flags.iter_mut().for_each(|flag| flag.states.swap(a as usize, b as usize));
        }
        for row in swaps.iter().flat_map(|&(a, b)| [a, b]) {
            structure.slots.set_row(rows.entities[row as usize], row);
        }
        if !swaps.is_empty() {
            structure.links.iter_mut().for_each(|links| links.target_rows.invalidate());
        }
        swaps
    }
}
