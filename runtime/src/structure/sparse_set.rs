//! Which entities have one optional component, and in which row of its column.

use alloc::vec::Vec;

pub(super) const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct SparseSet {
    /// By entity.
    rows: Vec<u32>,
    /// By row.
    entities: Vec<u32>,
}

impl SparseSet {
    #[inline(always)]
    pub fn entities(&self) -> &[u32] {
        &self.entities
    }

    #[inline(always)]
    pub fn row(&self, index: u32) -> Option<usize> {
        match self.rows.get(index as usize) {
            Some(&row) if row != ABSENT => Some(row as usize),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn row_or_absent(&self, index: u32) -> u32 {
        self.rows.get(index as usize).map_or(ABSENT, |&row| row)
    }

    /// Sets a flag for each entity to whether it is in the set. Out of line, it is built without gather instructions.
    #[inline(never)]
    pub fn flag(&self, indices: &[u32], flags: &mut [u8]) {
        flags.iter_mut().zip(indices).for_each(|(flag, &index)| *flag = u8::from(self.row_or_absent(index) != ABSENT));
    }

    /// The entity's row, and whether that is a new last one.
    #[inline(always)]
    pub fn insert(&mut self, index: u32) -> (usize, bool) {
        let row = super::grown(&mut self.rows, index, || ABSENT);
        if *row != ABSENT {
            return (*row as usize, false);
        }
        let last = self.entities.len();
        self.entities.push(index);
        *row = last as u32;
        (last, true)
    }

    /// Returns the row that the entity had, and the last row, which has moved there.
    #[inline(always)]
    pub fn swap_remove(&mut self, index: u32) -> Option<(usize, usize)> {
        let row = core::mem::replace(self.rows.get_mut(index as usize)?, ABSENT);
        let moved = if row == ABSENT { None } else { self.entities.pop() }?;
        let last = self.entities.len();
        if let Some(gap) = self.entities.get_mut(row as usize) {
            *gap = moved;
            self.rows[moved as usize] = row;
        }
        Some((row as usize, last))
    }

    /// Has a member change places with the one in `row`, and returns the row that it had.
    pub fn swap_into(&mut self, index: u32, row: usize) -> usize {
        let former = self.rows[index as usize] as usize;
        self.rows.swap(index as usize, self.entities[row] as usize);
        self.entities.swap(former, row);
        former
    }

    pub fn clear(&mut self) {
        self.entities.drain(..).for_each(|index| self.rows[index as usize] = ABSENT);
    }

    pub fn copy_from(&mut self, from: &Self) {
        self.rows.clone_from(&from.rows);
        self.entities.clone_from(&from.entities);
    }
}
