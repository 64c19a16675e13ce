//! A quick test that clears most sources where targets are sparse.
//!
//! Its cells are so wide that a ball lies within two on each axis. Each hashes to two bits: whether it has a target,
//! and whether it has a second.

use alloc::vec::Vec;

use super::{Cells, Coordinate};
use crate::simd::vectorized;

/// So that few sources pass by chance.
const CELLS_PER_TARGET: usize = 32;
/// Beyond this many cells, rounding could move a point by more than their margin.
const FARTHEST: i64 = 1 << 36;
const BLOCK: usize = 256;

#[derive(Default)]
pub(super) struct Sieve {
    cells: Cells,
    /// A little more than the radius.
    reach: f64,
    bits: u32,
    /// Four cells in each, and then the first byte again. It is empty if the sieve lets all through.
    bytes: Vec<u8>,
}

impl Sieve {
    #[inline(always)]
    fn cell<T: Coordinate, const N: usize>(&self, point: [T; N], offset: f64) -> [i64; N] {
        self.cells.of(point.map(|it| it.to_f64() - offset)).map(|cell| cell.clamp(-FARTHEST, FARTHEST))
    }

    pub fn fill<T: Coordinate, const N: usize>(&mut self, radius: f64, targets: Option<&[[T; N]]>) {
        self.bytes.clear();
        let Some(targets) = targets.filter(|_| (1e-100..1e100).contains(&radius)) else { return };
        (self.cells, self.reach) = (Cells::new(radius * 2.01), radius * 1.002);
        self.bits = targets.len().saturating_mul(CELLS_PER_TARGET).clamp(256, 1 << 30).next_power_of_two().ilog2();
        self.bytes.resize((1 << self.bits) / 4 + 1, 0);
        let mut buckets = [0; BLOCK];
        for block in targets.chunks(BLOCK) {
            vectorized(
                #[inline(always)]
                |_| {
                    for (bucket, &point) in buckets.iter_mut().zip(block) {
                        *bucket = Cells::bucket(self.cell(point, 0.0), self.bits) as u32;
                    }
                },
            );
            for &bucket in &buckets[..block.len()] {
                let (byte, first) = (&mut self.bytes[bucket as usize / 4], 1 << (bucket % 4 * 2));
                *byte |= first | (*byte & first) << 1;
            }
        }
        self.bytes[(1 << self.bits) / 4] = self.bytes[0];
    }

    /// Clears the flag of each point that cannot have more than `own` targets near it, and is not `spared`.
    #[inline]
    pub fn sift<T: Coordinate, const N: usize>(
        &self,
        flags: &mut [u8],
        own: u32,
        points: &[[T; N]],
        spared: impl Fn([T; N]) -> bool,
    ) {
        if !self.bytes.is_empty() {
            for (flags, points) in flags.chunks_mut(BLOCK).zip(points.chunks(BLOCK)) {
                self.sift_block(flags, own, points, &spared);
            }
        }
    }

    #[inline(never)]
    fn sift_block<T: Coordinate, const N: usize>(
        &self,
        flags: &mut [u8],
        own: u32,
        points: &[[T; N]],
        spared: &impl Fn([T; N]) -> bool,
    ) {
        vectorized(
            #[inline(always)]
            |_| {
                let (rows, bytes, mut buckets) = (1 << (N - 1), self.bytes.as_slice(), [[0; BLOCK]; 4]);
                for (offset, &point) in points[..flags.len().min(BLOCK)].iter().enumerate() {
                    let first = self.cell(point, self.reach);
                    for (row, buckets) in buckets[..rows].iter_mut().enumerate() {
                        let mut cell = first;
                        (1..N).for_each(|axis| cell[axis] += (row >> (axis - 1) & 1) as i64);
                        buckets[offset] = Cells::bucket(cell, self.bits) as u32;
                    }
                }
                for (offset, (flag, &point)) in flags.iter_mut().zip(points).enumerate().take(BLOCK) {
                    let marks = buckets[..rows].iter().fold(0, |marks, buckets| {
                        let (byte, shift) = (buckets[offset] as usize / 4, buckets[offset] % 4 * 2);
                        let pair = bytes[byte..byte + 2].try_into().map_or(0, u16::from_le_bytes);
                        marks << 4 | u32::from(pair) >> shift & 0xF
                    });
                    *flag *= u8::from((marks & marks.wrapping_sub(own) != 0) | spared(point));
                }
            },
        );
    }
}
