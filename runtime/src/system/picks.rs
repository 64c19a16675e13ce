//! The rows of a selection as lists, for a loop that gains nothing from runs.
//!
//! Scattered rows are runs of one, each of which would have its own slices, context and guards. A list has those once.

use super::Selection;
use crate::storage::Listing;
use crate::structure::{Run, Structure, TableId, TableIds, TableSet};

/// What is loaded ahead for this many rows stays in the cache.
const BATCH: usize = 256;
/// How many rows ahead a loop over a list starts to load.
const AHEAD: usize = 12;

/// The space for the lists.
#[derive(Default)]
pub struct PickSpace(Listing);

impl PickSpace {
    /// Empties the selection in these tables.
    #[inline(always)]
    pub fn picks<'a, 's>(
        &'s mut self,
        selection: &'s mut Selection,
        structure: &'a Structure,
        tables: &'a TableSet,
    ) -> Picks<'a, 's> {
        let done = self.0.numbers().len();
        let table = Run { structure, table: TableId(0), start: 0, indices: &[] };
        Picks { selection, listing: &mut self.0, tables: tables.iter(), table, done }
    }
}

/// Lends the selected rows, some at a time.
pub struct Picks<'a, 's> {
    selection: &'s mut Selection,
    listing: &'s mut Listing,
    tables: TableIds<'a>,
    table: Run<'a>,
    /// How much of the list has been lent.
    done: usize,
}

impl<'a> Picks<'a, '_> {
    /// A whole table, and the next of its selected rows.
    #[inline]
    pub fn next_rows(&mut self) -> Option<(Run<'a>, &[u32])> {
        while self.done == self.listing.numbers().len() {
            self.table = self.table.structure.table(self.tables.next()?);
            if let Some(selected) = self.selection.of_table(self.table.table).filter(|_| !self.table.indices.is_empty())
            {
                self.listing.take(selected);
                self.done = 0;
            }
        }
        let start = self.done;
        self.done = self.listing.numbers().len().min(start + BATCH);
        Some((self.table, &self.listing.numbers()[start..self.done]))
    }
}

/// The row to start loading, while the loop is at this place in its list.
#[inline(always)]
pub fn row_ahead(rows: &[u32], position: usize) -> usize {
    if position + AHEAD < rows.len() { rows[position + AHEAD] as usize } else { 0 }
}

/// Starts to load a row of a column.
#[inline(always)]
pub fn prefetch_row<T>(column: &[T], row: usize) {
    if size_of::<T>() > 0 {
        crate::copy::prefetch(column.as_ptr().wrapping_add(row).cast());
    }
}
