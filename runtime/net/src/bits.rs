//! Strings of bits, and the codes for numbers in them. The first bit is the lowest of the first byte.

use alloc::vec::Vec;
use core::ops::Range;

use crate::error::{Malformed, require};

/// The low `width` bits, from 0 to 64.
#[inline]
pub(crate) fn low(value: u64, width: u32) -> u64 {
    value & u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

/// How many bits it takes to write the number.
#[inline]
pub(crate) fn width_of(value: u64) -> u32 {
    64 - value.leading_zeros()
}

/// The low `width` bits, from 1 to 64, as a signed number.
#[inline]
pub(crate) fn signed(value: u64, width: u32) -> i64 {
    (value << (64 - width)) as i64 >> (64 - width)
}

#[inline]
pub(crate) fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

#[inline]
pub(crate) fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Bits {
    full: Vec<u64>,
    /// The word that is being filled, and how many of its bits are.
    last: u64,
    used: u32,
}

impl Bits {
    #[inline]
    pub fn len(&self) -> usize {
        self.full.len() * 64 + self.used as usize
    }

    pub fn clear(&mut self) {
        self.full.clear();
        (self.last, self.used) = (0, 0);
    }

    /// The low `width` bits of a value.
    #[inline]
    pub fn put(&mut self, value: u64, width: u32) {
        let value = low(value, width);
        self.last |= value << self.used;
        if self.used + width >= 64 {
            self.full.push(self.last);
            self.last = value.checked_shr(64 - self.used).unwrap_or(0);
        }
        self.used = (self.used + width) % 64;
    }

    #[inline]
    pub fn flag(&mut self, flag: bool) {
        self.put(flag.into(), 1);
    }

    /// A number of up to `width` bits, after its length: short if it is far below the most.
    #[inline]
    pub fn sized(&mut self, value: u64, width: u32) {
        let length = width_of(value);
        self.put(length.into(), width_of(width.into()));
        self.put(value, length.saturating_sub(1));
    }

    #[inline]
    pub fn number(&mut self, value: u64) {
        self.sized(value, 64);
    }

    /// A number below 2⁶², in the exponential Golomb code of this order: shortest if it is below 2 to that power.
    #[inline]
    pub fn small(&mut self, value: u64, order: u32) {
        let shifted = value + (1 << order);
        let zeros = width_of(shifted) - 1 - order;
        self.put(1 << zeros, zeros + 1);
        self.put(shifted, zeros + order);
    }

    /// Bytes, after their count.
    pub fn blob(&mut self, bytes: impl ExactSizeIterator<Item = u8>) {
        self.small(bytes.len() as u64, 0);
        bytes.for_each(|byte| self.put(byte.into(), 8));
    }

    #[inline]
    fn word(&self, position: usize) -> u64 {
        self.full.get(position).copied().unwrap_or(self.last)
    }

    #[inline]
    pub fn extend(&mut self, from: &Self, range: Range<usize>) {
        let mut start = range.start;
        while start < range.end {
            let width = (64 - start % 64).min(range.end - start);
            self.put(from.word(start / 64) >> (start % 64), width as u32);
            start += width;
        }
    }

    /// The latest `count` bits, from 1 to 64.
    pub fn last_bits(&self, count: u32) -> u64 {
        let window = u128::from(self.last) << 64 | u128::from(self.full.last().copied().unwrap_or(0));
        low((window >> (64 + self.used - count)) as u64, count)
    }

    pub fn append(&mut self, from: &Self) {
        self.extend(from, 0..from.len());
    }

    /// Replaces the contents of `bytes`.
    pub fn write_to(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        self.full.iter().chain([&self.last]).for_each(|word| bytes.extend(word.to_le_bytes()));
        bytes.truncate(self.len().div_ceil(8));
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes);
        bytes
    }
}

/// Bits that nobody vouches for. Each method reads what that of [`Bits`] wrote.
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    fn remaining(&self) -> usize {
        self.bytes.len() * 8 - self.position
    }

    #[inline]
    pub fn get(&mut self, width: u32) -> Result<u64, Malformed> {
        require(width as usize <= self.remaining(), "it ends early")?;
        let (rest, mut window) = (&self.bytes[self.position / 8..], [0; 16]);
        match rest.first_chunk() {
            Some(whole) => window = *whole,
            None => window[..rest.len()].copy_from_slice(rest),
        }
        let value = (u128::from_le_bytes(window) >> (self.position % 8)) as u64;
        self.position += width as usize;
        Ok(low(value, width))
    }

    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.get(1)? == 1)
    }

    pub fn sized(&mut self, width: u32) -> Result<u64, Malformed> {
        let length = self.get(width_of(width.into()))? as u32;
        require(length <= width, "a number is too long")?;
        length.checked_sub(1).map_or(Ok(0), |rest| Ok(1 << rest | self.get(rest)?))
    }

    pub fn number(&mut self) -> Result<u64, Malformed> {
        self.sized(64)
    }

    /// A number that is far enough below the most to be counted on from.
    pub fn counter(&mut self) -> Result<u64, Malformed> {
        self.number().and_then(|number| require(number < 1 << 52, "a counter is too large").map(|()| number))
    }

    pub fn small(&mut self, order: u32) -> Result<u64, Malformed> {
        let mut width = order;
        while !self.flag()? {
            width += 1;
            require(width < 63, "a number is too long")?;
        }
        Ok((1 << width | self.get(width)?) - (1 << order))
    }

    /// How many things follow, each of at least this many bits.
    pub fn count(&mut self, bits_each: usize) -> Result<usize, Malformed> {
        let count = self.small(0)?;
        require(count <= (self.remaining() / bits_each) as u64, "a length runs past the end").map(|()| count as usize)
    }

    pub fn blob(&mut self) -> Result<Vec<u8>, Malformed> {
        (0..self.count(8)?).map(|_| Ok(self.get(8)? as u8)).collect()
    }

    pub fn finish(mut self) -> Result<(), Malformed> {
        let rest = self.remaining();
        require(rest < 8 && self.get(rest as u32)? == 0, "bytes are left over")
    }
}

#[cfg(test)]
mod tests {
    use ecsgen_runtime::Rng;

    use super::*;

    #[test]
    fn every_code_comes_back_from_any_position() {
        let mut rng = Rng::new(1);
        let values = Vec::from_iter((0..2000).map(|_| (rng.u64() >> rng.below(64), rng.below(65) as u32)));
        let (mut bits, mut copy) = (Bits::default(), Bits::default());
        for &(value, width) in &values {
            let start = bits.len();
            bits.put(value, width);
            bits.sized(low(value, width), width);
            bits.small(value >> 2, width % 16);
            bits.number(zigzag(value as i64));
            copy.extend(&bits, start..bits.len());
        }
        let bytes = copy.to_bytes();
        let mut reader = Reader::new(&bytes);
        for &(value, width) in &values {
            assert_eq!(reader.get(width).unwrap(), low(value, width));
            assert_eq!(reader.sized(width).unwrap(), low(value, width));
            assert_eq!(reader.small(width % 16).unwrap(), value >> 2);
            assert_eq!(unzigzag(reader.number().unwrap()), value as i64);
        }
        reader.finish().unwrap();
    }
}
