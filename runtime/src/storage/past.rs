//! What an `interpolate` component was when each of the last two steps ended.
//!
//! Frames blend between those two, and never read the present value. So a write between steps is drawn as movement of
//! the next step, however the frames fall.

use core::borrow::Borrow;

use super::{Bits, Column, Place, Store, Stored};
use crate::structure::{Location, Structure};

/// The past of one column, row for row.
#[derive(Default)]
pub(super) struct Past<T> {
    /// The older values, and the newer.
    ends: [T; 2],
    /// The rows that no frame or step has seen yet. What is written to them is where they start, and no movement.
    newcomers: Bits,
}

impl<T: Column> Past<T> {
    #[inline]
    pub fn push(&mut self, row: usize, value: &T::Item) {
        for end in &mut self.ends {
            T::copy_of(value).into_iter().for_each(|copy| end.push(row, copy));
        }
        self.newcomers.set(row);
    }

    /// Takes a row out, with whether it is a newcomer, and fills the gap with the `last` row.
    #[inline]
    pub fn take(&mut self, row: usize, last: usize) -> ([T::Item; 2], bool) {
        let is_newcomer = self.newcomers.get(row);
        let is_last_newcomer = self.newcomers.take(last);
        self.newcomers.put(row, is_last_newcomer && row != last);
        (self.ends.each_mut().map(|end| end.swap_remove(row, last)), is_newcomer)
    }

    /// Adds what was taken from another column.
    #[inline]
    pub fn put(&mut self, row: usize, (values, is_newcomer): ([T::Item; 2], bool)) {
        self.ends.iter_mut().zip(values).for_each(|(end, value)| end.push(row, value));
        self.newcomers.put(row, is_newcomer);
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        self.ends.iter_mut().for_each(|end| end.swap(a, b));
        let was_a = self.newcomers.get(a);
        self.newcomers.put(a, self.newcomers.get(b));
        self.newcomers.put(b, was_a);
    }

    pub fn try_reserve(&mut self, rows: usize) -> bool {
        self.ends.iter_mut().all(|end| end.try_reserve(rows))
    }
}

/// Has a row stand still at its present value.
fn skip_row<T: Column>(ends: &mut [T; 2], present: &T, row: usize) {
    for end in ends {
        if let Some(copy) = present.get(row).and_then(|value| T::copy_of(value.borrow())) {
            end.replace(row, copy);
        }
    }
}

/// What makes the past of all rows catch up with the present.
#[derive(Clone, Copy)]
pub(crate) enum CatchUp {
    /// A step has ended: its values are the newer ones.
    Step,
    /// Every row stands still, as after a load.
    All,
    /// The newcomers stand still.
    Newcomers,
    /// So do the rows that have been written since the last step.
    Written,
}

impl<S, C: Stored<S>> Store<S, C> {
    /// Calls `blend` on the entity's values at the ends of the last two steps.
    #[inline]
    pub(crate) fn blend(&self, structure: &Structure, at: Location, blend: impl FnOnce(&C, &C) -> C) -> Option<C> {
        self.with_ends(Self::place(structure, at)?, blend)
    }

    #[inline(always)]
    fn with_ends<T>(&self, Place { column, row, .. }: Place, read: impl FnOnce(&C, &C) -> T) -> Option<T> {
        let Past { ends, newcomers } = self.past.get(column)?;
        let [from, to] = if newcomers.get(row) { [&self.columns[column]; 2] } else { ends.each_ref() };
        Some(read(from.get(row)?.borrow(), to.get(row)?.borrow()))
    }

    /// [`blend`](Self::blend), and whether later frames may show another value without a further write.
    #[inline(always)]
    pub(crate) fn blend_in_motion(
        &self,
        structure: &Structure,
        at: Location,
        blend: impl FnOnce(&C, &C) -> C,
    ) -> Option<(C, bool)> {
        let place = Self::place(structure, at)?;
        let is_present =
            |value: &C| self.columns[place.column].get(place.row).is_some_and(|it| value.is_same(it.borrow()));
        self.with_ends(place, |from, to| (blend(from, to), !(from.is_same(to) && is_present(to))))
    }

    pub(crate) fn catch_up(&mut self, structure: &Structure, what: CatchUp) {
        if !C::INTERPOLATED {
            return;
        }
        for (column, entities) in Self::extents(structure) {
            let Past { ends, newcomers } = &mut self.past[column];
            let present = &self.columns[column];
            let rows = entities.len();
            match what {
                CatchUp::Step => {
                    ends.swap(0, 1);
                    ends[1].copy_from(present, rows, |_, _| ());
                }
                CatchUp::All => ends.iter_mut().for_each(|end| end.copy_from(present, rows, |_, _| ())),
                CatchUp::Newcomers | CatchUp::Written => {
                    newcomers.iter().take_while(|&row| row < rows).for_each(|row| skip_row(ends, present, row));
                }
            }
            newcomers.clear();
            if let CatchUp::Written = what {
                for row in 0..rows {
                    let values = present.get(row).zip(ends[1].get(row));
                    if values.is_some_and(|(now, then)| !C::is_same(now.borrow(), then.borrow())) {
                        skip_row(ends, present, row);
                    }
                }
            }
        }
    }

    /// Gives an entity, which must have the component, the two values that frames blend between.
    pub(crate) fn set_past(&mut self, structure: &Structure, at: Location, values: [C; 2]) {
        if let Some(Place { column, row, .. }) = Self::place(structure, at) {
            let Past { ends, newcomers } = &mut self.past[column];
            newcomers.take(row);
            ends.iter_mut().zip(values).for_each(|(end, value)| drop(end.replace(row, value)));
        }
    }

    /// Has an entity, which must have the component, stand still at its present value.
    pub(crate) fn skip_blending(&mut self, structure: &Structure, at: Location) {
        if let Some(Place { column, row, .. }) = Self::place(structure, at) {
            skip_row(&mut self.past[column].ends, &self.columns[column], row);
        }
    }
}
