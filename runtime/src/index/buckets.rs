//! A hash table from hashes to rows, in which a look-up reads one cache line.
//!
//! It holds no keys: the caller compares those, and can fetch a row's key and its other values at the same time.

use alloc::vec::Vec;

use super::chains::Chains;
use crate::storage::ones;
use crate::structure::{TableId, grown};

const LANES: usize = 6;

/// A table, and a row or whatever else the caller finds an entity by.
pub(super) type Spot = (TableId, u32);

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    /// Zero in a free lane.
    tags: [u32; LANES],
    rows: [u32; LANES],
    tables: [u16; LANES],
    /// How many more it has in the chains.
    overflow: u32,
}

/// Where an entity's entry is.
#[derive(Clone, Copy, Default)]
struct Home {
    /// It counts only if this is the table's own, so a rebuild clears none.
    build: u32,
    bucket: u32,
    /// `LANES` for the chains.
    lane: u8,
}

#[derive(Default)]
pub(super) struct Buckets {
    buckets: Vec<Bucket>,
    overflow: Chains<Spot>,
    /// By entity.
    homes: Vec<Home>,
    build: u32,
    len: usize,
}

impl Buckets {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn has_room_for(&self, more: usize) -> bool {
        self.len + more <= self.buckets.len() * 4
    }

    /// Removes all, and makes room for this many.
    pub fn reset(&mut self, len: usize) {
        self.buckets.clear();
        self.buckets.resize((len / 3).next_power_of_two(), Bucket::default());
        self.overflow.clear();
        (self.len, self.build) = (0, self.build.wrapping_add(1));
        if self.build == 0 {
            (self.homes, self.build) = (Vec::new(), 1);
        }
    }

    #[inline(always)]
    fn split(&self, hash: u64) -> (usize, u32) {
        ((hash >> 32) as usize & (self.buckets.len() - 1), (hash as u32).max(1))
    }

    #[inline(always)]
    fn lanes_with(bucket: &Bucket, tag: u32) -> u64 {
        (0..LANES).fold(0, |lanes, lane| lanes | u64::from(bucket.tags[lane] == tag) << lane)
    }

    /// The entity must have no entry.
    #[inline]
    pub fn insert(&mut self, hash: u64, (table, row): Spot, index: u32) {
        let (position, tag) = self.split(hash);
        let bucket = &mut self.buckets[position];
        let lane = (Self::lanes_with(bucket, 0) | 1 << LANES).trailing_zeros() as usize;
        if lane < LANES {
            (bucket.tags[lane], bucket.tables[lane], bucket.rows[lane]) = (tag, table.0, row);
        } else {
            bucket.overflow += 1;
            self.overflow.insert(tag, (table, row), index);
        }
        *grown(&mut self.homes, index, Home::default) =
            Home { build: self.build, bucket: position as u32, lane: lane as u8 };
        self.len += 1;
    }

    #[inline]
    pub fn remove(&mut self, index: u32) {
        let Some(home) = self.homes.get_mut(index as usize).filter(|home| home.build == self.build) else { return };
        let bucket = &mut self.buckets[home.bucket as usize];
        match bucket.tags.get_mut(usize::from(home.lane)) {
            Some(tag) => *tag = 0,
            None => {
                bucket.overflow -= 1;
                self.overflow.remove(index);
            }
        }
        (home.build, self.len) = (0, self.len - 1);
    }

    /// Each spot with this hash, and seldom another.
    #[inline(always)]
    pub fn with(&self, hash: u64) -> impl Iterator<Item = Spot> {
        let (position, tag) = self.split(hash);
        let bucket = &self.buckets[position];
        let mut lanes = ones(Self::lanes_with(bucket, tag));
        let mut chained = (bucket.overflow > 0).then(|| self.overflow.with(tag));
        core::iter::from_fn(move || match lanes.next() {
            Some(lane) => Some((TableId(bucket.tables[lane]), bucket.rows[lane])),
            None => chained.as_mut()?.next().copied(),
        })
    }
}
