//! Adding, removing and moving the rows of one component's columns. A value's marks and its past go with it.

use core::borrow::Borrow;

use super::{Column, Mark, Place, Store, Stored, Watch};
use crate::structure::{Location, TableId};

/// How many rows ahead a loop over moves starts to load.
const AHEAD: usize = 24;

/// The row after a table's last.
#[derive(Clone, Copy)]
pub struct NewRow {
    pub(crate) table: TableId,
    pub(crate) row: usize,
    /// Whether every column is known to have room for it.
    pub(crate) is_reserved: bool,
}

impl From<Location> for NewRow {
    #[inline(always)]
    fn from(at: Location) -> Self {
        Self { table: at.table, row: at.row as usize, is_reserved: false }
    }
}

/// A row that has left its table, whose last row is to fill it.
#[derive(Clone, Copy)]
pub struct Gap {
    pub(crate) at: Location,
    pub(crate) last: usize,
}

/// Rows that have gone from one table to the end of another, one after the other.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub(crate) from: TableId,
    pub(crate) to: TableId,
    pub(crate) rows: &'a [u32],
    /// The entity of each. An index that lacks the new table is told by this which to take out.
    pub(crate) indices: &'a [u32],
    /// The lengths of the two tables before the first move.
    pub(crate) lens: (usize, usize),
}

impl Moves<'_> {
    /// Each row, with the last row of its table at the time and the row that it became.
    #[inline(always)]
    fn each(self, mut visit: impl FnMut(usize, usize, usize)) {
        for (moved, &row) in self.rows.iter().enumerate() {
            visit(row as usize, self.lens.0 - 1 - moved, self.lens.1 + moved);
        }
    }
}

impl<S, C: Stored<S>> Store<S, C> {
    /// Adds the value of a table's new last row.
    #[inline(always)]
    pub fn push(&mut self, NewRow { table, row, is_reserved }: NewRow, value: C) {
        if is_reserved && !Self::WATCHED && !C::INTERPOLATED {
            return self.columns[table.index()].push_reserved(row, value);
        }
        self.push_at(Place { column: table.index(), row, index: 0 }, value);
    }

    /// Takes a row's value out, and fills the gap.
    #[inline(always)]
    pub fn swap_remove(&mut self, gap: Gap) -> C {
        self.take_at(gap.at.into(), gap.last)
    }

    /// Moves the values of rows that have changed table.
    #[inline(always)]
    pub fn move_rows(&mut self, moves: Moves<'_>) {
        let (from, to) = (moves.from.index(), moves.to.index());
        if Self::WATCHED || C::INTERPOLATED {
            moves.each(|row, last, new| {
                let index = if Self::INDEXED { moves.indices[new - moves.lens.1] } else { 0 };
                self.transfer(Place { column: from, row, index }, last, Place { column: to, row: new, index });
            });
        } else if let Ok([from, to]) = self.columns.get_disjoint_mut([from, to]) {
            move_values(from, to, moves);
        }
    }

    /// Drops the values of rows that have gone to a table without the component.
    #[inline]
    pub(crate) fn drop_rows(&mut self, moves: Moves<'_>) {
        let column = moves.from.index();
        for (moved, (&row, &index)) in moves.rows.iter().zip(moves.indices).enumerate() {
            if let Some(&row) = moves.rows.get(moved + AHEAD) {
                self.columns[column].prefetch(row as usize);
            }
            self.take_at(Place { column, row: row as usize, index }, moves.lens.0 - 1 - moved);
        }
    }

    #[inline(always)]
    pub(crate) fn push_at(&mut self, place: Place, value: C) {
        if C::INTERPOLATED {
            self.past[place.column].push(place.row, &value);
        }
        self.columns[place.column].push(place.row, value);
        if Self::WATCHED {
            self.mark(Watch::Added, place);
        }
    }

    #[inline(always)]
    pub(crate) fn take_at(&mut self, place: Place, last: usize) -> C {
        self.move_marks(place, last, None);
        if Self::WATCHED {
            self.marks.mark_lost(C::WATCHERS, place.index);
        }
        if C::INTERPOLATED {
            self.past[place.column].take(place.row, last);
        }
        self.columns[place.column].swap_remove(place.row, last)
    }

    /// Moves a value to the end of another column.
    #[inline(always)]
    pub(crate) fn transfer(&mut self, from: Place, last: usize, to: Place) {
        self.move_marks(from, last, Some(to));
        if C::INTERPOLATED {
            let past = self.past[from.column].take(from.row, last);
            self.past[to.column].put(to.row, past);
        }
        let value = self.columns[from.column].swap_remove(from.row, last);
        self.columns[to.column].push(to.row, value);
    }

    #[inline(always)]
    fn move_marks(&mut self, from: Place, last: usize, to: Option<Place>) {
        if const { !matches!(C::WATCHERS, [] | [Watch::Index, ..]) } {
            let mark = Self::mark_of(from);
            self.marks.transfer(mark, to.map(Self::mark_of));
            if let Mark::Row(table, _) = mark {
                self.marks.transfer(Mark::Row(table, last), Some(mark));
                if from.row != last {
                    self.note_arrival(mark);
                }
            }
            to.into_iter().for_each(|to| self.note_arrival(Self::mark_of(to)));
        }
        if Self::INDEXED {
            self.marks.move_for_indexes(from.index, Self::mark_of(from), last, to.map(Self::mark_of));
        }
    }

    /// Overwrites a value and returns the old one.
    #[inline(always)]
    pub(crate) fn replace(&mut self, place: Place, value: C) -> C {
        let unchanged = || self.columns[place.column].get(place.row).is_some_and(|old| value.is_same(old.borrow()));
        if Self::WATCHED && !unchanged() {
            self.mark(Watch::Changed, place);
        }
        self.forget_running_out(place);
        self.columns[place.column].replace(place.row, value)
    }

    /// The marks of optional values go by entity, so they stay.
    pub(crate) fn swap_optional(&mut self, a: usize, b: usize) {
        self.columns[Self::OPTIONAL_COLUMN].swap(a, b);
        if C::INTERPOLATED {
            self.past[Self::OPTIONAL_COLUMN].swap(a, b);
        }
    }

    pub(crate) fn swap_rows(&mut self, table: TableId, swaps: &[(u32, u32)]) {
        for &(a, b) in swaps {
            let (a, b) = (a as usize, b as usize);
            self.columns[table.index()].swap(a, b);
            if C::INTERPOLATED {
                self.past[table.index()].swap(a, b);
            }
            if Self::WATCHED {
                self.marks.swap(table, a, b);
                [a, b].into_iter().for_each(|row| self.note_arrival(Mark::Row(table, row)));
            }
            if Self::INDEXED {
                self.marks.swap_for_indexes(table, [a, b]);
            }
        }
    }

    pub(crate) fn try_reserve(&mut self, table: TableId, rows: usize) -> bool {
        self.columns[table.index()].try_reserve(rows)
            && (!C::INTERPOLATED || self.past[table.index()].try_reserve(rows))
    }
}

/// A function of its own, so that the compiler knows that the two columns differ and keeps them in registers.
#[inline]
fn move_values<T: Column>(from: &mut T, to: &mut T, moves: Moves<'_>) {
    let mut ahead = moves.rows.get(AHEAD..).unwrap_or_default().iter();
    moves.each(|row, last, new| {
        if let Some(&row) = ahead.next() {
            from.prefetch(row as usize);
        }
        to.push(new, from.swap_remove(row, last));
    });
}
