//! A bit set with a summary level, so that finding its bits costs what they number.

use alloc::vec::Vec;

/// A summary bit is set for every word that is not zero, and may be set for one that is.
#[derive(Clone, Default)]
pub(crate) struct Bits {
    words: Vec<u64>,
    summary: Vec<u64>,
}

impl Bits {
    #[inline(always)]
    pub fn get(&self, bit: usize) -> bool {
        self.words.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0)
    }

    #[inline(always)]
    pub fn set(&mut self, bit: usize) {
        self.set_word(bit / 64, 1 << (bit % 64));
    }

    #[inline(always)]
    fn set_word(&mut self, word: usize, bits: u64) {
        let Some(old) = self.words.get_mut(word) else { return self.grow_and_set(word, bits) };
        *old |= bits;
        self.summary[word / 64] |= 1 << (word % 64);
    }

    #[cold]
    fn grow_and_set(&mut self, word: usize, bits: u64) {
        self.grow(word + 1);
        self.set_word(word, bits);
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        self.words.resize(words.next_multiple_of(8), 0);
        self.summary.resize(self.words.len().div_ceil(64), 0);
    }

    /// Clears the bit and returns what it was.
    #[inline(always)]
    pub fn take(&mut self, bit: usize) -> bool {
        let was = self.get(bit);
        if was {
            self.words[bit / 64] &= !(1 << (bit % 64));
        }
        was
    }

    #[inline(always)]
    pub fn put(&mut self, bit: usize, value: bool) {
        if value {
            self.set(bit);
        } else {
            self.take(bit);
        }
    }

    /// Sets the bits of `bits`, counting from `first`.
    #[inline(always)]
    pub fn set_from(&mut self, first: usize, bits: u64) {
        let (word, shift) = (first / 64, first % 64);
        self.set_word(word, bits << shift);
        if shift != 0 && bits >> (64 - shift) != 0 {
            self.set_word(word + 1, bits >> (64 - shift));
        }
    }

    /// Sets each of these bits. Neighbours in one word take one write.
    #[inline]
    pub fn set_all(&mut self, bits: impl Iterator<Item = u32>) {
        let (mut word, mut gathered) = (0, 0);
        for bit in bits {
            if bit as usize / 64 != word {
                self.set_word(core::mem::replace(&mut word, bit as usize / 64), core::mem::take(&mut gathered));
            }
            gathered |= 1 << (bit % 64);
        }
        self.set_word(word, gathered);
    }

    pub fn set_range(&mut self, start: usize, len: usize) {
        let end = start + len;
        if self.words.len() * 64 < end {
            self.grow(end.div_ceil(64));
        }
        if len > 0 {
            fill(&mut self.words, start, end);
            fill(&mut self.summary, start / 64, end.div_ceil(64));
        }
    }

    /// Clears every word, passing on each that had a bit, with its position.
    #[inline(always)]
    pub(super) fn drain_words(&mut self, mut each: impl FnMut(usize, u64)) {
        for (group, summary) in self.summary.iter_mut().enumerate() {
            if *summary != 0 {
                for word in ones(core::mem::take(summary)).map(|bit| group * 64 + bit) {
                    each(word, core::mem::take(&mut self.words[word]));
                }
            }
        }
    }

    #[inline]
    pub fn drain(&mut self, mut each: impl FnMut(usize)) {
        self.drain_words(|word, bits| ones(bits).for_each(|bit| each(word * 64 + bit)));
    }

    pub fn drain_into(&mut self, other: &mut Self) {
        if other.words.len() < self.words.len() {
            other.grow(self.words.len());
        }
        if other.is_blank() {
            return core::mem::swap(self, other);
        }
        for (group, summary) in self.summary.iter_mut().enumerate().filter(|(_, summary)| **summary != 0) {
            let summary = core::mem::take(summary);
            other.summary[group] |= summary;
            let mut merge =
                |word: usize| other.words[group * 64 + word] |= core::mem::take(&mut self.words[group * 64 + word]);
            if summary == u64::MAX { (0..64).for_each(&mut merge) } else { ones(summary).for_each(&mut merge) }
        }
    }

    /// True only if no bit is set.
    #[inline]
    fn is_blank(&self) -> bool {
        self.summary.iter().fold(0, |any, summary| any | summary) == 0
    }

    /// The position of each word that may have a bit.
    fn used_words(&self) -> impl Iterator<Item = usize> {
        self.summary.iter().enumerate().flat_map(|(group, &bits)| ones(bits).map(move |bit| group * 64 + bit))
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.used_words().flat_map(|word| ones(self.words[word]).map(move |bit| word * 64 + bit))
    }

    /// Gives what `visit` makes of each bit, and keeps only the bits for which it also says `true`.
    #[inline]
    pub fn retain_map<T>(&mut self, mut visit: impl FnMut(usize) -> Option<(T, bool)>) -> impl Iterator<Item = T> {
        let Self { words, summary } = self;
        let mut used =
            summary.iter().enumerate().flat_map(|(group, &bits)| ones(bits).map(move |bit| group * 64 + bit));
        let (mut word, mut rest) = (0, 0u64);
        core::iter::from_fn(move || {
            loop {
                while rest == 0 {
                    word = used.next()?;
                    rest = words[word];
                }
                let bit = rest.trailing_zeros();
                rest &= rest - 1;
                let found = visit(word * 64 + bit as usize);
                if !matches!(found, Some((_, true))) {
                    words[word] &= !(1 << bit);
                }
                if let Some((item, _)) = found {
                    return Some(item);
                }
            }
        })
    }

    pub fn count(&self) -> usize {
        self.used_words().map(|word| self.words[word].count_ones() as usize).sum()
    }

    pub fn copy_from(&mut self, from: &Self) {
        self.words.clone_from(&from.words);
        self.summary.clone_from(&from.summary);
    }

    pub fn clear(&mut self) {
        self.drain_words(|_, _| ());
    }

    /// Clears the next run of set bits and returns its start and length. A run ends at the first word boundary past
    /// `limit` bits.
    #[inline(always)]
    pub fn take_run(&mut self, cursor: &mut Cursor, limit: usize) -> Option<(usize, usize)> {
        while cursor.bits == 0 {
            while cursor.summary == 0 {
                // A summary stays until its words are clear, so that a walk which is given up leaves a sound set.
                if let Some(done) = self.summary.get_mut(cursor.groups.wrapping_sub(1)) {
                    *done = 0;
                }
                cursor.summary = *self.summary.get(cursor.groups)?;
                cursor.groups += 1;
            }
            cursor.word = (cursor.groups - 1) * 64 + cursor.summary.trailing_zeros() as usize;
            cursor.summary &= cursor.summary - 1;
            cursor.bits = core::mem::take(&mut self.words[cursor.word]);
        }
        let offset = cursor.bits.trailing_zeros() as usize;
        let start = cursor.word * 64 + offset;
        let past = cursor.bits.wrapping_add(1 << offset);
        cursor.bits &= past;
        if past != 0 {
            return Some((start, past.trailing_zeros() as usize - offset));
        }
        let len = self.take_rest_of_run(cursor.word + 1, 64 - offset, limit);
        let passed = ((start + len) / 64).saturating_sub((cursor.groups - 1) * 64);
        cursor.summary &= if passed < 64 { u64::MAX << passed } else { 0 };
        Some((start, len))
    }

    /// Clears the bits with which a run of `len` goes on at the start of a word, and returns its whole length.
    fn take_rest_of_run(&mut self, word: usize, mut len: usize, limit: usize) -> usize {
        for bits in &mut self.words[word..] {
            if len >= limit {
                break;
            } else if *bits != u64::MAX {
                len += bits.trailing_ones() as usize;
                *bits &= *bits + 1;
                break;
            }
            (*bits, len) = (0, len + 64);
        }
        len
    }
}

