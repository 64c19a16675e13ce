//! A few numbers as 32-bit words, which a vector loop can store for every row without a branch.

use crate::{Entity, Handle, Id, Timer};

/// The most words that the values of one state take in a request.
pub(crate) const MOST_WORDS: usize = 16;

/// The words that are still to be written or read.
pub struct Words<'a>(pub(crate) &'a mut [u32]);

impl Words<'_> {
    /// Writes the next value.
    #[inline(always)]
    pub fn put<T: Word>(&mut self, value: T) {
        value.write(self.next(T::COUNT));
    }

    /// Reads it.
    #[inline(always)]
    pub fn take<T: Word>(&mut self) -> T {
        T::read(self.next(T::COUNT))
    }

    #[inline(always)]
    fn next(&mut self, count: usize) -> &mut [u32] {
        let (next, rest) = core::mem::take(&mut self.0).split_at_mut(count);
        self.0 = rest;
        next
    }
}

/// A value that is a fixed number of words.
#[doc(hidden)]
pub trait Word: Copy {
    const COUNT: usize;

    fn write(self, to: &mut [u32]);
    fn read(from: &[u32]) -> Self;
}

impl Word for u32 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn write(self, to: &mut [u32]) {
        to[0] = self;
    }

    #[inline(always)]
    fn read(from: &[u32]) -> Self {
        from[0]
    }
}

impl<T: Word, const N: usize> Word for [T; N] {
    const COUNT: usize = N * T::COUNT;

    #[inline(always)]
    fn write(self, to: &mut [u32]) {
        let mut position = 0;
        while position < N {
            self[position].write(&mut to[position * T::COUNT..]);
            position += 1;
        }
    }

    #[inline(always)]
    fn read(from: &[u32]) -> Self {
        core::array::from_fn(|position| T::read(&from[position * T::COUNT..]))
    }
}

impl<T: Word> Word for Option<T> {
    const COUNT: usize = 1 + T::COUNT;

    #[inline(always)]
    fn write(self, to: &mut [u32]) {
        to[0] = u32::from(self.is_some());
        if let Some(value) = self {
            value.write(&mut to[1..]);
        }
    }

    #[inline(always)]
    fn read(from: &[u32]) -> Self {
        (from[0] != 0).then(|| T::read(&from[1..]))
    }
}

/// Each type, the one that it is written as, and the ways there and back.
macro_rules! words {
    ($([$($generics:tt)*] $ty:ty as $bits:ty: |$value:pat_param| $write:expr, |$word:pat_param| $read:expr;)*) => {$(
        impl<$($generics)*> Word for $ty {
            const COUNT: usize = <$bits>::COUNT;

            #[inline(always)]
            fn write(self, to: &mut [u32]) {
                let $value = self;
                <$bits>::write($write, to);
            }

            #[inline(always)]
            fn read(from: &[u32]) -> Self {
                let $word = <$bits>::read(from);
                $read
            }
        }
    )*};
    ($($ty:ty)* => $bits:ty) => { words!($([] $ty as $bits: |value| value as $bits, |word| word as Self;)*); };
}

words!(u8 u16 i8 i16 i32 => u32);
words!(usize i64 isize => u64);
words! {
    [] u64 as [u32; 2]: |value| [value as u32, (value >> 32) as u32], |[low, high]| Self::from(high) << 32 | Self::from(low);
    [] bool as u32: |value| value.into(), |word| word != 0;
    [] char as u32: |value| value.into(), |word| Self::from_u32(word).unwrap_or_default();
    [] f32 as u32: |value| value.to_bits(), |word| Self::from_bits(word);
    [] f64 as u64: |value| value.to_bits(), |word| Self::from_bits(word);
    [] Entity as [u32; 2]: |entity| [entity.index, entity.stamp.get()], |[index, stamp]| Self::new(index, stamp);
    [] Timer as [u32; 4]: |timer| [timer.due as u32, (timer.due >> 32) as u32, timer.length, timer.rate],
        |[low, high, length, rate]| Self { due: u64::from(high) << 32 | u64::from(low), length, rate };
    [A: 'static] Id<A> as Entity: |id| id.entity(), |entity| Self::assume(entity);
}
