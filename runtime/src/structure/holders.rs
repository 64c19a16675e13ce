//! The rows of each table that have an optional component, in order: what lets a loop go straight from one to the next.
//!
//! They are listed when a system that wants them is due, and hold until the structure next changes. So no spawn, move or
//! insertion does anything for them, and systems with no flush between them share one list.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::sparse_set::ABSENT;
use super::{Run, SparseSet, Structure, TableId, TableSet};

/// With no more rows than this to a holder, testing each row is the quickest way to list them.
const ROWS_PER_HOLDER: usize = 2;

#[derive(Default)]
pub(super) struct Holders {
    /// By component, then table.
    lists: Vec<Vec<List>>,
    /// By place: whether that holder is in no list yet.
    missing: Vec<bool>,
    /// Those holders, each with its table.
    newcomers: Vec<(TableId, Holder)>,
}

#[derive(Clone, Copy, Default)]
struct Holder {
    row: u32,
    /// The row of its value in the optional column.
    place: u32,
}

#[derive(Default)]
struct List {
    rows: Vec<Holder>,
    /// The version of the structure for which it holds.
    version: Option<u64>,
}

impl Structure {
    /// `None` unless they have been listed since the last change.
    #[inline(always)]
    fn holders(&self, component: usize, table: TableId) -> Option<&[Holder]> {
        let list = self.holders.lists.get(component)?.get(table.index())?;
        (list.version == Some(self.version)).then_some(&list.rows)
    }

    /// Lists the holders of a component that is optional in the tables `all`, for at least those that are also `wanted`.
    pub(crate) fn list_holders(&mut self, component: usize, all: &TableSet, wanted: &TableSet) {
        let mut holders = core::mem::take(&mut self.holders);
        let Holders { lists, missing, newcomers } = &mut holders;
        let (set, lists) = (self.optional(component), grown_to(lists, component + 1).last_mut().expect("it has grown"));
        let lists = grown_to(lists, all.end());
        let is_stale = |list: &List| list.version != Some(self.version);
        let wanted = || wanted.iter().filter(|&table| all.contains(table));
        let stale_rows = wanted().filter(|table| is_stale(&lists[table.index()])).map(|table| self.rows(table).len());
        if stale_rows.sum::<usize>() <= set.entities().len() * ROWS_PER_HOLDER {
            for table in wanted() {
                let list = &mut lists[table.index()];
                if is_stale(list) {
                    list.test_each(self.rows(table), set);
                    list.version = Some(self.version);
                }
            }
        } else {
            // Most holders are where they were, and so in order already.
            missing.clear();
            missing.resize(set.entities().len() + 1, true);
            for table in all.iter() {
                lists[table.index()].test_again(self.rows(table), set, missing);
                lists[table.index()].version = Some(self.version);
            }
            self.find_newcomers(set, missing, newcomers);
            for group in newcomers.chunk_by(|a, b| a.0 == b.0) {
                lists[group[0].0.index()].merge(group);
            }
        }
        self.holders = holders;
    }

    /// Leaves them in order.
    fn find_newcomers(&self, set: &SparseSet, missing: &[bool], newcomers: &mut Vec<(TableId, Holder)>) {
        const GROUP: usize = 16;
        newcomers.clear();
        for (first, group) in (0..).step_by(GROUP).zip(missing[..set.entities().len()].chunks(GROUP)) {
            if group.first_chunk() != Some(&[false; GROUP]) {
                newcomers.extend((first..).zip(group).filter(|(_, is_missing)| **is_missing).map(|(place, _)| {
                    let at = self.at(set.entities()[place as usize]);
                    (at.table, Holder { row: at.row, place })
                }));
            }
        }
        newcomers.sort_unstable_by_key(|(table, holder)| u64::from(table.0) << 32 | u64::from(holder.row));
    }
}

/// The first `len` items, of which any that are missing are added.
fn grown_to<T: Default>(items: &mut Vec<T>, len: usize) -> &mut [T] {
    items.resize_with(len.max(items.len()), T::default);
    &mut items[..len]
}

impl List {
    /// It has no branch for a holder, since that could not be predicted.
    fn test_each(&mut self, indices: &[u32], set: &SparseSet) {
        let mut count = 0;
        let rows = grown_to(&mut self.rows, indices.len().min(set.entities().len() + 1));
        for (row, &index) in (0..).zip(indices) {
            let place = set.row_or_absent(index);
            rows[count] = Holder { row, place };
            count += usize::from(place != ABSENT);
        }
        self.rows.truncate(count);
    }

