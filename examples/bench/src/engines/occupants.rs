//! The hand-written index of `lookup`.

use crate::workloads::lookup::Tile;
use std::collections::HashMap;

/// The handles on each tile. An emptied tile keeps its `Vec`, which spares an allocation when it is next stood on.
pub struct Occupants<H>(HashMap<Tile, Vec<H>, foldhash::fast::RandomState>);

impl<H: Copy + PartialEq> Occupants<H> {
    pub fn new(pieces: impl Iterator<Item = (H, Tile)>) -> Self {
        let mut this = Self(HashMap::default());
        pieces.for_each(|(handle, tile)| this.0.entry(tile).or_default().push(handle));
        this
    }

    /// Sets a piece's `tile` too.
    #[inline(always)]
    pub fn relocate(&mut self, handle: H, tile: &mut Tile, to: Tile) {
        let old = self.0.get_mut(tile).unwrap();
        old.swap_remove(old.iter().position(|&other| other == handle).unwrap());
        self.0.entry(to).or_default().push(handle);
        *tile = to;
    }

    #[inline(always)]
    pub fn on(&self, tile: &Tile) -> &[H] {
        self.0.get(tile).map_or(&[], Vec::as_slice)
    }
}
