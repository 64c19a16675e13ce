//! `e.despawn()` and `e.move_to()`.
//!
//! A row records them as bytes in a few words rather than pushing to a queue, so that its loop still vectorises. Byte 0
//! asks for a despawn; byte `1 + n` holds one more than the state asked for in the system's `n`th partition. When the
//! user's function makes no requests, the compiler sees that the words stay zero and removes them.

use alloc::collections::VecDeque;

use crate::Entity;
use crate::schema::{Relation, Schema, State};
use crate::storage::ones;
use crate::structure::{PairKey, Run, Structure};

/// The entity that a row stands for, and what the row has asked for it.
#[derive(Clone, Copy)]
pub struct Visit<const W: usize> {
    pub index: u32,
    pub asked: [u32; W],
}

impl<const W: usize> Visit<W> {
    #[inline(always)]
    pub fn entity(&self, structure: &Structure) -> Entity {
        structure.slots.entity(self.index)
    }

    #[inline(always)]
    pub fn state<P: State>(&self, structure: &Structure) -> Option<P> {
        structure.state_of(structure.slots.at(self.index))
    }

    #[inline(always)]
    pub fn despawn(&mut self) {
        self.asked[0] |= 1;
    }

    #[inline(always)]
    pub fn move_to<P: State>(&mut self, partitions: &[<P::Schema as Schema>::Partition], state: P) {
        if let Some(position) = partitions.iter().position(|&partition| partition == P::PARTITION) {
            let (word, shift) = ((position + 1) / 4, (position + 1) % 4 * 8);
            self.asked[word] = self.asked[word] & !(0xFF << shift) | (state.index() as u32 + 1) << shift;
        }
    }
}

pub(crate) enum Request<S: Schema> {
    Despawn(Entity),
    Move(Entity, S::Partition, u8),
}

pub struct Requests<S: Schema>(pub(crate) VecDeque<Request<S>>);

impl<S: Schema> Default for Requests<S> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<S: Schema> Requests<S> {
    #[inline(never)]
    pub fn push<const W: usize>(&mut self, structure: &Structure, partitions: &[S::Partition], visit: Visit<W>) {
        self.decode(visit.entity(structure), partitions, &visit.asked);
    }

    #[inline]
    fn decode(&mut self, entity: Entity, partitions: &[S::Partition], asked: &[u32]) {
        let mut bytes = asked.iter().flat_map(|word| word.to_le_bytes());
        let despawn = bytes.next() == Some(1);
        let moves = partitions.iter().zip(bytes).filter(|(_, byte)| *byte != 0);
        moves.for_each(|(&partition, byte)| self.0.push_back(Request::Move(entity, partition, byte - 1)));
        if despawn {
            self.0.push_back(Request::Despawn(entity));
        }
    }

    /// Queues what a run's rows recorded.
    #[inline]
    pub fn collect<const W: usize>(
        &mut self,
        structure: &Structure,
        partitions: &[S::Partition],
        run: Run,
        buffer: [&mut [u32]; W],
    ) {
        drain(buffer, |row, asked| self.decode(structure.slots.entity(structure.indices(run)[row]), partitions, asked));
    }

    /// Queues what the pairs of a run of to-one sources recorded: the source's words, and then the target's.
    #[inline]
    pub fn collect_pairs<R: Relation<S>, const W: usize>(
        &mut self,
        structure: &Structure,
        [source_partitions, target_partitions]: [&[S::Partition]; 2],
        run: Run,
        buffer: [&mut [u32]; W],
    ) {
        drain(buffer, |row, asked| {
            let source = structure.indices(run)[row];
            let (of_source, of_target) = asked.split_at((source_partitions.len() + 1).div_ceil(4));
            self.decode(structure.slots.entity(source), source_partitions, of_source);
            if let Some(target) = structure.links::<S, R>().target(PairKey(source)) {
                self.decode(structure.slots.entity(target), target_partitions, of_target);
            }
        });
    }
}

/// Passes on each row that asked for anything, and leaves the buffer zeroed.
#[inline(always)]
fn drain<const W: usize>(mut buffer: [&mut [u32]; W], mut each: impl FnMut(usize, &[u32])) {
    const STRIDE: usize = u32::BITS as usize;
    let len = buffer[0].len();
    for start in (0..len).step_by(STRIDE) {
        // A bit for each row that asked, found without a branch on each.
        let mut askers = 0_u32;
        for words in &buffer {
            let bit = |(offset, &word)| u32::from(word != 0) << offset;
            askers |= match words[start..].first_chunk::<STRIDE>() {
                Some(words) => words.iter().enumerate().map(bit).fold(0, |bits, bit| bits | bit),
                None => words[start..].iter().enumerate().map(bit).fold(0, |bits, bit| bits | bit),
            };
        }
        for row in ones(askers.into()).map(|offset| start + offset) {
            each(row, &buffer.each_mut().map(|words| core::mem::take(&mut words[row])));
        }
    }
}
