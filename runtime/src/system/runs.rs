//! Every row of a system's tables, as runs in table order.

use super::scratch::{Cells, Slot};
use crate::simd::{Levels, WriteBack, vectorized_as};
use crate::storage::{ones, pack_flags};
use crate::structure::{Run, Structure, TableId, TableIds, TableSet};

/// The longest run for a loop with per-row scratch space, which then stays in the cache.
pub const BLOCK: usize = 4096;
/// No limit on the length of a run.
pub const WHOLE_TABLE: usize = usize::MAX;

/// Up to this many rows gain less from wide vectors than getting to them costs.
pub(super) const SHORT: usize = 31;

/// Cuts a short table into fours, each of which fills a vector of the baseline. The compiler's own loop would start at
/// eight rows.
#[derive(Clone, Copy)]
pub struct Fours {
    /// `None` for a long table. The compiler does not know that it is four, and so keeps the loop small.
    step: Option<u8>,
}

impl Fours {
    /// Calls an `#[inline(always)]` closure on each four and then on the rest, with the offset at which each starts.
    #[inline(always)]
    pub fn each<'a>(self, run: Run<'a>, mut body: impl FnMut(usize, Run<'a>)) {
        let (len, mut rest) = (run.indices.len(), (0, run));
        if !cfg!(debug_assertions)
            && let Some(step) = self.step
        {
            // With a narrow offset the compiler sees that no sum overflows, and drops the checks of bounds.
            let mut start = 0u16;
            while usize::from(start) + 4 <= len {
                body(start.into(), run.piece(start.into(), 4));
                start += u16::from(step);
            }
            rest = (len & !3, run.piece(len & !3, len & 3));
        }
        body(rest.0, rest.1);
    }
}

/// Calls an `#[inline(always)]` closure on each run of the tables, with scratch space for its rows. It is compiled for
/// each vector level and, with optimisation, once more for the short tables that come before any long one.
#[inline(always)]
pub fn vectorized_runs<'a, C: Cells>(
    levels: impl Levels,
    structure: &'a Structure,
    tables: &'static TableSet,
    scratch: Slot<'_, C>,
    mut body: impl FnMut(Run<'a>, C::Slices<'_>, WriteBack, Fours),
) {
    let mut first = tables.start();
    if !cfg!(debug_assertions) {
        let (mut stack, mut rest) = (C::Stack::default(), tables.iter().opaque());
        let table_of = structure.tables_below(tables.end());
        let fours = Fours { step: Some(core::hint::black_box(4)) };
        first = loop {
            let Some(run) = rest.next().map(&table_of) else { return };
            match run.indices.len() {
                0 => {}
                len @ ..=SHORT => body(run, C::on_stack(&mut stack, len), WriteBack::PLAIN, fours),
                _ => break run.table.0,
            }
        };
    }
    // Moving all into a new closure here lets the loop above keep them in registers.
    vectorized_as(
        levels,
        #[inline(always)]
        move |write_back| {
            let (columns, limit) = (scratch.columns(), const { if size_of::<C>() == 0 { WHOLE_TABLE } else { BLOCK } });
            for table in tables.iter_from(first) {
                let Run { mut start, mut indices, .. } = structure.table(table);
                while !indices.is_empty() {
                    let len = if indices.len() < limit { indices.len() } else { limit };
                    let run = Run { structure, table, start, indices: &indices[..len] };
                    body(run, columns.for_run(run), write_back, Fours { step: None });
                    (start, indices) = (start + len, &indices[len..]);
                }
            }
        },
    );
}

impl<'a> Run<'a> {
    /// Its parts of at most `limit` rows, each with the offset at which it starts.
    #[inline(always)]
    pub fn blocks(self, limit: usize) -> Blocks<'a> {
        Blocks { run: self, start: 0, limit }
    }
}

/// An iterator over the parts of a run.
pub struct Blocks<'a> {
    run: Run<'a>,
    start: usize,
    limit: usize,
}

impl<'a> Iterator for Blocks<'a> {
    type Item = (usize, Run<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let start = self.start;
        let len = self.run.indices.len().checked_sub(start).filter(|&left| left > 0)?.min(self.limit);
        self.start += len;
        Some((start, self.run.piece(start, len)))
    }
}

/// An iterator over runs, none of which is empty.
pub struct Runs<'a> {
    tables: TableIds<'a>,
    /// What is left of the present table.
    rest: Run<'a>,
    limit: usize,
}

impl<'a> Runs<'a> {
    /// Runs of at most `limit` rows.
    #[inline(always)]
    pub fn new(structure: &'a Structure, tables: &'a TableSet, limit: usize) -> Self {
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

/// The first row from `start` on whose flag is set.
#[inline(always)]
pub(crate) fn first_flagged(flags: &[u8], mut start: usize) -> Option<usize> {
    while let Some(&eight) = flags.get(start..)?.first_chunk() {
        match u64::from_le_bytes(eight) {
            0 => start += 8,
            word => return Some(start + word.trailing_zeros() as usize / 8),
        }
    }
    first_of(start, flags.len(), |row| flags[row] != 0)
}

/// Calls `visit` on each row whose flag is 1, with the flags. It is compiled once, whatever the caller's vector level.
#[inline(never)]
pub fn each_flagged(flags: &mut [u8], mut visit: impl FnMut(usize, &mut [u8])) {
    for start in (0..flags.len()).step_by(64) {
        for offset in ones(pack_flags(&flags[start..])) {
            visit(start + offset, flags);
        }
    }
}