    /// Keeps the rows that hold the component now, whichever entities are in them. `missing` has a spare last item.
    fn test_again(&mut self, indices: &[u32], set: &SparseSet, missing: &mut [bool]) {
        let (mut count, spare, rows) = (0, missing.len() - 1, self.rows.as_mut_slice());
        for position in 0..rows.len() {
            let row = rows[position].row;
            let Some(&index) = indices.get(row as usize) else { break };
            let place = set.row_or_absent(index);
            (rows[count], missing[spare.min(place as usize)]) = (Holder { row, place }, false);
            count += usize::from(place != ABSENT);
        }
        self.rows.truncate(count);
    }

    /// Adds holders that are in order.
    fn merge(&mut self, newcomers: &[(TableId, Holder)]) {
        let mut end = self.rows.len();
        self.rows.resize(end + newcomers.len(), Holder::default());
        for (earlier, &(_, holder)) in newcomers.iter().enumerate().rev() {
            let start = self.rows[..end].iter().rposition(|it| it.row < holder.row).map_or(0, |before| before + 1);
            self.rows.copy_within(start..end, start + earlier + 1);
            (self.rows[start + earlier], end) = (holder, start);
        }
    }
}

/// Where a row's optional value lies.
#[derive(Clone, Copy)]
pub struct Held(pub(crate) usize);

impl<'a> Run<'a> {
    /// The offset of each row that has the optional component, if its holders are listed.
    #[inline(always)]
    pub(crate) fn holders(self, component: usize) -> Option<impl Iterator<Item = (usize, Held)> + use<'a>> {
        let rows = self.structure.holders(component, self.table)?;
        let rows = rows[rows.partition_point(|it| (it.row as usize) < self.start)..].iter();
        let offsets = rows.map(move |it| (it.row as usize - self.start, Held(it.place as usize)));
        Some(offsets.take_while(move |&(offset, _)| offset < self.indices.len()))
    }

    /// For a whole table, a run of one row for each entity that has one of these optional components: whichever is
    /// listed and the rarest, or else the first. With each comes the place of that component's value.
    #[inline(always)]
    pub fn holding<C: crate::Kind, const N: usize>(
        self,
        components: [C; N],
    ) -> impl Iterator<Item = (Self, Held)> + use<'a, C, N> {
        let listed = components.into_iter().filter_map(|it| self.structure.holders(it.index(), self.table));
        let rows = match listed.min_by_key(|rows| rows.len()) {
            Some(rows) => Cow::Borrowed(rows),
            None => Cow::Owned(self.unlisted_holders(components[0].index())),
        };
        (0..rows.len()).map(move |it| (self.piece(rows[it].row as usize, 1), Held(rows[it].place as usize)))
    }

    /// Sorting for another system of the wave may have changed the structure since they were listed.
    #[cold]
    fn unlisted_holders(self, component: usize) -> Vec<Holder> {
        let mut list = List::default();
        list.test_each(self.indices, self.structure.optional(component));
        list.rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::structure::{Allocator, Bookkeeping, Table, TableRange};

    #[test]
    fn each_way_of_listing_finds_the_rows_in_order() {
        const ALL: &TableSet = &TableSet::new(&[TableRange::new(0, 1), TableRange::new(2, 4)]);
        const LAST: &TableSet = &TableSet::new(&[TableRange::new(3, 4)]);
        let tables = (0..4).map(|_| Table::new([].into_iter(), [].into(), None)).collect();
        let (mut structure, mut allocator) = (Structure::new(tables, 2, [].into_iter()), Allocator::default());
        let mut rng = Rng::new(5);
        for _ in 0..6000 {
            allocator.place_new(&mut structure, TableId([0, 0, 2, 3][rng.below(4)]), Bookkeeping::None);
        }
        for count in [0, 4, 700, 3, 99, 40_000, 1, 1500, 301, 64] {
            if count % 2 == 0 {
                structure.optional_mut(1).clear();
            }
            let leaver = structure.table(TableId(0)).at(rng.below(100));
            structure.optional_mut(1).swap_remove(leaver.index);
            structure.move_row(leaver, TableId(2), Bookkeeping::None);
            (0..count).for_each(|_| _ = structure.optional_mut(1).insert(rng.below(6000) as u32));
            assert!(structure.holders(1, TableId(3)).is_none());
            for wanted in [LAST, ALL] {
                structure.list_holders(1, ALL, wanted);
                for run in wanted.iter().map(|table| structure.table(table)).flat_map(|it| [it, it.piece(70, 300)]) {
                    let held = |row: usize| Some((row, structure.optional(1).row(run.indices[row])?));
                    let listed = run.holders(1).unwrap().map(|(row, held)| (row, held.0));
                    assert!(listed.eq((0..run.indices.len()).filter_map(held)), "{count}");
                }
            }
        }
    }
}
