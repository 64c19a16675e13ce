//! Random numbers that depend on who draws them, and not on what was drawn before elsewhere.

use core::ops::Range;

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// The finaliser of SplitMix64.
#[inline(always)]
pub(crate) const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// A stream of random numbers for games, not for secrets.
///
/// In a system, a draw depends on the world's seed, the system's name, how often it has run, the entity and how many
/// draws that entity has made in this run. So neither row order, threads nor other systems affect it.
#[derive(Clone, Debug)]
pub struct Rng {
    key: u64,
    subject: u64,
    draws: u64,
}

impl Rng {
    /// A stream of its own, such as for laying out a starting state.
    #[inline(always)]
    pub const fn new(seed: u64) -> Self {
        Self { key: mix(seed ^ GOLDEN), subject: u64::MAX, draws: 0 }
    }

    #[inline(always)]
    pub(crate) const fn for_run(seed: u64, drawer: u64, run: u64) -> Self {
        Self::new(mix(mix(seed) ^ drawer).wrapping_add(run.wrapping_mul(GOLDEN)))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn visit(&mut self, index: u32) {
        (self.subject, self.draws) = (index as u64, 0);
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn visit_pair(&mut self, source: u32, target: u32) {
        (self.subject, self.draws) = ((target as u64) << 32 | source as u64, 0);
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn u64(&mut self) -> u64 {
        self.draws = self.draws.wrapping_add(GOLDEN);
        mix(mix(self.key ^ self.subject).wrapping_add(self.draws))
    }

    /// 32 random bits.
    #[inline(always)]
    pub fn u32(&mut self) -> u32 {
        (self.u64() >> 32) as u32
    }

    /// Uniform in `0.0..1.0`.
    #[inline(always)]
    pub fn f32(&mut self) -> f32 {
        (self.u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// Uniform in `0.0..1.0`.
    #[inline(always)]
    pub fn f64(&mut self) -> f64 {
        (self.u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Uniform between the ends of the range. Rounding may give the upper end.
    #[inline(always)]
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.f32()
    }

    /// Uniform in `0..limit`, or 0 if the limit is.
    #[inline(always)]
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.u64()) * limit as u128) >> 64) as usize
    }

    /// True with this probability.
    #[inline(always)]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.f32() < probability
    }

    /// One of the items, or `None` if there are none.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}
