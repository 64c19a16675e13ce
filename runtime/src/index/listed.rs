//! A list of numbers that is on the stack while it is short.

use alloc::vec::Vec;

pub(super) struct Listed<T, const INLINE: usize> {
    len: usize,
    few: [T; INLINE],
    /// All of them, if there are more.
    many: Vec<T>,
}

impl<T: Copy + Default, const INLINE: usize> Default for Listed<T, INLINE> {
    #[inline(always)]
    fn default() -> Self {
        Self { len: 0, few: [T::default(); INLINE], many: Vec::new() }
    }
}

impl<T: Copy + PartialEq, const INLINE: usize> Listed<T, INLINE> {
    #[inline(always)]
    pub fn push(&mut self, number: T) {
        match self.few.get_mut(self.len) {
            Some(free) => *free = number,
            None if self.len == INLINE => self.spill(number),
            None => self.many.push(number),
        }
        self.len += 1;
    }

    #[inline(never)]
    fn spill(&mut self, number: T) {
        self.many.reserve(INLINE.max(32) * 2);
        self.many.extend(self.few.into_iter().chain([number]));
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &(if self.many.is_empty() { &self.few } else { self.many.as_slice() })[..self.len]
    }

    /// Empty unless there are more than `INLINE`, or were before a sort.
    #[inline(always)]
    pub fn into_spilled(mut self) -> Vec<T> {
        self.many.truncate(self.len);
        self.many
    }

    /// Puts them in order, each once. There must be at least one.
    #[inline(never)]
    pub fn sort_by_key<K: Ord>(&mut self, key: impl Fn(T) -> K) {
        let numbers = if self.many.is_empty() { &mut self.few[..self.len] } else { self.many.as_mut_slice() };
        numbers.sort_unstable_by_key(|&number| key(number));
        self.len = 1;
        for position in 1..numbers.len() {
            numbers[self.len] = numbers[position];
            self.len += usize::from(numbers[position] != numbers[self.len - 1]);
        }
    }
}
