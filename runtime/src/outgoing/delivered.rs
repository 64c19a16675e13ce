//! Which events the main loop has had, so that a step that runs again does not deliver them twice.

use alloc::collections::btree_map::Entry;
use alloc::collections::{BTreeMap, VecDeque};

use super::hook::{Instant, Stamp};
use super::outbox::KEPT_ROUNDS;

/// An event is forgotten once it is beyond this many, and older than [`KEPT_ROUNDS`]. A repeat of it then comes as new.
const REMEMBERED: usize = 1 << 14;

/// When an event was sent, and the fingerprint of its value.
type Key = (Instant, u64);

#[derive(Default)]
pub(super) struct Delivered {
    /// Those that lead to the present, oldest first, each with its round.
    standing: VecDeque<(Key, u64)>,
    /// Those that a restore has undone, and that have not come again.
    undone: BTreeMap<Key, Undone>,
    /// How many were left in `undone` when it was last thinned out.
    left_undone: usize,
}

struct Undone {
    count: usize,
    /// The round of the restore.
    round: u64,
}

impl Delivered {
    /// Notes an event that is being drained, and returns whether it is a repeat.
    pub fn note(&mut self, stamp: Stamp, fingerprint: u64) -> bool {
        while self.standing.len() >= REMEMBERED && stamp.round - self.standing[0].1 > KEPT_ROUNDS {
            self.standing.pop_front();
        }
        let key = (stamp.at, fingerprint);
        self.standing.push_back((key, stamp.round));
        let Entry::Occupied(mut undone) = self.undone.entry(key) else { return false };
        undone.get_mut().count -= 1;
        if undone.get().count == 0 {
            undone.remove();
        }
        true
    }

    /// Expects again what was sent from this instant on. That includes what the main loop sent at the very instant,
    /// since it may have done so after the snapshot.
    pub fn undo(&mut self, start: Instant, round: u64) {
        if self.undone.len() > REMEMBERED.max(2 * self.left_undone) {
            self.undone.retain(|_, undone| round - undone.round <= KEPT_ROUNDS);
            self.left_undone = self.undone.len();
        }
        let kept = self.standing.partition_point(|((at, _), _)| *at < start);
        for (key, _) in self.standing.drain(kept..) {
            let undone = self.undone.entry(key).or_insert(Undone { count: 0, round });
            *undone = Undone { count: undone.count + 1, round };
        }
    }
}
