//! Keeping the sources of each target of a `grouped` relation in adjacent rows.

use alloc::vec::Vec;

use super::{Graph, PairKey, Run, Structure, TableId, TableSet, grown};

/// Rows of one table that share a target.
#[derive(Clone, Copy)]
struct Span {
    target: u32,
    table: TableId,
    start: u32,
    len: u32,
}

#[derive(Default)]
pub(super) struct Groups {
    /// Sorted by target.
    spans: Vec<Span>,
    /// By entity: the position of its first span, if it has any.
    first: Vec<u32>,
    /// False from any change until the rows are sorted again.
    valid: bool,
}

impl Groups {
    #[inline(always)]
    pub fn invalidate(&mut self) {
        self.valid = false;
    }

    pub fn copy_from(&mut self, from: &Self) {
        self.spans.clone_from(&from.spans);
        self.first.clone_from(&from.first);
        self.valid = from.valid;
    }
}

impl Structure {
    #[inline(always)]
    pub(crate) fn is_grouped(&self, relation: usize) -> bool {
        self.relations[relation].groups.valid
    }

    /// The rows of a target's sources, while the relation is grouped.
    #[inline(always)]
    pub(crate) fn groups(&self, relation: usize, target: u32) -> impl Iterator<Item = Run<'_>> {
        let Groups { spans, first, .. } = &self.relations[relation].groups;
        let spans = first.get(target as usize).and_then(|&first| spans.get(first as usize..)).unwrap_or_default();
        let spans = spans.iter().take_while(move |span| span.target == target);
        spans.map(|span| self.table(span.table).piece(span.start as usize, span.len as usize))
    }

    /// Sorts the sources' tables by target. `swap` is given the swaps of rows that each table's columns must repeat.
    pub(crate) fn regroup(
        &mut self,
        relation: usize,
        sources: &TableSet,
        sorter: &mut Sorter,
        mut swap: impl FnMut(TableId, &[(u32, u32)]),
    ) {
        self.relations[relation].groups.spans.clear();
        sources.iter().for_each(|table| swap(table, sorter.sort(self, relation, table)));
        let groups = &mut self.relations[relation].groups;
        groups.spans.sort_unstable_by_key(|span| (span.target, span.table));
        for (position, span) in groups.spans.iter().enumerate().rev() {
            *grown(&mut groups.first, span.target, || 0) = position as u32;
        }
        groups.valid = true;
    }
}

/// Space for sorting one table by target, in place. A row that already lies among its group stays where it is.
/// The others fill the gaps in their order. Recordings depend on the result.
#[derive(Default)]
pub(crate) struct Sorter {
    /// By row: 0 for no target, or one more than the target's index; later, the row that it goes to.
    keys: Vec<u32>,
    /// By key: the size of its group, and later where in `misplaced` its next free row is. All zero between uses.
    cursors: Vec<u32>,
    /// The keys in use.
    groups: Vec<u32>,
    /// The rows that lie outside their group, in order.
    misplaced: Vec<u32>,
    swaps: Vec<(u32, u32)>,
}

impl Sorter {
    fn sort(&mut self, structure: &mut Structure, relation: usize, table: TableId) -> &[(u32, u32)] {
        let (relation, rows) = (&mut structure.relations[relation], &mut structure.tables[table.index()]);
        self.count(&relation.graph, &rows.entities);
        self.find_misplaced(&mut relation.groups.spans, table);
        let Self { keys, cursors, groups, misplaced, swaps } = self;
        for &row in misplaced.iter() {
            let cursor = &mut cursors[keys[row as usize] as usize];
            keys[row as usize] = misplaced[*cursor as usize];
            structure.slots[rows.entities[row as usize] as usize].row = keys[row as usize];
            *cursor += 1;
        }
        groups.drain(..).for_each(|key| cursors[key as usize] = 0);

        // Following each cycle to its end would wait for one cache miss after another; sweeps overlap them.
        swaps.clear();
        while !misplaced.is_empty() {
            misplaced.retain(|&row| {
                let to = keys[row as usize];
                if to != row {
                    keys.swap(row as usize, to as usize);
                    swaps.push((row, to));
                }
                to != row
            });
        }
        swaps.iter().for_each(|&(a, b)| rows.entities.swap(a as usize, b as usize));
        for (_, states) in &mut rows.flags {
            swaps.iter().for_each(|&(a, b)| states.swap(a as usize, b as usize));
        }
        if !swaps.is_empty() {
            structure.version += 1;
            structure.relations.iter_mut().for_each(|relation| relation.note_all_moved());
        }
        swaps
    }

    /// Finds each row's key, the size of each group, and the order of the groups.
    fn count(&mut self, graph: &Graph, entities: &[u32]) {
        let Self { keys, cursors, groups, .. } = self;
        keys.clear();
        keys.extend(entities.iter().map(|&index| graph.target(PairKey(index)).map_or(0, |target| target + 1)));
        let end = keys.iter().max().map_or(0, |&last| last + 1);
        grown(cursors, end, || 0);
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

    fn find_misplaced(&mut self, spans: &mut Vec<Span>, table: TableId) {
        let mut start = 0;
        for &key in &self.groups {
            let len = core::mem::replace(&mut self.cursors[key as usize], self.misplaced.len() as u32);
            spans.extend(key.checked_sub(1).map(|target| Span { target, table, start, len }));
            self.misplaced.extend((start..start + len).filter(|&row| self.keys[row as usize] != key));
            start += len;
        }
    }
}
