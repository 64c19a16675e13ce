//! Some rows of a system's tables: those that changed, or that have an optional component.

use alloc::vec::Vec;

use crate::storage::{Bits, Stored, Unseen};
use crate::structure::{Graph, Location, PairKey, Run, Structure, TableId, TableSet};

/// A bit for each row, by table.
#[derive(Default)]
pub struct Selection(Vec<Bits>);

/// The pairs that changed, for a system that watches its own many-to-many relation.
#[derive(Default)]
pub struct ChangedPairs(pub(crate) Bits);

impl ChangedPairs {
    /// Whether this one did.
    #[inline(always)]
    pub fn contains(&self, key: PairKey) -> bool {
        self.0.get(key.0 as usize)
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

    /// The position of the least count.
    #[inline]
    pub fn rarest<const N: usize>(counts: [usize; N]) -> usize {
        (0..N).min_by_key(|&position| counts[position]).unwrap_or(0)
    }

    /// Whether the row is selected.
    #[inline(always)]
    pub fn contains(&self, at: Location) -> bool {
        self.0.get(at.table.index()).is_some_and(|rows| rows.get(at.row as usize))
    }

    /// Empties the selection.
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Bits::clear);
    }

    /// Empties the selection, run by run. A run passes `limit` by less than 64 rows.
    #[inline(always)]
    pub fn drain<'a>(
        &mut self,
        structure: &'a Structure,
        tables: &TableSet,
        limit: usize,
    ) -> impl Iterator<Item = Run<'a>> {
        self.cover(tables);
        let mut tables = tables.iter();
        let (mut table, mut from) = (tables.next(), 0);
        core::iter::from_fn(move || {
            loop {
                if let Some((start, len)) = self.0[table?.index()].take_run(from, limit) {
                    from = start + len;
                    return Some(structure.table(table?).piece(start, len));
                }
                (table, from) = (tables.next(), 0);
            }
        })
    }
}
