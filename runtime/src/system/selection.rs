//! Some rows of a system's tables: those that changed, or that have an optional component.

use alloc::vec::Vec;

use crate::storage::{Bits, Stored, Unseen};
use crate::structure::{Graph, Location, PairKey, Run, Structure, TableId, TableIds, TableSet};

/// A bit for each row, by table.
#[derive(Default)]
pub struct Selection(Vec<Bits>);

/// The pairs that a system is to visit, by key.
#[derive(Default)]
pub struct ChangedPairs(pub(crate) Bits);

impl ChangedPairs {
    /// Whether this one did.
    #[inline(always)]
    pub fn contains(&self, key: PairKey) -> bool {
        self.0.get(key.0 as usize)
    }

    /// Adds the pairs of which an entity is the source, the target, or either.
    #[inline(always)]
    pub(crate) fn add_those_of(&mut self, graph: &Graph, index: u32, [as_source, as_target]: [bool; 2]) {
        if as_source {
            graph.leaving(index).for_each(|key| self.0.set(key.0 as usize));
        }
        if as_target {
            graph.arriving(index).for_each(|key| self.0.set(key.0 as usize));
        }
    }
}

impl Selection {
    #[inline(always)]
    fn cover(&mut self, tables: &TableSet) {
        if self.0.len() < tables.end() {
            self.0.resize_with(tables.end(), Bits::default);
        }
    }

    /// Takes over one watcher's marks, and drops those outside `tables`. If they are those of a many-to-many relation,
    /// it selects each pair's source, and notes the pair.
    #[inline]
    pub(crate) fn take_marks(
        &mut self,
        structure: &Structure,
        tables: &TableSet,
        unseen: &mut Unseen,
        mut pairs: Option<(&Graph, &mut ChangedPairs)>,
    ) {
        self.cover(tables);
        for (table, marked) in unseen.rows.iter_mut().enumerate() {
            if tables.contains(TableId(table as u16)) {
                marked.drain_into(&mut self.0[table]);
            } else {
                marked.clear();
            }
        }
        unseen.by_key.drain(|key| {
            let index = pairs.as_mut().map_or(key as u32, |(graph, changed)| {
                changed.0.set(key);
                graph.source(PairKey(key as u32))
            });
            self.add(tables, structure.at(index));
        });
    }

    #[inline(always)]
    fn add(&mut self, tables: &TableSet, at: Location) {
        if tables.contains(at.table) {
            self.0[at.table.index()].set(at.row as usize);
        }
    }

    /// Adds those of these living entities that are in the tables.
    pub(crate) fn add_entities(&mut self, structure: &Structure, tables: &TableSet, indices: &[u32]) {
        self.cover(tables);
        indices.iter().for_each(|&index| self.add(tables, structure.at(index)));
    }

    /// Adds the source of each pair.
    pub(crate) fn add_sources(
        &mut self,
        structure: &Structure,
        tables: &TableSet,
        graph: &Graph,
        pairs: &ChangedPairs,
    ) {
        self.cover(tables);
        pairs.0.iter().for_each(|key| self.add(tables, structure.at(graph.source(PairKey(key as u32)))));
    }

    /// Adds at least the rows that have `C`. When many do, it adds them all, which is quicker than finding them.
    #[inline]
    pub fn add_with<S, C: Stored<S>>(&mut self, structure: &Structure, tables: &TableSet) {
        self.cover(tables);
        let entities = structure.optional(C::INDEX).entities();
        let common = entities.len() * 2 > structure.count(tables);
        for table in tables.iter().filter(|&table| common || C::REQUIRED_IN.contains(table)) {
            self.0[table.index()].set_range(0, structure.rows(table).len());
        }
        if !common {
            entities.iter().for_each(|&index| self.add(tables, structure.at(index)));
        }
    }

    pub(crate) fn add_all(&mut self, structure: &Structure, tables: &TableSet) {
        self.cover(tables);
        tables.iter().for_each(|table| self.0[table.index()].set_range(0, structure.rows(table).len()));
    }

    /// The position of the least count.
    #[inline]
    pub fn rarest<const N: usize>(counts: [usize; N]) -> usize {
        (0..N).min_by_key(|&position| counts[position]).unwrap_or(0)
    }

    #[cfg(feature = "inspect")]
    pub(crate) fn rows(&self, table: TableId) -> impl Iterator<Item = usize> {
        self.0.get(table.index()).into_iter().flat_map(Bits::iter)
    }

    /// Empties the selection.
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Bits::clear);
    }

    /// Empties the selection, run by run. A run passes `limit` by less than 64 rows.
    #[inline(always)]
    pub fn drain<'a>(&mut self, structure: &'a Structure, tables: &'a TableSet, limit: usize) -> Drain<'a, '_> {
        self.cover(tables);
        let table = Run { structure, table: TableId(0), start: 0, indices: &[] };
        Drain { selection: &mut self.0, tables: tables.iter(), table, from: 0, word: 0, limit }
    }
}

/// The runs of a selection.
pub struct Drain<'a, 's> {
    selection: &'s mut [Bits],
    tables: TableIds<'a>,
    /// All of the present table.
    table: Run<'a>,
    /// The end of the last run that was searched for.
    from: usize,
    /// What has been taken of the word that holds `from`, and is still to come: only runs that end within it.
    word: u64,
    limit: usize,
}

impl<'a> Iterator for Drain<'a, '_> {
    type Item = Run<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Run<'a>> {
        if self.word != 0 {
            let (offset, past) = (self.word.trailing_zeros(), self.word + (self.word & self.word.wrapping_neg()));
            self.word &= past;
            return Some(
                self.table.piece((self.from & !63) + offset as usize, (past.trailing_zeros() - offset) as usize),
            );
        }
        loop {
            if !self.table.indices.is_empty() {
                let rows = &mut self.selection[self.table.table.index()];
                if let Some((start, len)) = rows.take_run(self.from, self.limit) {
                    self.from = start + len;
                    self.word = rows.take_inner_runs(self.from / 64);
                    return Some(self.table.piece(start, len));
                }
            }
            (self.table, self.from) = (self.table.structure.table(self.tables.next()?), 0);
        }
    }
}
