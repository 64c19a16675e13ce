//! What pair systems need from a relation's structure.

use core::borrow::Borrow;

use crate::storage::{Column, Store, Stored, Whose};
use crate::structure::{Graph, Location, NO_TARGET, PairKey, Run, Structure, TableId, TableSet};

/// Finds the ends of one relation's pairs.
#[derive(Clone, Copy)]
pub struct PairEnds<'a> {
    pub(crate) structure: &'a Structure,
    pub(crate) graph: &'a Graph,
    pub(crate) relation: usize,
    pub(crate) sources: &'static TableSet,
    pub(crate) targets: &'static TableSet,
}

impl<'a> PairEnds<'a> {
    /// The keys of a source's pairs in link order, in a many-to-many relation.
    #[inline(always)]
    pub fn leaving(self, source: Location) -> impl Iterator<Item = PairKey> + use<'a> {
        self.graph.leaving_as(source.index, true)
    }

    /// `None` for an orphan or an unused key.
    #[inline(always)]
    pub fn target(self, key: PairKey) -> Option<Location> {
        let mut at = self.structure.at(self.graph.target(key)?);
        if let Some(table) = self.targets.only() {
            at.table = table;
        }
        Some(at)
    }

    /// Whether a symmetric pair is seen from the end that comes later in the order of entities.
    #[inline(always)]
    pub fn is_second_half(self, source: Location, target: Location) -> bool {
        target.order() < source.order()
    }

    /// The key of a symmetric pair as it is seen from its target.
    #[inline(always)]
    pub fn mirror(self, key: PairKey) -> PairKey {
        self.graph.mirror(key).unwrap_or(key)
    }

    /// The targets of a run of to-one sources, from the rows that the world keeps for the relation.
    #[inline(always)]
    pub fn kept_targets(self, run: Run<'a>) -> LinkedTargets<'a> {
        let only = self.targets.only();
        let tables = if only.is_some() { &[] } else { run.target_tables(self.relation) };
        LinkedTargets { run, only, tables, rows: run.target_rows(self.relation) }
    }

    /// The targets of a run by look-ups, for the pairs whose source and target pass the test.
    #[inline(always)]
    pub fn find_targets<const N: usize>(
        self,
        run: Run<'a>,
        TargetSpace(tables, rows): &'a mut TargetSpace<N>,
        test: impl Fn(Location, Location) -> bool,
    ) -> LinkedTargets<'a> {
        let len = run.indices.len();
        let (tables, rows) = (&mut tables[..len], &mut rows[..len]);
        let mut row = 0;
        while row < len {
            let source = run.at(row);
            if let Some(target) = self.target(PairKey(source.index))
                && test(source, target)
            {
                (tables[row], rows[row]) = (target.table, target.row);
            }
            row += 1;
        }
        LinkedTargets { run, only: self.targets.only(), tables, rows }
    }
}

/// Room for the places of `N` targets.
pub struct TargetSpace<const N: usize>([TableId; N], [u32; N]);

impl<const N: usize> TargetSpace<N> {
    /// With no targets.
    #[inline(always)]
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self([TableId(0); N], [NO_TARGET; N])
    }
}

/// The target of each source in a run.
#[derive(Clone, Copy)]
pub struct LinkedTargets<'a> {
    run: Run<'a>,
    /// The table of them all, if there is only one. `tables` then does not count.
    only: Option<TableId>,
    tables: &'a [TableId],
    rows: &'a [u32],
}

impl LinkedTargets<'_> {
    /// Whether a source has a pair to run.
    #[inline(always)]
    pub fn has(&self, source: usize) -> bool {
        self.rows[source] != NO_TARGET
    }

    /// Where its target is, or some place if it has none. It cannot fail, so it costs nothing when unused.
    #[inline(always)]
    pub fn location(&self, source: usize) -> Location {
        let table = match self.only {
            Some(table) => table,
            None => self.tables[source],
        };
        let row = self.rows[source];
        Location { table, row, index: self.run.structure.index_or_zero(table, row) }
    }
}

impl Whose for LinkedTargets<'_> {
    #[inline(always)]
    fn run(&self) -> Run<'_> {
        self.run
    }

    #[inline(always)]
    fn at(&self, source: usize) -> Option<Location> {
        if self.has(source) { Some(self.location(source)) } else { None }
    }

    #[inline(always)]
    fn find<S, C: Stored<S> + Copy, const N: usize>(&self, store: &Store<S, C>, mut found: impl FnMut(usize, C)) {
        let mut source = 0;
        if let Some(table) = self.only
            && C::REQUIRED_IN.contains(table)
        {
            let column = &store.columns[table.index()];
            while source < self.rows.len() {
                match column.get(self.rows[source] as usize) {
                    Some(value) => found(source, *value.borrow()),
                    // The check keeps the loop scalar, which beats gather instructions.
                    None => assert!(!self.has(source), "row out of range"),
                }
                source += 1;
            }
            return;
        }
        while source < self.rows.len() {
            if self.has(source)
                && let Some(value) = store.copy(self.run.structure, self.location(source))
            {
                found(source, value);
            }
            source += 1;
        }
    }
}
