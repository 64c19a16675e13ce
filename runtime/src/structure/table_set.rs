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
    ranges: &'static [TableRange],
    /// From the first table to past the last.
    span: TableRange,
    has_gaps: bool,
    bits: [u64; 1 << (TABLE_BITS - 6)],
}

impl TableSet {
    /// The ranges must be in order and must not overlap.
    pub const fn new(ranges: &'static [TableRange]) -> Self {
        let mut set = Self { ranges, span: TableRange::new(0, 0), has_gaps: false, bits: [0; _] };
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
    pub(crate) fn iter(&self) -> TableIds {
        if self.has_gaps {
            TableIds { current: TableRange::new(0, 0), rest: self.ranges }
        } else {
            TableIds { current: self.span, rest: &[] }
        }
    }
}

#[derive(Clone)]
pub(crate) struct TableIds {
    current: TableRange,
    rest: &'static [TableRange],
}

impl Iterator for TableIds {
    type Item = TableId;

    #[inline(always)]
    fn next(&mut self) -> Option<TableId> {
        if self.current.start == self.current.end {
            let [first, rest @ ..] = self.rest else { return None };
            (self.current, self.rest) = (*first, rest);
        }
        self.current.start += 1;
        Some(TableId(self.current.start - 1))
    }
}
