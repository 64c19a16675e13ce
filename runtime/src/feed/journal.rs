//! Which entities one kind of thing has happened to, in the order in which it last did.
//!
//! A cursor only remembers a round, so the world need not know its cursors, and one that waits holds nothing up.

use alloc::vec::Vec;

use super::paged::Paged;

#[derive(Default)]
pub(super) struct Journal {
    /// Entity indices, oldest first. An entry that is not its entity's latest is stale.
    entries: Vec<u32>,
    /// By entity index: how many entries there are up to and with its latest, or 0.
    latest: Paged<u32>,
    /// The rounds that have entries, oldest first.
    rounds: Vec<Round>,
    /// How many entries are not stale.
    live: usize,
}

#[derive(Clone, Copy)]
struct Round {
    number: u64,
    /// How many entries come before the round's.
    start: u32,
}

impl Journal {
    #[inline(always)]
    pub fn note(&mut self, index: u32, round: u64) {
        let len = self.entries.len() as u32;
        let start = match self.rounds.last() {
            Some(last) if last.number == round => last.start,
            _ => self.begin(round),
        };
        let latest = self.latest.get_mut(index);
        if *latest <= start {
            self.live += usize::from(*latest == 0);
            *latest = len + 1;
            self.entries.push(index);
        }
    }

    #[cold]
    fn begin(&mut self, number: u64) -> u32 {
        let start = self.entries.len() as u32;
        self.rounds.push(Round { number, start });
        start
    }

    /// Drops the stale entries once they are the greater part.
    pub fn tidy(&mut self) {
        let Self { entries, latest, rounds, live } = self;
        if entries.len() <= 2 * *live {
            return;
        }
        let mut kept = 0;
        for at in 0..rounds.len() {
            let end = rounds.get(at + 1).map_or(entries.len() as u32, |next| next.start);
            for position in core::mem::replace(&mut rounds[at].start, kept)..end {
                let index = entries[position as usize];
                if latest.get(index) == position + 1 {
                    entries[kept as usize] = index;
                    kept += 1;
                    *latest.get_mut(index) = kept;
                }
            }
        }
        entries.truncate(kept as usize);
        // Of the rounds that now start together, only the last has entries.
        rounds.reverse();
        rounds.dedup_by_key(|round| round.start);
        rounds.reverse();
    }

    /// Each index that was noted after this round, once.
    #[inline]
    pub fn since(&self, round: u64) -> impl Iterator<Item = u32> {
        let start = self.start_after(round);
        let counted = self.entries[start..].iter().copied().zip(start as u32 + 1..);
        counted.filter_map(|(index, count)| (self.latest.get(index) == count).then_some(index))
    }

    /// [`since`](Self::since), more cheaply, for a caller to whom repeats do not matter.
    #[inline]
    pub fn since_with_repeats(&self, round: u64) -> impl Iterator<Item = u32> {
        self.entries[self.start_after(round)..].iter().copied()
    }

    fn start_after(&self, round: u64) -> usize {
        let next = self.rounds.get(self.rounds.partition_point(|it| it.number <= round));
        next.map_or(self.entries.len(), |next| next.start as usize)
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
            assert!(journal.entries.len() <= 40 && journal.rounds.len() <= 40);
        }
        assert_eq!((journal.since(0).count(), journal.since(9_998).count()), (20, 5));
    }

    #[test]
    fn it_lists_what_a_map_of_rounds_does() {
        let (mut journal, mut latest, mut rng) = (Journal::default(), [0; 30], crate::Rng::new(1));
        for round in 1..2_000 {
            for _ in 0..rng.below(8) {
                let index = rng.below(30);
                journal.note(index as u32, round);
                latest[index] = round;
            }
            journal.tidy();
            let since = round.saturating_sub(rng.below(20) as u64);
            let mut listed = Vec::from_iter(journal.since(since));
            listed.sort_unstable();
            assert_eq!(listed, Vec::from_iter((0..30).filter(|&index| latest[index as usize] > since)));
        }
    }
}
