//! A list of numbers per entity, in insertion order, with O(1) amortised removal.
//!
//! Short lists lie in their heads and long ones in blocks of one pool, so that a steady world allocates nothing and a
//! snapshot copies two vectors. Removal leaves a gap, and a list is closed up when half of it is gaps.

use alloc::vec::Vec;

pub(crate) const GAP: u32 = u32::MAX;
const INLINE: usize = 3;
const SMALLEST_BLOCK: u32 = 8;
const NO_BLOCK: u32 = u32::MAX;

/// While `len` is at most `INLINE`, `words` are the items. Above that they are the block's start, the block's
/// capacity and the number of gaps. The last item is never a gap.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(crate) struct Head {
    len: u32,
    words: [u32; INLINE],
}

pub(crate) struct Lists {
    pub heads: Vec<Head>,
    pub pool: Vec<u32>,
    /// The first free block of each power-of-two size. A free block's first word names the next.
    pub free: [u32; 32],
}

impl Default for Lists {
    fn default() -> Self {
        Self { heads: Vec::new(), pool: Vec::new(), free: [NO_BLOCK; 32] }
    }
}

impl Lists {
    /// The list with its gaps.
    #[inline(always)]
    pub fn raw(&self, owner: u32) -> &[u32] {
        let Some(head) = self.heads.get(owner as usize) else { return &[] };
        let len = head.len as usize;
        if len <= INLINE { &head.words[..len] } else { &self.pool[head.words[0] as usize..][..len] }
    }

    #[inline(always)]
    pub fn iter(&self, owner: u32) -> Items<'_> {
        Items(self.raw(owner))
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
        let head = super::grown(&mut self.heads, owner, Head::default());
        let position = head.len;
        if (position as usize) < INLINE {
            head.words[position as usize] = item;
            head.len += 1;
        } else if position as usize > INLINE && position < head.words[1] {
            self.pool[(head.words[0] + position) as usize] = item;
            head.len += 1;
        } else {
            self.push_into_new_block(owner, item);
        }
        position
    }

    fn push_into_new_block(&mut self, owner: u32, item: u32) {
        let Head { len, words } = self.heads[owner as usize];
        let capacity = (len * 2).max(SMALLEST_BLOCK);
        let start = self.allocate(capacity);
        let gaps = if len as usize == INLINE {
            self.pool[start as usize..][..INLINE].copy_from_slice(&words);
            words.iter().filter(|&&word| word == GAP).count() as u32
        } else {
            self.pool.copy_within(words[0] as usize..(words[0] + len) as usize, start as usize);
            self.release(words[0], words[1]);
            words[2]
        };
        self.pool[(start + len) as usize] = item;
        self.heads[owner as usize] = Head { len: len + 1, words: [start, capacity, gaps] };
    }

    /// `moved` hears of every item whose position changes.
    #[inline]
    pub fn remove(&mut self, owner: u32, position: u32, mut moved: impl FnMut(u32, u32)) {
        let head = &mut self.heads[owner as usize];
        if head.len as usize <= INLINE {
            head.words[position as usize] = GAP;
            while head.len > 0 && head.words[head.len as usize - 1] == GAP {
                head.len -= 1;
            }
            return;
        }
        let [start, capacity, mut gaps] = head.words;
        let block = &mut self.pool[start as usize..][..head.len as usize];
        block[position as usize] = GAP;
        gaps += 1;
        let mut len = head.len;
        while len > 0 && block[len as usize - 1] == GAP {
            (len, gaps) = (len - 1, gaps - 1);
        }
        if gaps * 2 > len {
            let mut kept = 0;
            for old in 0..len as usize {
                let item = block[old];
                if item != GAP {
                    block[kept as usize] = item;
                    moved(item, kept);
                    kept += 1;
                }
            }
            (len, gaps) = (kept, 0);
        }
        if len as usize <= INLINE {
            *head = Head { len, words: [block[0], block[1], block[2]] };
            self.release(start, capacity);
        } else {
            *head = Head { len, words: [start, capacity, gaps] };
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

    fn allocate(&mut self, capacity: u32) -> u32 {
        let free = &mut self.free[capacity.ilog2() as usize];
        if *free != NO_BLOCK {
            let start = *free;
            *free = self.pool[start as usize];
            return start;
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

/// A list without its gaps.
#[derive(Clone)]
pub(crate) struct Items<'a>(pub &'a [u32]);

impl Iterator for Items<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        while let [item, rest @ ..] = self.0 {
            self.0 = rest;
            if *item != GAP {
                return Some(*item);
            }
        }
        None
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, u32) -> B>(self, mut result: B, mut step: F) -> B {
        for &item in self.0 {
            if item != GAP {
                result = step(result, item);
            }
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn lists_keep_insertion_order_through_churn() {
        let mut lists = Lists::default();
        let mut expected: [Vec<u32>; 4] = Default::default();
        let mut positions = Vec::new();
        let mut rng = Rng::new(1);
        for step in 0..20_000 {
            let owner = rng.below(4);
            let list = &mut expected[owner];
            let growing = step / 400 % 2 == 0;
            if list.is_empty() || rng.chance(if growing { 0.7 } else { 0.25 }) {
                list.push(positions.len() as u32);
                positions.push(lists.push(owner as u32, positions.len() as u32));
            } else {
                let item = list.remove(rng.below(list.len()));
                lists.remove(owner as u32, positions[item as usize], |item, to| positions[item as usize] = to);
            }
            assert_eq!(lists.iter(owner as u32).collect::<Vec<_>>(), *list);
            assert_eq!(lists.count(owner as u32), list.len());
            assert!(lists.raw(owner as u32).len() <= 2 * list.len() + INLINE);
        }
        assert!(lists.pool.len() < 4096, "freed blocks are used again");
    }
}
