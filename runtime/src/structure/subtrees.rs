//! The pairs of an acyclic to-one relation, depth first, so that all those below one lie right after it.

use alloc::vec::Vec;

use super::{Ordered, PairKey, TableId, grown};

/// A pair, with the places of its source and its target.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    /// The position after the last pair below it.
    pub end: u32,
    pub tables: [TableId; 2],
    pub rows: [u32; 2],
    pub indices: [u32; 2],
}

#[derive(Default)]
pub(crate) struct Subtrees {
    pub branches: Vec<Branch>,
    /// By key: one more than the position, or 0.
    positions: Vec<u32>,
}

impl Subtrees {
    /// `None` for an orphan.
    #[inline(always)]
    pub fn position(&self, key: PairKey) -> Option<usize> {
        self.positions.get(key.0 as usize)?.checked_sub(1).map(|position| position as usize)
    }

    /// In `ordered`, each pair comes after the one above it.
    pub(super) fn list(&mut self, ordered: &Ordered) {
        let above = |at: usize| ordered.position(PairKey(ordered.indices[at][1]));
        let mut sizes = alloc::vec![1_u32; ordered.keys.len()];
        for (at, above) in (0..sizes.len()).rev().filter_map(|at| Some((at, above(at)?))) {
            sizes[above] += sizes[at];
        }
        self.branches.drain(..).for_each(|branch| self.positions[branch.indices[0] as usize] = 0);
        self.branches.resize(sizes.len(), Branch { end: 0, tables: [TableId(0); 2], rows: [0; 2], indices: [0; 2] });
        // Once a pair has its place, its size gives way to the place of the next pair right below it.
        let mut next_at_top = 0;
        for at in 0..sizes.len() {
            let size = sizes[at];
            let next = above(at).map_or(&mut next_at_top, |above| &mut sizes[above]);
            let position = core::mem::replace(next, *next + size);
            sizes[at] = position + 1;
            let (tables, rows, indices) = (ordered.tables[at], ordered.rows[at], ordered.indices[at]);
            self.branches[position as usize] = Branch { end: position + size, tables, rows, indices };
            *grown(&mut self.positions, indices[0], || 0) = position + 1;
        }
    }
}
