//! The rows that a system visits, as runs in table order.

use alloc::vec::Vec;

use crate::schema::{Component, Kind, Schema, Subject};
use crate::storage::{Bits, Marks};
use crate::structure::{Location, PairKey, Run, Structure, Table, TableId, TableSet, Tables};

/// Every row of some tables: each run, with the index of each entity in it.
pub struct Runs<'a> {
    all: &'a [Table],
    tables: Tables,
    table: TableId,
    start: usize,
    rest: &'a [u32],
    limit: usize,
}

impl<'a> Runs<'a> {
    /// The longest run for a loop with per-row scratch space, which then stays in the cache.
    pub const BLOCK: usize = 4096;
    pub const WHOLE_TABLES: usize = usize::MAX;

    #[inline(always)]
    pub fn new(structure: &'a Structure, tables: &TableSet, limit: usize) -> Self {
        let all = &structure.tables[..tables.end()];
        Self { all, tables: tables.iter(), table: TableId(0), start: 0, rest: &[], limit }
    }
}

impl<'a> Iterator for Runs<'a> {
    type Item = (Run, &'a [u32]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.rest.is_empty() {
            self.table = self.tables.next()?;
            (self.start, self.rest) = (0, self.all[self.table.index()].entities.as_slice());
        }
        let len = if self.rest.len() < self.limit { self.rest.len() } else { self.limit };
        let (run, indices) = (Run { table: self.table, start: self.start, len }, &self.rest[..len]);
        (self.start, self.rest) = (self.start + len, &self.rest[len..]);
        Some((run, indices))
    }
}

/// Some rows of a system's tables: those that changed, or that hold an optional component.
#[derive(Default)]
pub struct Selection {
    /// By table.
    rows: Vec<Bits>,
}

/// The pairs that changed, for a system that watches its own many-to-many relation.
#[derive(Default)]
pub struct ChangedPairs(pub(crate) Bits);

impl ChangedPairs {
    #[inline(always)]
    pub fn contains(&self, key: PairKey) -> bool {
        self.0.get(key.0 as usize)
    }
}

impl Selection {
    #[inline(always)]
    fn cover(&mut self, tables: &TableSet) {
        if self.rows.len() < tables.end() {
            self.rows.resize_with(tables.end(), Bits::default);
        }
    }

    /// Takes over one reader's marks. Those outside `tables` are dropped.
    #[inline]
    pub(crate) fn take_marks<S: Schema>(
        &mut self,
        pairs: &mut ChangedPairs,
        structure: &Structure,
        tables: &TableSet,
        marks: &mut Marks,
        (subject, reader): (Subject<S>, usize),
    ) {
        self.cover(tables);
        let reader = &mut marks.readers[reader];
        for (table, marked) in reader.rows.iter_mut().enumerate() {
            if tables.contains(TableId(table as u16)) {
                marked.drain_into(&mut self.rows[table]);
            } else {
                marked.clear();
            }
        }
        reader.beside.drain(|key| {
            let index = match subject {
                Subject::Relation(relation) if structure.links[relation.index()].many_to_many => {
                    pairs.0.set(key);
                    structure.links[relation.index()].source(PairKey(key as u32))
                }
                _ => key as u32,
            };
            self.add(tables, structure.slots.at(index));
        });
    }

    #[inline(always)]
    fn add(&mut self, tables: &TableSet, at: Location) {
        if tables.contains(at.table) {
            self.rows[at.table.index()].set(at.row as usize);
        }
    }

    /// Adds at least the rows that have `C`. When many do, it adds them all, which is quicker than finding them.
    #[inline]
    pub fn add_holders<S: Schema, C: Component<S>>(&mut self, structure: &Structure, tables: &TableSet) {
        self.cover(tables);
        let holders = &structure.holders[C::KIND.index()].entities;
        let common = holders.len() * 2 > structure.count(tables);
        for table in tables.iter().filter(|&table| common || C::REQUIRED_IN.contains(table)) {
            self.rows[table.index()].set_range(0, structure.rows(table).len());
        }
        if !common {
            holders.iter().for_each(|&index| self.add(tables, structure.slots.at(index)));
        }
    }

