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
//! Only a partition whose states have data gets the last two parts. Values that do not fit in words are parked beside
//! the requests, and the first word says where. So every move is a request, and the last in a partition stands.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::Queue;
use super::words::{MOST_WORDS, Words};
use crate::simd::nonzero;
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
    const WATCHED: &'static [bool] = &[];
}

/// Where the request for one partition is, among those of a row.
struct Slot {
    state_byte: usize,
    /// It holds a `Carried`.
    values_byte: usize,
    first_word: usize,
    words: usize,
}

/// Where the values of a move are. None of these is 0, so that a later request always overrides an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Carried {
    Nothing = 1,
    InWords,
    Parked,
}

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

/// Records a move in the partition at `position`. Returns the words for its values.
#[inline(always)]
pub(crate) fn record_move<'a, P: Partitions>(
    words: &'a mut [u32],
    (partitions, position): (&[P], usize),
    state: u8,
    carried: Carried,
) -> Words<'a> {
    let slot = Slot::of(partitions, position);
    set_byte(words, slot.state_byte, state + 1);
    if slot.words > 0 {
        set_byte(words, slot.values_byte, carried as u8);
    }
    Words(&mut words[slot.first_word..][..slot.words])
}

#[derive(Clone, Copy)]
pub(crate) enum Request<P> {
    Despawn(Entity),
    SkipBlending(Entity),
    /// With the state, and the position of its values among the words or the parked ones.
    Move(Entity, P, u8, Carried, u32),
}

/// The values of one move, for a world of type `W`.
pub(crate) enum MoveValues<W> {
    None,
    Words([u32; MOST_WORDS]),
    /// Its one command puts them in transit.
    Parked(Queue<W>),
}

/// The requests that wait for a flush of a world of type `W`. `P` is the enum of partitions.
pub struct Requests<W, P> {
    pub(crate) waiting: VecDeque<Request<P>>,
    words: Vec<u32>,
    pub(crate) parked: Vec<Queue<W>>,
}

impl<W, P> Default for Requests<W, P> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), words: Vec::new(), parked: Vec::new() }
    }
}

impl<W, P> Requests<W, P> {
    pub(crate) fn clear(&mut self) {
        self.waiting.clear();
        self.words.clear();
        self.parked.clear();
    }

    pub(crate) fn append(&mut self, mut later: Self) {
        for request in later.waiting.iter_mut().filter(|_| !(later.words.is_empty() && later.parked.is_empty())) {
            match request {
                Request::Move(.., Carried::InWords, position) => *position += self.words.len() as u32,
                Request::Move(.., Carried::Parked, position) => *position += self.parked.len() as u32,
                _ => {}
            }
        }
        self.waiting.append(&mut later.waiting);
        self.words.append(&mut later.words);
        self.parked.append(&mut later.parked);
    }
}

impl<W, P: Partitions> Requests<W, P> {
    /// How many are waiting.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.waiting.len()
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Request<P>> {
        let request = self.waiting.pop_front();
        if const { !P::VALUE_WORDS.is_empty() } && request.is_none() {
            self.clear();
        }
        request
    }

    /// Gives up the values of a move that has been popped.
    #[inline(always)]
    pub(crate) fn take_values(&mut self, partition: P, carried: Carried, position: u32) -> MoveValues<W> {
        match carried {
            _ if const { P::VALUE_WORDS.is_empty() } => MoveValues::None,
            Carried::Nothing => MoveValues::None,
            Carried::InWords => {
                let given = &self.words[position as usize..][..P::VALUE_WORDS[partition.index()]];
                MoveValues::Words(core::array::from_fn(|word| given.get(word).copied().unwrap_or(0)))
            }
            Carried::Parked => MoveValues::Parked(core::mem::take(&mut self.parked[position as usize])),
        }
    }

