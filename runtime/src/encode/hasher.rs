//! The hash behind checksums. Files hold its results, so it must never change.

use core::fmt;

use super::Sink;
use crate::rng::mix;

/// Each step is a bijection, so a difference in one word always shows.
#[derive(Clone, Copy)]
pub struct Hasher(u64);

impl Hasher {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

    pub const fn new() -> Self {
        Self(Self::ODD)
    }

    /// A hasher that has taken in a name.
    pub fn named(name: impl fmt::Display) -> Self {
        let mut hasher = Self::new();
        _ = fmt::write(&mut hasher, format_args!("{name}"));
        hasher
    }

    /// A hasher that has taken in an entity's index.
    #[inline(always)]
    pub fn of_entity(index: u32) -> Self {
        let mut hasher = Self::new();
        hasher.word(index.into());
        hasher
    }

    /// The hash of these words alone.
    #[inline]
    pub fn of(words: impl IntoIterator<Item = u64>) -> u64 {
        Self::new().finish_with(words)
    }

    #[inline]
    pub fn finish_with(mut self, words: impl IntoIterator<Item = u64>) -> u64 {
        words.into_iter().for_each(|word| self.word(word));
        self.finish()
    }

    #[inline(always)]
    pub fn word(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(Self::ODD).rotate_left(29);
    }

    pub fn finish(self) -> u64 {
        mix(self.0)
    }
}

impl fmt::Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| self.word(byte.into()));
        Ok(())
    }
}

impl Sink for Hasher {
    const HASHES: bool = true;

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks::<8>();
        words.iter().for_each(|&word| self.word(u64::from_le_bytes(word)));
        if !rest.is_empty() {
            let mut word = [0; 8];
            word[..rest.len()].copy_from_slice(rest);
            self.word(u64::from_le_bytes(word));
        }
    }

    #[inline(always)]
    fn number(&mut self, number: u64) {
        self.word(number);
    }

    #[inline(always)]
    fn f32(&mut self, value: f32) {
        // Adding zero turns -0 into 0.
        self.word(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits().into() });
    }

    #[inline(always)]
    fn f64(&mut self, value: f64) {
        self.word(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() });
    }

    fn fail(&mut self, cause: &str) {
        self.text(cause);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encode::Encode;

    fn hash<T: Encode<Value = T>>(value: T) -> u64 {
        hash_with::<T>(value)
    }

    fn hash_with<K: Encode>(value: K::Value) -> u64 {
        let mut hasher = Hasher::new();
        K::encode(&value, &mut hasher);
        hasher.finish()
    }

    #[test]
    fn a_lone_usize_or_isize_in_a_users_type_hashes_as_64_bits() {
        assert_eq!(hash_with::<crate::encode::Hashed<_>>((7_usize, -1_isize)), Hasher::of([7, u64::MAX]));
    }

    #[test]
    #[cfg(feature = "serde")]
    fn through_serde_the_width_of_a_lists_integers_does_not_count() {
        use crate::codec::Serde;
        assert_eq!(hash_with::<Serde<_>>(alloc::vec![1_usize, 2]), hash_with::<Serde<_>>(alloc::vec![1_u32, 2]));
    }

    #[test]
    fn all_nans_hash_alike_and_so_do_both_zeros() {
        assert_eq!(hash((f32::NAN, f64::NAN)), hash((-f32::from_bits(0x7F80_0001), -f64::NAN)));
        assert_eq!(hash((0.0_f32, 0.0_f64)), hash((-0.0_f32, -0.0_f64)));
        assert_ne!(hash(f32::NAN), hash(f32::INFINITY));
        assert_ne!(hash(0.0_f32), hash(f32::from_bits(1)));
    }

    #[test]
    fn order_and_grouping_matter() {
        assert_ne!(hash([1_u8, 2]), hash([2_u8, 1]));
        assert_ne!(hash([-1.0_f64, -2.0]), hash([1.0_f64, 2.0]));
        assert_ne!(hash((alloc::vec![0_u8], alloc::vec![0_u8; 0])), hash((alloc::vec![0_u8; 0], alloc::vec![0_u8])));
    }
}