    /// [`add_holders`](Self::add_holders) for whichever of several required components has the fewest.
    #[inline]
    pub fn rarest<const N: usize>(counts: [usize; N]) -> usize {
        (0..N).min_by_key(|&position| counts[position]).unwrap_or(0)
    }

    #[inline(always)]
    pub fn contains(&self, at: Location) -> bool {
        self.rows.get(at.table.index()).is_some_and(|rows| rows.get(at.row as usize))
    }

    pub fn clear(&mut self) {
        self.rows.iter_mut().for_each(Bits::clear);
    }

    /// Empties the selection, run by run. A run passes `limit` by less than 64 rows.
    #[inline(always)]
    pub fn drain<'a>(
        &mut self,
        structure: &'a Structure,
        tables: &TableSet,
        limit: usize,
    ) -> impl Iterator<Item = (Run, &'a [u32])> {
        self.cover(tables);
        let mut tables = tables.iter();
        let (mut table, mut from) = (tables.next(), 0);
        core::iter::from_fn(move || {
            loop {
                if let Some((start, len)) = self.rows[table?.index()].take_run(from, limit) {
                    from = start + len;
                    let run = Run { table: table?, start, len };
                    return Some((run, structure.indices(run)));
                }
                (table, from) = (tables.next(), 0);
            }
        })
    }
}

impl Structure {
    #[inline]
    pub fn handles<'a>(&'a self, indices: &'a [u32]) -> impl ExactSizeIterator<Item = crate::Entity> + use<'a> {
        indices.iter().map(|&index| self.slots.entity(index))
    }

    /// The longest parts of a run in which every row passes the test.
    #[inline]
    pub fn passing(&self, run: Run, test: impl Fn(Location) -> bool) -> impl Iterator<Item = (Run, &[u32])> {
        let (indices, mut next) = (self.indices(run), 0);
        core::iter::from_fn(move || {
            let passes = |&row: &usize| test(run.at(row, indices[row]));
            let start = (next..run.len).find(passes)?;
            next = start + (start..run.len).take_while(passes).count();
            Some((run.piece(start, next - start), &indices[start..next]))
        })
    }

    /// How many entities have the component.
    #[inline]
    pub fn holder_count<S: Schema, C: Component<S>>(&self) -> usize {
        self.count(C::REQUIRED_IN) + self.holders[C::KIND.index()].entities.len()
    }
}

/// Per-row space for one run.
#[derive(Default)]
pub struct Scratch {
    rows: usize,
    /// All zero between runs.
    requests: Vec<u32>,
    changes: Vec<u8>,
}

impl Scratch {
    /// `W` buffers of a request word per row, and `N` of a byte per row, long enough for any run within a block.
    #[inline(always)]
    pub fn for_blocks<const W: usize, const N: usize>(&mut self) -> ([&mut [u32]; W], [&mut [u8]; N]) {
        self.for_rows(Runs::BLOCK + 64)
    }

    #[inline(always)]
    pub fn for_rows<const W: usize, const N: usize>(&mut self, rows: usize) -> ([&mut [u32]; W], [&mut [u8]; N]) {
        if rows > self.rows {
            self.grow(rows, W, N);
        }
        (columns(&mut self.requests, rows), columns(&mut self.changes, rows))
    }

    #[cold]
    fn grow(&mut self, rows: usize, words: usize, flags: usize) {
        self.rows = rows.max(self.rows * 2);
        // Zeroed memory that no request is ever written to takes up no pages.
        self.requests = alloc::vec![0; self.rows * words];
        self.changes = alloc::vec![0; self.rows * flags];
    }
}

#[inline(always)]
fn columns<T, const N: usize>(mut space: &mut [T], len: usize) -> [&mut [T]; N] {
    core::array::from_fn(|_| {
        let column;
        (column, space) = core::mem::take(&mut space).split_at_mut(len);
        column
    })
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
