//! A list of pair keys per entity, in insertion order, with O(1) amortised removal.
//!
//! Short lists lie in their heads and long ones in blocks of one pool, so that a steady world allocates nothing and a
//! snapshot copies two vectors. Removal leaves a gap. Both ends of a stretch of gaps hold its length, so a reader
//! crosses it in one step:
//!
//! ```text
//! head  | len 7 | start | capacity 8 | gaps 3 |
//! block | 12 | GAP+3 | GAP | GAP+3 | 40 | 7 | 9 |   |
//! ```
//!
//! A list closes up when half of it is gaps, and takes a smaller block when it fills a quarter of its own.

use alloc::vec::Vec;

use super::PairKey;

const GAP: u32 = 1 << 31;
const INLINE: usize = 3;
const SMALLEST_BLOCK: u32 = 8;
const NO_BLOCK: u32 = u32::MAX;

/// While `len` is at most `INLINE`, `words` are the items. The last item is never a gap.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Head {
    len: u32,
    words: [u32; INLINE],
}

pub(super) struct Lists {
    heads: Vec<Head>,
    pool: Vec<u32>,
    /// The first free block of each power-of-two size. A free block's first word names the next.
    free: [u32; 32],
}

impl Default for Lists {
    fn default() -> Self {
        Self { heads: Vec::new(), pool: Vec::new(), free: [NO_BLOCK; 32] }
    }
}

/// How many gaps end at this word.
#[inline(always)]
fn gaps_at(word: Option<&u32>) -> usize {
    word.map_or(0, |word| word.saturating_sub(GAP) as usize)
}

impl Lists {
    #[inline(always)]
    pub fn iter(&self, owner: u32) -> Items<'_> {
        let words = self.heads.get(owner as usize).map_or(&[][..], |head| match head.len as usize {
            len @ ..=INLINE => &head.words[..len],
            len => &self.pool[head.words[0] as usize..][..len],
        });
        Items { only: None, words }
    }

    /// Adds the items of all these lists. The length of a short one could not be predicted, so nothing branches on it.
    pub fn list_all(&self, owners: &[u32], items: &mut Vec<u32>) {
        for &owner in owners {
            let Head { len, words } = self.heads.get(owner as usize).copied().unwrap_or_default();
            if len as usize > INLINE || words.iter().any(|&word| word >= GAP) {
                self.iter(owner).for_each(|key| items.push(key.0));
            } else {
                items.extend_from_slice(&words);
                items.truncate(items.len() - (INLINE - len as usize));
            }
        }
    }

    #[inline(always)]
    pub fn is_empty(&self, owner: u32) -> bool {
        self.heads.get(owner as usize).is_none_or(|head| head.len == 0)
    }

    #[inline]
    pub fn count(&self, owner: u32) -> usize {
        match self.heads.get(owner as usize) {
            Some(head) if head.len as usize > INLINE => (head.len - head.words[2]) as usize,
            _ => self.iter(owner).count(),
        }
    }

    /// Returns the item's position.
    #[inline(always)]
    pub fn push(&mut self, owner: u32, item: u32) -> u32 {
        let head = super::grown(&mut self.heads, owner, Head::default);
        let position = head.len;
        if (position as usize) < INLINE {
            head.words[position as usize] = item;
            head.len += 1;
        } else if position as usize > INLINE && position < head.words[1] {
            self.pool[(head.words[0] + position) as usize] = item;
            head.len += 1;
        } else {
            let start = self.rehouse(owner);
            self.pool[(start + position) as usize] = item;
            self.heads[owner as usize].len += 1;
        }
        position
    }

    /// Moves a list to a block with room for as much again, and returns the block's start.
    fn rehouse(&mut self, owner: u32) -> u32 {
        let Head { len, words } = self.heads[owner as usize];
        let capacity = (len * 2).next_power_of_two().max(SMALLEST_BLOCK);
        let start = self.allocate(capacity);
        let gaps = if len as usize == INLINE {
            self.pool[start as usize..][..INLINE].copy_from_slice(&words);
            words.iter().filter(|&&word| word >= GAP).count() as u32
        } else {
            self.pool.copy_within(words[0] as usize..(words[0] + len) as usize, start as usize);
            self.release(words[0], words[1]);
            words[2]
        };
        self.heads[owner as usize].words = [start, capacity, gaps];
        start
    }

    /// `moved` hears of every item whose position changes.
    #[inline]
    pub fn remove(&mut self, owner: u32, position: u32, mut moved: impl FnMut(u32, u32)) {
        let (head, position) = (&mut self.heads[owner as usize], position as usize);
        if head.len as usize <= INLINE {
            head.words[position] = GAP + 1;
            while head.len > 0 && head.words[head.len as usize - 1] >= GAP {
                head.len -= 1;
            }
            return;
        }
        let ([start, capacity, gaps], mut len) = (head.words, head.len as usize);
        let (block, mut gaps) = (&mut self.pool[start as usize..][..len], gaps as usize + 1);
        let (before, after) = (gaps_at(block[..position].last()), gaps_at(block.get(position + 1)));
        for end in [position, position - before, position + after] {
            block[end] = GAP + (before + 1 + after) as u32;
        }
        while let trailing @ 1.. = gaps_at(block[..len].last()) {
            (len, gaps) = (len - trailing, gaps - trailing);
        }
        if gaps * 2 > len || len <= INLINE {
            let mut kept = 0;
            for old in 0..len {
                if block[old] < GAP {
                    block[kept] = block[old];
                    moved(block[kept], kept as u32);
                    kept += 1;
                }
            }
            (len, gaps) = (kept, 0);
        }
        if len <= INLINE {
            *head = Head { len: len as u32, words: [block[0], block[1], block[2]] };
            return self.release(start, capacity);
        }
        *head = Head { len: len as u32, words: [start, capacity, gaps as u32] };
        if len as u32 <= capacity / 4 {
            self.rehouse(owner);
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, owner: u32) {
        if let Some(head) = self.heads.get_mut(owner as usize) {
            let Head { len, words: [start, capacity, _] } = core::mem::take(head);
            if len as usize > INLINE {
                self.release(start, capacity);
            }
        }
    }

    pub fn copy_from(&mut self, from: &Self) {
        self.heads.clone_from(&from.heads);
        self.pool.clone_from(&from.pool);
        self.free = from.free;
    }

    fn allocate(&mut self, capacity: u32) -> u32 {
        let free = &mut self.free[capacity.ilog2() as usize];
        if *free != NO_BLOCK {
            return core::mem::replace(free, self.pool[*free as usize]);
        }
        let start = self.pool.len();
        let end = u32::try_from(start + capacity as usize).expect("a relation holds at most 2^30 pairs");
        self.pool.resize(end as usize, GAP);
        start as u32
    }

    fn release(&mut self, start: u32, capacity: u32) {
        self.pool[start as usize] = core::mem::replace(&mut self.free[capacity.ilog2() as usize], start);
    }
}

