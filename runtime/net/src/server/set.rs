//! Sets of slots. A client's work is found by combining them, 64 slots at a time.

use alloc::vec::Vec;

#[derive(Default)]
pub(super) struct Set(Vec<u64>);

impl Set {
    #[inline]
    pub fn word(&self, position: usize) -> u64 {
        self.0.get(position).copied().unwrap_or(0)
    }

    #[inline]
    pub fn word_mut(&mut self, position: usize) -> &mut u64 {
        if self.0.len() <= position {
            self.0.resize(position + 1, 0);
        }
        &mut self.0[position]
    }

    #[inline]
    pub fn has(&self, slot: u32) -> bool {
        self.word(slot as usize / 64) >> (slot % 64) & 1 == 1
    }

    #[inline]
    pub fn put(&mut self, slot: u32, is_in: bool) {
        let word = self.word_mut(slot as usize / 64);
        *word = *word & !(1 << (slot % 64)) | u64::from(is_in) << (slot % 64);
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Adds to `slots` those of its own that the mask of their word lets through.
    #[inline]
    pub fn list(&self, mask: impl Fn(usize) -> u64, slots: &mut Vec<u32>) {
        for (position, &word) in self.0.iter().enumerate().filter(|(_, word)| **word != 0) {
            slots.extend(slots_in(position, word & mask(position)));
        }
    }
}

#[inline]
pub(super) fn slots_in(position: usize, mut word: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let slot = (word != 0).then(|| position as u32 * 64 + word.trailing_zeros());
        word &= word.wrapping_sub(1);
        slot
    })
}
