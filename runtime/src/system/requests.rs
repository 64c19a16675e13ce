//! `e.despawn()`, `e.move_to()` and `e.skip_blending()`.
//!
//! A row records them as bytes in a few words rather than pushing to a queue, so that its loop still vectorises. When
//! the game's function makes no requests, the compiler sees that the words stay zero and removes them.
//!
//! ```text
//! byte 0                       byte 1              byte 2              byte 3               next words
//! | despawn? skip blending?  | 1 + state, first  | 1 + state, second | second has values? | the second's values |
//! ```
//!
//! Only a partition whose states have data gets the last two parts.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::words::{MOST_WORDS, Words};
use crate::storage::ones;
use crate::structure::{PairKey, Run, Structure};
use crate::{Entity, Kind};

/// The bits of byte 0.
pub(super) const DESPAWN: u8 = 1;
pub(super) const SKIP_BLENDING: u8 = 2;

/// The enum of a schema's partitions.
pub trait Partitions: Kind {
    /// For each, the words that a request has for the values of a state. Empty if none has any.
    #[doc(hidden)]
    const VALUE_WORDS: &'static [usize] = &[];
    /// For each, whether a system watches it or an observer is for one of its states. Empty if none is.
    #[doc(hidden)]
    const FOLLOWED: &'static [bool] = &[];
}

/// Where the request for one partition is, among those of a row.
struct Slot {
    state_byte: usize,
    /// It is `WITH_VALUES` or 1, and not 0, so that a later request always overrides it.
    values_byte: usize,
    first_word: usize,
    words: usize,
}

const WITH_VALUES: u8 = 2;

impl Slot {
    /// The position may be the one past the last. All of this folds to constants.
    #[inline(always)]
    fn of<P: Partitions>(partitions: &[P], position: usize) -> Self {
        let (mut bytes, mut slot) =
            (1 + partitions.len(), Self { state_byte: 1 + position, values_byte: 0, first_word: 0, words: 0 });
        let mut next = 0;
        while !P::VALUE_WORDS.is_empty() && next < partitions.len() {
            let words = P::VALUE_WORDS[partitions[next].index()];
            if next < position {
                slot.first_word += words;
            } else if next == position {
                (slot.values_byte, slot.words) = (bytes, words);
            }
            (bytes, next) = (bytes + usize::from(words > 0), next + 1);
        }
        slot.first_word += bytes.div_ceil(4);
        slot
    }
}

#[inline(always)]
fn byte(words: &[u32], position: usize) -> u8 {
    (words[position / 4] >> (position % 4 * 8)) as u8
}

#[inline(always)]
fn set_byte(words: &mut [u32], position: usize, value: u8) {
    let (word, shift) = (&mut words[position / 4], position % 4 * 8);
    *word = *word & !(0xFF << shift) | u32::from(value) << shift;
}

/// Records a move in the partition at `position`, or with `None` takes one back. Returns the words for its values.
#[inline(always)]
pub(crate) fn record_move<'a, P: Partitions>(
    words: &'a mut [u32],
    (partitions, position): (&[P], usize),
    state: Option<u8>,
    has_values: bool,
) -> Words<'a> {
    let slot = Slot::of(partitions, position);
    set_byte(words, slot.state_byte, state.map_or(0, |state| state + 1));
    if slot.words > 0 {
        set_byte(words, slot.values_byte, if has_values { WITH_VALUES } else { 1 });
    }
    Words(&mut words[slot.first_word..][..slot.words])
}

#[derive(Clone, Copy)]
pub(crate) enum Request<P> {
    Despawn(Entity),
    SkipBlending(Entity),
    /// With the position of its values, or `NO_VALUES`.
    Move(Entity, P, u8, u32),
}

const NO_VALUES: u32 = u32::MAX;

/// The requests that wait for a flush. `P` is the enum of partitions.
pub struct Requests<P> {
    pub(crate) waiting: VecDeque<Request<P>>,
    values: Vec<[u32; MOST_WORDS]>,
}

impl<P> Default for Requests<P> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), values: Vec::new() }
    }
}

impl<P> Requests<P> {
    pub(crate) fn clear(&mut self) {
        self.waiting.clear();
        self.values.clear();
    }