/// A list without its gaps, or the one key of a to-one source.
#[derive(Clone, Default)]
pub(crate) struct Items<'a> {
    only: Option<u32>,
    words: &'a [u32],
}

impl Items<'_> {
    #[inline(always)]
    pub(super) fn only(exists: bool, key: u32) -> Self {
        Self { only: if exists { Some(key) } else { None }, words: &[] }
    }
}

impl Iterator for Items<'_> {
    type Item = PairKey;

    #[inline(always)]
    fn next(&mut self) -> Option<PairKey> {
        while let [word, rest @ ..] = self.words {
            if *word < GAP {
                self.words = rest;
                return Some(PairKey(*word));
            }
            self.words = self.words.get((*word - GAP) as usize..).unwrap_or_default();
        }
        self.only.take().map(PairKey)
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, PairKey) -> B>(self, mut result: B, mut step: F) -> B {
        for &word in self.words {
            if word < GAP {
                result = step(result, PairKey(word));
            }
        }
        self.only.into_iter().map(PairKey).fold(result, step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn lists_keep_insertion_order_through_churn_in_memory_that_follows_them() {
        let (mut lists, mut positions, mut rng) = (Lists::default(), Vec::new(), Rng::new(1));
        let mut expected: [Vec<u32>; 4] = Default::default();
        for step in 0..20_000 {
            let owner = rng.below(4) as u32;
            let list = &mut expected[owner as usize];
            if list.is_empty() || rng.chance(if step / 400 % 2 == 0 { 0.7 } else { 0.25 }) {
                list.push(positions.len() as u32);
                positions.push(lists.push(owner, positions.len() as u32));
            } else {
                let item = list.remove(rng.below(list.len()));
                lists.remove(owner, positions[item as usize], |item, to| positions[item as usize] = to);
            }
            let (mut items, head) = (lists.iter(owner), lists.heads[owner as usize]);
            assert!(list.iter().all(|&item| items.next() == Some(PairKey(item))) && items.next().is_none());
            assert_eq!((lists.count(owner), lists.iter(owner).count()), (list.len(), list.len()));
            assert!(head.len as usize <= INLINE || head.words[1] as usize <= 8 * list.len());
        }
        assert!(lists.pool.len() < 4096, "freed blocks are used again");
    }
}