    /// The words from those of one move on.
    #[inline(always)]
    pub(crate) fn words_at(&mut self, position: u32) -> Words<'_> {
        Words(&mut self.words[position as usize..])
    }

    /// Queues what one row recorded.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, structure: &Structure, index: u32, partitions: &[P], words: [u32; N]) {
        // A function that can only despawn makes this test a constant.
        if N == 1 && words[0] == u32::from(DESPAWN) {
            self.waiting.push_back(Request::Despawn(structure.entity(index)));
        } else {
            self.push_any(structure, index, partitions, words);
        }
    }

    #[inline(never)]
    fn push_any<const N: usize>(&mut self, structure: &Structure, index: u32, partitions: &[P], words: [u32; N]) {
        self.decode(structure.entity(index), partitions, &words);
    }

    #[inline(always)]
    fn decode(&mut self, entity: Entity, partitions: &[P], words: &[u32]) {
        for (position, &partition) in partitions.iter().enumerate() {
            let slot = Slot::of(partitions, position);
            let Some(state) = byte(words, slot.state_byte).checked_sub(1) else { continue };
            let given = &words[slot.first_word..][..slot.words];
            let (carried, position) = match given {
                [] => (Carried::Nothing, 0),
                _ if byte(words, slot.values_byte) == Carried::InWords as u8 => {
                    self.words.extend_from_slice(given);
                    (Carried::InWords, (self.words.len() - given.len()) as u32)
                }
                [position, ..] if byte(words, slot.values_byte) == Carried::Parked as u8 => {
                    (Carried::Parked, *position)
                }
                _ => (Carried::Nothing, 0),
            };
            self.waiting.push_back(Request::Move(entity, partition, state, carried, position));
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
    pub fn collect<const N: usize>(&mut self, run: Run<'_>, partitions: &[P], words: [&mut [u32]; N]) {
        let (first, of_bytes) = (self.waiting.len(), Slot::of(partitions, 0).first_word);
        drain(
            run,
            words,
            of_bytes,
            #[inline(always)]
            |index, words| self.decode(Entity::new(index, 0), partitions, words),
        );
        // In a loop of their own, the cache misses of the generations overlap.
        for Request::Despawn(entity) | Request::SkipBlending(entity) | Request::Move(entity, ..) in
            self.waiting.range_mut(first..)
        {
            *entity = run.structure.entity(entity.index);
        }
    }

    /// Queues what the pairs of a run of to-one sources recorded: the source's words, and then the target's.
    #[inline]
    pub fn collect_pairs<const N: usize>(
        &mut self,
        run: Run<'_>,
        relation: impl Kind,
        [of_sources, of_targets]: [&[P]; 2],
        words: [&mut [u32]; N],
    ) {
        drain(run, words, N, |source, words| {
            let (source_words, target_words) = words.split_at(Slot::of(of_sources, of_sources.len()).first_word);
            self.decode(run.structure.entity(source), of_sources, source_words);
            if let Some(target) = run.structure.graph(relation.index()).target(PairKey(source)) {
                self.decode(run.structure.entity(target), of_targets, target_words);
            }
        });
    }
}

/// Merges a word of bytes from two calls for one entity. Where both made a request, the later one stands.
#[inline(always)]
pub fn merged(earlier: u32, later: u32) -> u32 {
    const LOW_BITS: u32 = 0x7F7F_7F7F;
    let is_set = (((later & LOW_BITS) + LOW_BITS) | later) >> 7 & 0x0101_0101;
    earlier & !(is_set * 0xFF) | later
}

/// Merges the first word of a row that can both despawn and skip blending, which add up.
#[inline(always)]
pub fn merged_with_flags(earlier: u32, later: u32) -> u32 {
    merged(earlier, later) | earlier & 0xFF
}

/// Merges one word of a state's values from two requests for one entity. The later request wins if it has values.
#[inline(always)]
pub fn merged_values<P: Partitions>(
    earlier: u32,
    later: &[u32],
    word: usize,
    partitions: &[P],
    position: usize,
) -> u32 {
    if byte(later, Slot::of(partitions, position).values_byte) > Carried::Nothing as u8 { later[word] } else { earlier }
}

/// Passes on each entity with a request in one of the first `tested` columns, and leaves its words zeroed.
#[inline(always)]
fn drain<const N: usize>(run: Run<'_>, mut columns: [&mut [u32]; N], tested: usize, mut each: impl FnMut(u32, &[u32])) {
    const BLOCK: usize = 2048;
    const AT_ONCE: usize = 4;
    let (len, mut start) = (run.indices.len(), 0);
    // Listing the rows first, with few branches, lets the cache misses of their entities overlap.
    while len - start >= 64 {
        let (mut rows, mut count, first) = ([0_u16; BLOCK + AT_ONCE], 0, start);
        while len - start >= 64 && start - first < BLOCK {
            let words = columns.iter().take(tested).filter_map(|words| words[start..].first_chunk());
            let mut bits = words.fold(0, |bits, words| bits | nonzero(words));
            loop {
                for _ in 0..AT_ONCE {
                    rows[count] = (start - first) as u16 + (bits | 1 << 63).trailing_zeros() as u16;
                    count += usize::from(bits != 0);
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
            start += 64;
        }
        let rows = rows[..count].iter().map(|&offset| first + usize::from(offset));
        rows.clone().for_each(|row| run.structure.prefetch(run.indices[row]));
        for row in rows {
            each(run.indices[row], &columns.each_mut().map(|words| core::mem::take(&mut words[row])));
        }
    }
    for row in start..len {
        if columns.iter().take(tested).any(|words| words[row] != 0) {
            each(run.indices[row], &columns.each_mut().map(|words| core::mem::take(&mut words[row])));
        }
    }
}
