//! Every row of a system's tables, as runs in table order.

use crate::structure::{Run, Structure, TableId, TableIds, TableSet};

/// The longest run for a loop with per-row scratch space, which then stays in the cache.
pub const BLOCK: usize = 4096;
/// No limit on the length of a run.
pub const WHOLE_TABLE: usize = usize::MAX;

/// An iterator over runs, none of which is empty.
pub struct Runs<'a> {
    tables: TableIds,
    /// What is left of the present table.
    rest: Run<'a>,
    limit: usize,
}

impl<'a> Runs<'a> {
    /// Runs of at most `limit` rows.
    #[inline(always)]
    pub fn new(structure: &'a Structure, tables: &TableSet, limit: usize) -> Self {
        Self { tables: tables.iter(), rest: Run { structure, table: TableId(0), start: 0, indices: &[] }, limit }
    }
}

impl<'a> Iterator for Runs<'a> {
    type Item = Run<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Run<'a>> {
        while self.rest.indices.is_empty() {
            self.rest = self.rest.structure.table(self.tables.next()?);
        }
        let Run { start, indices, .. } = self.rest;
        let len = if indices.len() < self.limit { indices.len() } else { self.limit };
        let run = Run { indices: &indices[..len], ..self.rest };
        (self.rest.start, self.rest.indices) = (start + len, &indices[len..]);
        Some(run)
    }
}

/// The first row from `start` up to `end` that passes the test.
#[inline(always)]
pub fn first_of(start: usize, end: usize, test: impl Fn(usize) -> bool) -> Option<usize> {
    let mut row = start;
    while row < end {
        if test(row) {
            return Some(row);
        }
        row += 1;
    }
    None
}
