//! Table numbers, and constant sets of them.

use crate::entity::TABLE_BITS;

/// A table's position among those of its world, which go by archetype name and then state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableId(pub(crate) u16);

impl TableId {
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Adjacent tables, such as those of one archetype.
#[derive(Clone, Copy)]
pub struct TableRange {
    pub(crate) start: u16,
    pub(crate) end: u16,
}

impl TableRange {
    /// From `start` up to `end`.
    pub const fn new(start: u16, end: u16) -> Self {
        Self { start, end }
    }

    #[inline(always)]
    pub(crate) fn first(self) -> TableId {
        TableId(self.start)
    }

    #[inline]
    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = TableId> + Clone {
        (self.start..self.end).map(TableId)
    }
}

/// A set of tables that is known at build time.
pub struct TableSet {
    /// From the first table to past the last.
    span: TableRange,
    has_gaps: bool,
    bits: [u64; 1 << (TABLE_BITS - 6)],
}

impl TableSet {
    /// The ranges must be in order and must not overlap.
    pub const fn new(ranges: &[TableRange]) -> Self {
        let mut set = Self { span: TableRange::new(0, 0), has_gaps: false, bits: [0; _] };
        let mut i = 0;
        while i < ranges.len() {
            let TableRange { start, end } = ranges[i];
            assert!(set.span.end <= start && start < end, "table ranges must be in order");
            if i == 0 {
                set.span.start = start;
            } else if set.span.end < start {
                set.has_gaps = true;
            }
            set.span.end = end;
            let mut table = start as usize;
            while table < end as usize {
                set.bits[table / 64] |= 1 << (table % 64);
                table += 1;
            }
            i += 1;
        }
        set
    }

    /// Whether it has the table.
    #[inline(always)]
    pub const fn contains(&self, table: TableId) -> bool {
        if self.has_gaps {
            self.bits[table.index() / 64 % self.bits.len()] >> (table.0 % 64) & 1 != 0
        } else {
            self.span.start <= table.0 && table.0 < self.span.end
        }
    }

    #[inline(always)]
    pub(crate) const fn is_empty(&self) -> bool {
        self.span.end == 0
    }

    pub(crate) const fn overlaps(&self, other: &Self) -> bool {
        let mut word = 0;
        while word < self.bits.len() {
            if self.bits[word] & other.bits[word] != 0 {
                return true;
            }
            word += 1;
        }
        false
    }

    pub(crate) const fn is_within(&self, other: &Self) -> bool {
        let mut word = 0;
        while word < self.bits.len() && self.bits[word] & !other.bits[word] == 0 {
            word += 1;
        }
        word == self.bits.len()
    }

    /// Its table, if it has just one. Code that knows the table as a constant finds its columns once per loop.
    #[inline(always)]
    pub(crate) const fn only(&self) -> Option<TableId> {
        if self.span.start + 1 == self.span.end { Some(TableId(self.span.start)) } else { None }
    }

    /// One past the last table.
    #[inline(always)]
    pub(crate) const fn end(&self) -> usize {
        self.span.end as usize
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> TableIds<'_> {
        self.iter_from(self.span.start)
    }

    /// Its tables from this number on, which is not past its end.
    #[inline(always)]
    pub(crate) fn iter_from(&self, first: u16) -> TableIds<'_> {
        let word = first as usize / 64;
        let rest = if word + 1 < self.end().div_ceil(64) { &self.bits[word + 1..self.end().div_ceil(64)] } else { &[] };
        TableIds { base: first & !63, bits: self.bits[word % self.bits.len()] & u64::MAX << (first % 64), rest }
    }

    #[inline(always)]
    pub(crate) const fn start(&self) -> u16 {
        self.span.start
    }
}

#[derive(Clone)]
pub(crate) struct TableIds<'a> {
    /// The table that the lowest of `bits` stands for.
    base: u16,
    bits: u64,
    rest: &'a [u64],
}

impl TableIds<'_> {
    /// Keeps the compiler from unrolling a loop over more than two tables. A copy of the loop for each would overflow
    /// the processor's cache of decoded instructions.
    #[inline(always)]
    pub fn opaque(self) -> Self {
        Self { bits: if self.bits.count_ones() > 2 { core::hint::black_box(self.bits) } else { self.bits }, ..self }
    }
}

impl Iterator for TableIds<'_> {
    type Item = TableId;

    #[inline(always)]
    fn next(&mut self) -> Option<TableId> {
        while self.bits == 0 {
            let [next, rest @ ..] = self.rest else { return None };
            (self.base, self.bits, self.rest) = (self.base + 64, *next, rest);
        }
        let table = self.base + self.bits.trailing_zeros() as u16;
        self.bits &= self.bits - 1;
        Some(TableId(table))
    }
}
