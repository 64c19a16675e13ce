//! A timer wheel: for each coming step, a list of the places whose timers may run out then.
//!
//! ```text
//! steps    | the present block | the next block | a later block | ...
//! lists    |     one for each step, in `near`   |  one in `far` | ...
//! ```
//!
//! While a block passes, the far list of the next is dealt out to `near`, an equal share in each step. So an entry
//! moves at most once, and no step does the work of many.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

const BLOCK: u64 = 1024;
const RING: u64 = 2 * BLOCK;
/// The words of a chunk: a link, and then entries.
const CHUNK: usize = 16;

/// An entry is a place of this many bits, and above those its position in the ring.
pub(super) const PLACE_BITS: u32 = 48;

/// Stacks of entries, in chunks of one pool. So memory follows the number of entries, and not the longest list that
/// each step has ever had.
#[derive(Default)]
struct Pool {
    /// The first word of a chunk is the [`Top`] of the rest of its stack or, in a free chunk, the next free one.
    words: Vec<u64>,
    /// The end of the first free chunk, or 0.
    free: usize,
}

/// The position after the last entry of a stack, or 0 for an empty one.
type Top = usize;

impl Pool {
    #[inline(always)]
    fn push(&mut self, top: &mut Top, entry: u64) {
        if top.is_multiple_of(CHUNK) {
            let Some(start) = self.free.checked_sub(CHUNK) else { return self.grow_and_push(top, entry) };
            self.free = core::mem::replace(&mut self.words[start], *top as u64) as usize;
            *top = start + 1;
        }
        self.words[*top] = entry;
        *top += 1;
    }

    #[cold]
    fn grow_and_push(&mut self, top: &mut Top, entry: u64) {
        self.words.extend([0; CHUNK]);
        self.free = self.words.len();
        self.push(top, entry);
    }

    /// Frees the top chunk of a stack that is not empty. Its entries are good until the next push.
    #[inline(always)]
    fn pop_chunk(&mut self, top: &mut Top) -> &[u64] {
        let (start, end) = ((*top - 1) / CHUNK * CHUNK, *top);
        *top = core::mem::replace(&mut self.words[start], self.free as u64) as usize;
        self.free = start + CHUNK;
        &self.words[start + 1..end]
    }
}

#[derive(Default)]
pub(super) struct Wheel {
    /// By step, modulo `RING`. Empty until there is an entry.
    near: Vec<Top>,
    /// By block, each with its length.
    far: BTreeMap<u64, (Top, usize)>,
    pool: Pool,
    len: usize,
}

impl Wheel {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.near.fill(0);
        self.far.clear();
        self.pool.words.clear();
        (self.pool.free, self.len) = (0, 0);
    }

    /// `due` is not before `now`.
    #[inline(always)]
    pub fn insert(&mut self, now: u64, due: u64, place: u64) {
        match self.near.get_mut((due % RING) as usize) {
            Some(top) if due / BLOCK <= now / BLOCK + 1 => self.pool.push(top, place),
            _ => return self.insert_far(now, due, place),
        }
        self.len += 1;
    }

    #[inline(never)]
    fn insert_far(&mut self, now: u64, due: u64, place: u64) {
        if self.near.is_empty() {
            self.near.resize(RING as usize, 0);
            return self.insert(now, due, place);
        }
        let (top, len) = self.far.entry(due / BLOCK).or_default();
        self.pool.push(top, (due % RING) << PLACE_BITS | place);
        *len += 1;
        self.len += 1;
    }

    /// Does the share of dealing out that falls to this step. Each step needs one call.
    #[inline]
    pub fn turn(&mut self, now: u64) {
        let Some(mut next) = self.far.first_entry().filter(|first| *first.key() <= now / BLOCK + 1) else { return };
        let (top, len) = next.get_mut();
        let rest = *len - len.div_ceil((BLOCK - now % BLOCK) as usize);
        while *len > rest {
            let (popped, mut entries) = (self.pool.pop_chunk(top), [0; CHUNK]);
            let entries = &mut entries[..popped.len()];
            entries.copy_from_slice(popped);
            *len -= entries.len();
            for &mut entry in entries {
                self.pool.push(&mut self.near[(entry >> PLACE_BITS) as usize], entry & ((1 << PLACE_BITS) - 1));
            }
        }
        if *len == 0 {
            next.remove();
        }
    }

    /// Takes out the places of this step, some at a time.
    #[inline(always)]
    pub fn take(&mut self, now: u64, mut each: impl FnMut(&[u64])) {
        let Some(top) = self.near.get_mut((now % RING) as usize) else { return };
        while *top != 0 {
            let places = self.pool.pop_chunk(top);
            self.len -= places.len();
            each(places);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn each_entry_comes_out_once_at_its_step_and_chunks_are_used_again() {
        let (mut rng, mut wheel, mut expected) = (Rng::new(1), Wheel::default(), BTreeMap::<u64, Vec<u64>>::new());
        let mut most = 0;
        for now in 1000..20_000 {
            for _ in 0..rng.below(if now % 700 == 0 { 400 } else { 4 }) {
                let reach = [3, 1100, 5000][rng.below(3)];
                let (due, place) = (now + rng.below(reach) as u64, rng.below(1 << 30) as u64 | 1 << (PLACE_BITS - 1));
                wheel.insert(now, due, place);
                expected.entry(due).or_default().push(place);
            }
            most = most.max(wheel.len());
            wheel.turn(now);
            let (mut found, mut wanted) = (Vec::<u64>::new(), expected.remove(&now).unwrap_or_default());
            wheel.take(now, |places| found.extend(places));
            found.sort_unstable();
            wanted.sort_unstable();
            assert_eq!(found, wanted, "at step {now}");
        }
        assert_eq!(wheel.len(), expected.values().map(Vec::len).sum::<usize>());
        assert!(wheel.pool.words.len() <= 2 * most + (RING as usize + 8) * CHUNK);
    }
}
