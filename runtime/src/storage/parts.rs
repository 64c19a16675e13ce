//! Lending the columns of some tables to a store of their own, so that systems can write one component side by side.

use alloc::vec::Vec;
use core::mem::swap;

use super::{Store, Stored};
use crate::structure::TableSet;

/// A store and `N` parts of it, which go back when this is dropped.
pub struct Parted<'a, S, C: Stored<S>, const N: usize> {
    rest: &'a mut Store<S, C>,
    parts: Vec<Store<S, C>>,
    tables: [&'static TableSet; N],
}

impl<S, C: Stored<S>> Store<S, C> {
    /// Moves the columns and marks of each set of tables to a part. The sets must not overlap.
    #[inline]
    pub fn part<const N: usize>(&mut self, tables: [&'static TableSet; N]) -> Parted<'_, S, C, N> {
        let mut parts = core::mem::take(&mut self.parts);
        parts.resize_with(N.max(parts.len()), Self::default);
        parts.iter_mut().for_each(|part| part.marks.stand_in_for(&mut self.marks));
        let mut parted = Parted { rest: self, parts, tables };
        parted.exchange();
        parted
    }
}

impl<S, C: Stored<S>, const N: usize> Parted<'_, S, C, N> {
    /// What is left of the store, and the parts.
    #[inline]
    pub fn stores(&mut self) -> (&Store<S, C>, &mut [Store<S, C>; N]) {
        (self.rest, self.parts.first_chunk_mut().expect("there is a part for each set"))
    }

    fn exchange(&mut self) {
        for (part, tables) in self.parts.iter_mut().zip(self.tables) {
            for table in tables.iter().map(|table| table.index()) {
                swap(&mut part.columns[table], &mut self.rest.columns[table]);
                if C::INTERPOLATED {
                    swap(&mut part.past[table], &mut self.rest.past[table]);
                }
                let marks = part.marks.all().zip(self.rest.marks.all());
                marks.for_each(|(part, rest)| swap(&mut part.rows[table], &mut rest.rows[table]));
            }
        }
    }
}

impl<S, C: Stored<S>, const N: usize> Drop for Parted<'_, S, C, N> {
    fn drop(&mut self) {
        self.exchange();
        self.rest.parts = core::mem::take(&mut self.parts);
    }
}
