//! Which entities hold one optional component, and in which row of its column.

use alloc::vec::Vec;

const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Holders {
    /// By entity index.
    pub rows: Vec<u32>,
    /// By row.
    pub entities: Vec<u32>,
}

impl Holders {
    #[inline(always)]
    pub fn row(&self, index: u32) -> Option<usize> {
        match self.rows.get(index as usize) {
            Some(&row) if row != ABSENT => Some(row as usize),
            _ => None,
        }
    }

    /// The entity must not be a holder yet.
    #[inline(always)]
    pub fn push(&mut self, index: u32) {
        *super::grown(&mut self.rows, index, ABSENT) = self.entities.len() as u32;
        self.entities.push(index);
    }

    /// Returns the row that the entity had, which the last row now fills.
    #[inline(always)]
    pub fn swap_remove(&mut self, index: u32) -> Option<usize> {
        let row = self.row(index)?;
        let last = self.entities.pop()?;
        if let Some(gap) = self.entities.get_mut(row) {
            *gap = last;
            self.rows[last as usize] = row as u32;
        }
        self.rows[index as usize] = ABSENT;
        Some(row)
    }
}
