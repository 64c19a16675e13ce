//! Which entities one kind of thing has happened to, in the order in which it last did.
//!
//! A cursor only remembers a round, so the world need not know its cursors, and one that waits holds nothing up.

use alloc::vec::Vec;

use super::paged::Paged;

#[derive(Default)]
pub(super) struct Journal {
    /// By entity index: the latest round in which it was noted, or 0.
    latest: Paged<u64>,
    /// Oldest first. An entry that is not its entity's latest is stale.
    entries: Vec<(u64, u32)>,
    /// How many entries are not stale.
    live: usize,
}

impl Journal {
    #[inline]
    pub fn note(&mut self, index: u32, round: u64) {
        let former = core::mem::replace(self.latest.get_mut(index), round);
        if former != round {
            self.live += usize::from(former == 0);
            self.entries.push((round, index));
        }
    }

    /// Drops the stale entries once they are the greater part.
    pub fn tidy(&mut self) {
        if self.entries.len() > 2 * self.live {
            self.entries.retain(|&(round, index)| self.latest.get(index) == round);
        }
    }

    /// Each index that was noted after this round, once.
    #[inline]
    pub fn since(&self, round: u64) -> impl Iterator<Item = u32> {
        let later = &self.entries[self.entries.partition_point(|entry| entry.0 <= round)..];
        later.iter().filter(|&&(round, index)| self.latest.get(index) == round).map(|entry| entry.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_memory_goes_by_entities_and_not_by_rounds() {
        let mut journal = Journal::default();
        for round in 1..10_000 {
            (0..5).for_each(|offset| journal.note((round as u32 + offset) % 20, round));
            journal.tidy();
            assert!(journal.entries.len() <= 40);
        }
        assert_eq!((journal.since(0).count(), journal.since(9_998).count()), (20, 5));
    }
}
