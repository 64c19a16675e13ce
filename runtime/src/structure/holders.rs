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
        self.row_or_push(index);
    }

    /// The entity's row if it is a holder. Otherwise it becomes the last.
    #[inline(always)]
    pub fn row_or_push(&mut self, index: u32) -> Option<usize> {
        let row = super::grown(&mut self.rows, index, ABSENT);
        if *row != ABSENT {
            return Some(*row as usize);
        }
        let last = self.entities.len() as u32;
        self.entities.push(index);
        *row = last;
        None
    }

    /// Returns the row that the entity had, which the last row now fills.
    #[inline(always)]
    pub fn swap_remove(&mut self, index: u32) -> Option<usize> {
        let row = core::mem::replace(self.rows.get_mut(index as usize)?, ABSENT);
        let last = if row == ABSENT { None } else { self.entities.pop() }?;
        let row = row as usize;
        if let Some(gap) = self.entities.get_mut(row) {
            *gap = last;
            self.rows[last as usize] = row as u32;
        }
        Some(row)
    }
}