    #[cfg(feature = "parallel")]
    pub(super) fn append(&mut self, later: &mut Self) {
        for request in later.waiting.iter_mut().filter(|_| !later.values.is_empty()) {
            if let Request::Move(.., position) = request {
                *position = position.saturating_add(self.values.len() as u32);
            }
        }
        self.waiting.append(&mut later.waiting);
        self.values.append(&mut later.values);
    }
}

impl<P: Partitions> Requests<P> {
    /// How many are waiting.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.waiting.len()
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Request<P>> {
        let request = self.waiting.pop_front();
        if const { !P::VALUE_WORDS.is_empty() } && request.is_none() {
            self.values.clear();
        }
        request
    }

    /// The words of a move's values, if it has any.
    #[inline(always)]
    pub(crate) fn values(&self, position: u32) -> Option<[u32; MOST_WORDS]> {
        if const { P::VALUE_WORDS.is_empty() } { None } else { self.values.get(position as usize).copied() }
    }

    /// Queues what one row recorded.
    #[inline(never)]
    pub fn push<const W: usize>(&mut self, structure: &Structure, index: u32, partitions: &[P], words: [u32; W]) {
        self.decode(structure.entity(index), partitions, &words);
    }

    #[inline(always)]
    fn decode(&mut self, entity: Entity, partitions: &[P], words: &[u32]) {
        for (position, &partition) in partitions.iter().enumerate() {
            let slot = Slot::of(partitions, position);
            let Some(state) = byte(words, slot.state_byte).checked_sub(1) else { continue };
            let mut values = NO_VALUES;
            if slot.words > 0 && byte(words, slot.values_byte) == WITH_VALUES {
                values = self.values.len() as u32;
                let given = &words[slot.first_word..][..slot.words];
                self.values.push(core::array::from_fn(|word| given.get(word).copied().unwrap_or(0)));
            }
            self.waiting.push_back(Request::Move(entity, partition, state, values));
        }
        if byte(words, 0) & SKIP_BLENDING != 0 {
            self.waiting.push_back(Request::SkipBlending(entity));
        }
        if byte(words, 0) & DESPAWN != 0 {
            self.waiting.push_back(Request::Despawn(entity));
        }
    }

    /// Queues what a run's rows recorded.
    #[inline]
    pub fn collect<const W: usize>(&mut self, run: Run<'_>, partitions: &[P], words: [&mut [u32]; W]) {
        let (first, of_bytes) = (self.waiting.len(), Slot::of(partitions, 0).first_word);
        drain(
            run,
            words,
            of_bytes,
            #[inline(always)]
            |index, words| self.decode(Entity::new(index, 0), partitions, words),
        );
        // In a loop of their own, the cache misses of the generations overlap.
        for Request::Despawn(entity) | Request::SkipBlending(entity) | Request::Move(entity, ..) in self.waiting.range_mut(first..) {
            *entity = run.structure.entity(entity.index);
        }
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
        drain(run, words, W, |source, words| {
            let (source_words, target_words) = words.split_at(Slot::of(of_sources, of_sources.len()).first_word);
            self.decode(run.structure.entity(source), of_sources, source_words);
            if let Some(target) = run.structure.graph(relation.index()).target(PairKey(source)) {
                self.decode(run.structure.entity(target), of_targets, target_words);
            }
        });
    }
}

/// The word of bytes of two calls for one entity. Where both made a request, the later one stands.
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

/// The same for a word of the values of the partition at `position`, given all the words of the later call.
#[inline(always)]
pub fn merged_values<P: Partitions>(
    earlier: u32,
    later: &[u32],
    word: usize,
    partitions: &[P],
    position: usize,
) -> u32 {
    if byte(later, Slot::of(partitions, position).values_byte) == WITH_VALUES { later[word] } else { earlier }
}

/// Passes on each entity with a request in one of the first `tested` columns, and leaves its words zeroed.
#[inline(always)]
fn drain<const W: usize>(run: Run<'_>, mut columns: [&mut [u32]; W], tested: usize, mut each: impl FnMut(u32, &[u32])) {
    const STRIDE: usize = u32::BITS as usize;
    for start in (0..run.indices.len()).step_by(STRIDE) {
        // A bit for each such row, found without a branch on each.
        let mut rows = 0_u32;
        for words in columns.iter().take(tested) {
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
