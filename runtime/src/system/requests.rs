//! `e.despawn()`, `e.move_to()` and `e.skip_blending()`.
//!
//! A row records them as bytes in a few words rather than pushing to a queue, so that its loop still vectorises. When
//! the game's function makes no requests, the compiler sees that the words stay zero and removes them.
//!
//! ```text
//! byte 0                        byte 1                         byte 2
//! | despawn? | skip blending? | 1 + state, in first partition | 1 + state, in second | ...
//! ```

use alloc::collections::VecDeque;

use crate::storage::ones;
use crate::structure::{PairKey, Run, Structure};
use crate::{Entity, Kind};

/// The bits of byte 0.
pub(super) const DESPAWN: u8 = 1;
pub(super) const SKIP_BLENDING: u8 = 2;

#[derive(Clone, Copy)]
pub(crate) enum Request<P> {
    Despawn(Entity),
    SkipBlending(Entity),
    Move(Entity, P, u8),
}

/// The requests that wait for a flush. `P` is the enum of partitions.
pub struct Requests<P>(pub(crate) VecDeque<Request<P>>);

impl<P> Default for Requests<P> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<P: Kind> Requests<P> {
    /// How many are waiting.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Queues what one row recorded.
    #[inline(never)]
    pub fn push<const W: usize>(&mut self, structure: &Structure, index: u32, partitions: &[P], words: [u32; W]) {
        self.decode(structure.entity(index), partitions, &words);
    }

    #[inline]
    fn decode(&mut self, entity: Entity, partitions: &[P], words: &[u32]) {
        let mut bytes = words.iter().flat_map(|word| word.to_le_bytes());
        let flags = bytes.next().unwrap_or_default();
        let moves = partitions.iter().zip(bytes).filter(|(_, byte)| *byte != 0);
        moves.for_each(|(&partition, byte)| self.0.push_back(Request::Move(entity, partition, byte - 1)));
        if flags & SKIP_BLENDING != 0 {
            self.0.push_back(Request::SkipBlending(entity));
        }
        if flags & DESPAWN != 0 {
            self.0.push_back(Request::Despawn(entity));
        }
    }

    /// Queues what a run's rows recorded.
    #[inline]
    pub fn collect<const W: usize>(&mut self, run: Run<'_>, partitions: &[P], words: [&mut [u32]; W]) {
        drain(run, words, |index, words| self.decode(run.structure.entity(index), partitions, words));
    }

    /// Queues what the pairs of a run of to-one sources recorded: the source's words, and then the target's.
    #[inline]
    pub fn collect_pairs<const W: usize>(
        &mut self,
        run: Run<'_>,
        relation: impl Kind,
        [of_sources, of_targets]: [&[P]; 2],
        words: [&mut [u32]; W],
    ) {
        drain(run, words, |source, words| {
            let (source_words, target_words) = words.split_at((of_sources.len() + 1).div_ceil(4));
            self.decode(run.structure.entity(source), of_sources, source_words);
            if let Some(target) = run.structure.graph(relation.index()).target(PairKey(source)) {
                self.decode(run.structure.entity(target), of_targets, target_words);
            }
        });
    }
}

/// The word of two calls for one entity. Where both made a request, the later one stands.
#[inline(always)]
pub fn merged(earlier: u32, later: u32) -> u32 {
    const LOW_BITS: u32 = 0x7F7F_7F7F;
    let is_set = (((later & LOW_BITS) + LOW_BITS) | later) >> 7 & 0x0101_0101;
    earlier & !(is_set * 0xFF) | later
}

/// The same for the first word of a row that can both despawn and skip blending, which add up.
#[inline(always)]
pub fn merged_with_flags(earlier: u32, later: u32) -> u32 {
    merged(earlier, later) | earlier & 0xFF
}

/// Passes on each entity that requested anything, and leaves the words zeroed.
#[inline(always)]
fn drain<const W: usize>(run: Run<'_>, mut columns: [&mut [u32]; W], mut each: impl FnMut(u32, &[u32])) {
    const STRIDE: usize = u32::BITS as usize;
    for start in (0..run.indices.len()).step_by(STRIDE) {
        // A bit for each such row, found without a branch on each.
        let mut rows = 0_u32;
        for words in &columns {
            let (words, bit) = (&words[start..run.indices.len()], |(offset, &word)| u32::from(word != 0) << offset);
            rows |= match words.first_chunk::<STRIDE>() {
                Some(words) => words.iter().enumerate().map(bit).fold(0, |bits, bit| bits | bit),
                None => words.iter().enumerate().map(bit).fold(0, |bits, bit| bits | bit),
            };
        }
        for row in ones(rows.into()).map(|offset| start + offset) {
            each(run.indices[row], &columns.each_mut().map(|words| core::mem::take(&mut words[row])));
        }
    }
}