/// How far [`Bits::take_run`] has got.
#[derive(Default)]
pub(crate) struct Cursor {
    /// How many words of the summary it has read, and what is left of the last.
    groups: usize,
    summary: u64,
    /// The word that it has taken last, and what is left of that.
    word: usize,
    bits: u64,
}

/// Sets the bits from `start` up to `end`, of which there is at least one.
fn fill(words: &mut [u64], start: usize, end: usize) {
    let (from_start, to_end) = (u64::MAX << (start % 64), u64::MAX >> (end.wrapping_neg() % 64));
    match &mut words[start / 64..end.div_ceil(64)] {
        [] => {}
        [only] => *only |= from_start & to_end,
        [first, between @ .., last] => {
            between.fill(u64::MAX);
            *first |= from_start;
            *last |= to_end;
        }
    }
}

#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

/// One bit from each of the first 64 bytes, which are 0 or 1.
#[inline(always)]
pub(crate) fn pack_flags(flags: &[u8]) -> u64 {
    let Some(block) = flags.first_chunk::<64>() else {
        return flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
    };
    // The multiplication gathers eight of them in the top byte.
    let eights = block.as_chunks::<8>().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
    eights.enumerate().fold(0, |bits, (i, eight)| bits | (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (i * 8))
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;
    use crate::Rng;

    #[test]
    fn runs_cover_the_set_bits_once_and_in_order() {
        let mut rng = Rng::new(2);
        let mut bits = Bits::default();
        for _ in 0..100 {
            let mut expected = BTreeSet::new();
            for _ in 0..rng.below(12) {
                let (start, len) = (rng.below(10_000), rng.below(300));
                bits.set_range(start, len);
                expected.extend(start..start + len);
                let cleared = start + rng.below(100);
                assert_eq!(bits.take(cleared), expected.remove(&cleared));
            }
            let (mut found, mut cursor) = (Vec::new(), Cursor::default());
            while let Some((start, len)) = bits.take_run(&mut cursor, 128) {
                assert!(len > 0 && len < 128 + 64);
                found.extend(start..start + len);
            }
            assert_eq!(found, Vec::from_iter(expected));
            assert!(bits.is_blank());
        }
    }
}
