//! Some rows of a system's tables: those that changed, or that have an optional component.

use alloc::vec::Vec;

use super::scratch::{Cells, Slot};
use crate::Entity;
use crate::simd::{Levels, WriteBack, vectorized_as};
use crate::storage::{Bits, Cursor, Stored, Unseen};
use crate::structure::{Graph, Location, PairKey, Run, Structure, TableId, TableIds, TableSet};

/// The rows that a system is to visit.
#[derive(Default)]
pub struct Selection {
    /// A bit for each row, by table.
    rows: Vec<Bits>,
    /// Scratch space.
    listed: Vec<u32>,
}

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
        if self.rows.len() < tables.end() {
            self.rows.resize_with(tables.end(), Bits::default);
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
                marked.drain_into(&mut self.rows[table]);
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
            self.rows[at.table.index()].set(at.row as usize);
        }
    }

    /// Adds those of these living entities that are in the tables.
    pub(crate) fn add_entities(&mut self, structure: &Structure, tables: &TableSet, indices: &[u32]) {
        self.cover(tables);
        indices.iter().for_each(|&index| structure.prefetch(index));
        indices.iter().for_each(|&index| self.add(tables, structure.at(index)));
    }

    /// Adds the sources of the to-one pairs of which these entities are the source, the target, or either.
    pub(crate) fn add_sources_of(
        &mut self,
        structure: &Structure,
        tables: &TableSet,
        graph: &Graph,
        (indices, [as_source, as_target]): (&[u32], [bool; 2]),
    ) {
        let mut sources = core::mem::take(&mut self.listed);
        sources.clear();
        if as_source {
            sources.extend(indices.iter().filter(|&&index| graph.is_used(PairKey(index))));
        }
        if as_target {
            graph.list_arriving(indices, &mut sources);
        }
        self.add_entities(structure, tables, &sources);
        self.listed = sources;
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
            self.rows[table.index()].set_range(0, structure.rows(table).len());
        }
        if !common {
            entities.iter().for_each(|&index| self.add(tables, structure.at(index)));
        }
    }

    pub(crate) fn add_all(&mut self, structure: &Structure, tables: &TableSet) {
        self.cover(tables);
        tables.iter().for_each(|table| self.rows[table.index()].set_range(0, structure.rows(table).len()));
    }

    /// Drops the rows that fail a test, in the tables where few are selected. Making all the tests first overlaps their
    /// cache misses, and spares the loop a run for each row that fails.
    #[inline]
    pub fn thin(&mut self, structure: &Structure, tables: &TableSet, test: impl Fn(Location) -> bool) {
        const SPARSE: usize = 8;
        const BATCH: usize = 64;
        self.cover(tables);
        for table in tables.iter().map(|table| structure.table(table)) {
            let selected = &mut self.rows[table.table.index()];
            if !(2..table.indices.len() / SPARSE).contains(&selected.count()) {
                continue;
            }
            self.listed.clear();
            selected.drain(|row| self.listed.push(row as u32));
            for rows in self.listed.chunks(BATCH) {
                let mut passes = [false; BATCH];
                passes.iter_mut().zip(rows).for_each(|(passes, &row)| *passes = test(table.at(row as usize)));
                passes.iter().zip(rows).filter(|(passes, _)| **passes).for_each(|(_, &row)| selected.set(row as usize));
            }
        }
    }

    /// Selects only these entities or, with `among_selected`, those of them that are selected now.
    pub(crate) fn narrow(&mut self, structure: &Structure, tables: &TableSet, to: &[Entity], among_selected: bool) {
        self.cover(tables);
        let places = to.iter().filter_map(|&entity| structure.locate(entity)).filter(|at| tables.contains(at.table));
        let kept =
            Vec::from_iter(places.filter(|at| !among_selected || self.rows[at.table.index()].get(at.row as usize)));
        self.clear();
        kept.into_iter().for_each(|at| self.add(tables, at));
    }

    #[inline(always)]
    pub(super) fn of_table(&mut self, table: TableId) -> Option<&mut Bits> {
        self.rows.get_mut(table.index())
    }

    /// The position of the least count.
    #[inline]
    pub fn rarest<const N: usize>(counts: [usize; N]) -> usize {
        (0..N).min_by_key(|&position| counts[position]).unwrap_or(0)
    }

    #[cfg(feature = "inspect")]
    pub(crate) fn rows(&self, table: TableId) -> impl Iterator<Item = usize> {
        self.rows.get(table.index()).into_iter().flat_map(Bits::iter)
    }

    /// Empties the selection.
    pub fn clear(&mut self) {
        self.rows.iter_mut().for_each(Bits::clear);
    }

    /// Empties the selection, run by run. A run passes `limit` by less than 64 rows.
    #[inline(always)]
    pub fn drain<'a>(&mut self, structure: &'a Structure, tables: &'a TableSet, limit: usize) -> Drain<'a, '_> {
        self.cover(tables);
        let table = Run { structure, table: TableId(0), start: 0, indices: &[] };
        Drain { selection: &mut self.rows, tables: tables.iter(), table, cursor: Cursor::default(), limit }
    }
}

/// The runs of a selection.
pub struct Drain<'a, 's> {
    selection: &'s mut [Bits],
    tables: TableIds<'a>,
    /// All of the present table.
    table: Run<'a>,
    cursor: Cursor,
    limit: usize,
}

impl<'a> Drain<'a, '_> {
    /// Calls an `#[inline(always)]` closure on each run, with scratch space for its rows. It is compiled for each vector
    /// level and, with optimisation, once more for one row, which needs next to no setting up.
    #[inline(always)]
    pub fn vectorized<C: Cells>(
        self,
        levels: impl Levels,
        scratch: Slot<'_, C>,
        mut body: impl FnMut(Run<'a>, C::Slices<'_>, WriteBack),
    ) {
        const FEW: usize = 4;
        let (columns, mut stack) = (scratch.columns(), C::Stack::default());
        for run in self {
            if !cfg!(debug_assertions) && run.indices.len() <= FEW {
                for row in 0..run.indices.len() {
                    body(run.piece(row, 1), C::on_stack(&mut stack, 1), WriteBack::PLAIN);
                }
            } else {
                let (body, columns) = (&mut body, &mut *columns);
                vectorized_as(
                    levels,
                    #[inline(always)]
                    move |write_back| body(run, columns.for_run(run), write_back),
                );
            }
        }
    }
}

impl<'a> Iterator for Drain<'a, '_> {
    type Item = Run<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Run<'a>> {
        loop {
            if !self.table.indices.is_empty()
                && let Some((start, len)) =
                    self.selection[self.table.table.index()].take_run(&mut self.cursor, self.limit)
            {
                return Some(self.table.piece(start, len));
            }
            (self.table, self.cursor) = (self.table.structure.table(self.tables.next()?), Cursor::default());
        }
    }
}
