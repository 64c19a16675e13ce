//! Keeping the sources of each target of a `grouped` relation in adjacent rows.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::World;
use crate::schema::{Component, Ref, Relation, Schema, StoreOp};
use crate::storage::{Column, Store};
use crate::structure::{self, Links, PairKey, Run, Structure, TableId, grown};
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
    #[inline(always)]
    pub fn groups<R: Relation<S>>(&self, target: impl Into<Entity>) -> impl Iterator<Item = Group<'_, S, R>> {
        let (target, links) = (target.into(), self.structure.links::<S, R>());
        let tidy = S::INFO.relation(R::KIND).grouped && links.tidy;
        let first = links.first_group.get(target.index as usize).filter(|_| tidy && self.contains(target));
        let mut groups =
            first.and_then(|&first| links.groups.as_slice().get(first as usize..)).unwrap_or_default().iter();
        let mut singles = (!tidy).then(|| self.structure.sources_of::<S, R>(target));
        core::iter::from_fn(move || {
            let rows = match &mut singles {
                None => groups.next().filter(|group| group.target == target.index)?.rows,
                Some(singles) => {
                    let at = self.structure.slots.at(singles.next()?);
                    Run { table: at.table, start: at.row as usize, len: 1 }
                }
            };
            Some(Group { world: self, rows, relation: PhantomData })
        })
        .fuse()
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
        for (position, group) in links.groups.iter().enumerate().rev() {
            *grown(&mut links.first_group, group.target, 0) = position as u32;
        }
        links.tidy = true;
    }
}

/// Space for sorting one table by target, in place. A row that already lies among its group stays where it is.
/// The others fill the gaps in their order. Recordings depend on the result.
#[derive(Default)]
pub(super) struct Regrouping {
    /// By row: 0 for no target, or one more than the target's index; later, the row that it goes to.
    keys: Vec<u32>,
    /// By key: the size of its group, and later where in `strays` its next free row is. All zero between uses.
    cursors: Vec<u32>,
    /// The keys in use.
    groups: Vec<u32>,
    /// The rows that lie outside their group, in order.
    strays: Vec<u32>,
    swaps: Vec<(u32, u32)>,
}

impl Regrouping {
    /// Sorts the table in the structure, records its groups, and returns the swaps that the columns must repeat.
    fn sort(&mut self, structure: &mut Structure, relation: usize, table: TableId) -> &[(u32, u32)] {
        let (links, rows) = (&mut structure.links[relation], &mut structure.tables[table.index()]);
        self.count(links, &rows.entities);
        self.find_strays(&mut links.groups, table);
        let Self { keys, cursors, groups, strays, swaps } = self;
        for &row in strays.iter() {
            let cursor = &mut cursors[keys[row as usize] as usize];
            keys[row as usize] = strays[*cursor as usize];
            structure.slots.set_row(rows.entities[row as usize], keys[row as usize]);
            *cursor += 1;
        }
        groups.drain(..).for_each(|key| cursors[key as usize] = 0);

        // Following each cycle to its end would wait for one cache miss after another; sweeps overlap them.
        swaps.clear();
        while !strays.is_empty() {
            strays.retain(|&row| {
                let to = keys[row as usize];
                if to != row {
                    keys.swap(row as usize, to as usize);
                    swaps.push((row, to));
                }
                to != row
            });
        }
        swaps.iter().for_each(|&(a, b)| rows.entities.swap(a as usize, b as usize));
        for flag in &mut rows.flags {
            swaps.iter().for_each(|&(a, b)| flag.states.swap(a as usize, b as usize));
        }
        if !swaps.is_empty() {
            structure.links.iter_mut().for_each(|links| links.target_rows.invalidate());
        }
        swaps
    }

    /// Finds each row's key, the size of each group, and the order of the groups.
    fn count(&mut self, links: &Links, entities: &[u32]) {
        let Self { keys, cursors, groups, .. } = self;
        keys.clear();
        keys.extend(entities.iter().map(|&index| links.target(PairKey(index)).map_or(0, |target| target + 1)));
        let end = keys.iter().max().map_or(0, |&last| last + 1);
        grown(cursors, end, 0);
        // Sources with no target go last, where new rows arrive.
        if end as usize <= keys.len() * 4 {
            keys.iter().for_each(|&key| cursors[key as usize] += 1);
            groups.extend((1..end).chain([0]).filter(|&key| cursors[key as usize] > 0));
        } else {
            for &key in keys.iter() {
                groups.extend((cursors[key as usize] == 0).then_some(key));
                cursors[key as usize] += 1;
            }
            groups.sort_unstable_by_key(|key| key.wrapping_sub(1));
        }
    }

    fn find_strays(&mut self, found: &mut Vec<structure::Group>, table: TableId) {
        let mut start = 0;
        for &key in &self.groups {
            let len = core::mem::replace(&mut self.cursors[key as usize], self.strays.len() as u32);
            let rows = Run { table, start: start as usize, len: len as usize };
            found.extend(key.checked_sub(1).map(|target| structure::Group { target, rows }));
            self.strays.extend((start..start + len).filter(|&row| self.keys[row as usize] != key));
            start += len;
        }
    }
}
