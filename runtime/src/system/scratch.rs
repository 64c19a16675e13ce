//! Per-row space for one run.

use alloc::vec::Vec;

/// Columns of request words, and of bytes such as change flags.
#[derive(Default)]
pub struct Scratch {
    rows: usize,
    /// All zero between runs.
    words: Vec<u32>,
    bytes: Vec<u8>,
}

impl Scratch {
    /// Columns that are long enough for any run within a block.
    #[inline(always)]
    pub fn for_blocks<const W: usize, const B: usize>(&mut self) -> ([&mut [u32]; W], [&mut [u8]; B]) {
        self.for_rows(super::BLOCK + 64)
    }

    /// Columns of this length.
    #[inline(always)]
    pub fn for_rows<const W: usize, const B: usize>(&mut self, rows: usize) -> ([&mut [u32]; W], [&mut [u8]; B]) {
        if self.words.len() < rows * W || self.bytes.len() < rows * B {
            self.grow(rows, W, B);
        }
        (columns(&mut self.words, rows), columns(&mut self.bytes, rows))
    }

    #[cold]
    fn grow(&mut self, rows: usize, words: usize, bytes: usize) {
        self.rows = rows.max(self.rows * 2);
        // Zeroed memory that no request is ever written to takes up no pages.
        self.words = alloc::vec![0; self.rows * words];
        self.bytes = alloc::vec![0; self.rows * bytes];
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
