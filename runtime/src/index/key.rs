//! `key`: the matches whose value equals a given one.

use core::borrow::Borrow;
use core::hash::{Hash, Hasher};

use super::chains::Chains;
use super::found::Places;
use super::upkeep::{self, Index};
use super::{Found, Indexed, Key};
use crate::access::Matches;
use crate::rng::mix;
use crate::{Query, QueryMut, ReadOnly};

/// No result depends on it.
struct Mixer(u64);

impl Hasher for Mixer {
    #[inline(always)]
    fn finish(&self) -> u64 {
        mix(self.0)
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = (self.0.rotate_left(29) ^ u64::from_le_bytes(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
    }
}

#[inline(always)]
pub(super) fn hash(key: &impl Hash) -> u32 {
    let mut mixer = Mixer(0);
    key.hash(&mut mixer);
    mixer.finish() as u32
}

impl<K: Hash + Send + Sync + 'static> Index<K> for Chains<K> {
    fn prefers_rebuild(&self, changes: usize) -> bool {
        changes * 3 > self.len()
    }

    fn rebuild(&mut self, _: f64, entries: impl Iterator<Item = (K, u32)>) {
        self.refill(entries.map(|(key, index)| (hash(&key), key, index)));
    }

    #[inline]
    fn put(&mut self, index: u32, key: Option<K>) {
        self.remove(index);
        key.into_iter().for_each(|key| self.insert(hash(&key), key, index));
    }
}

#[inline(always)]
fn find<Q: Indexed<Key, Key: Hash + Eq>>(matches: Matches<'_, Q>, views: &Q::Views<'_>, value: &Q::Value) -> Places {
    let (wanted, mut places) = (Q::key(value), Places::default());
    upkeep::read::<Q, Key, Chains<Q::Key>, _>(matches.structure, views, |chains| {
        chains.each_with(hash(&wanted), |key, index| {
            if *key == wanted {
                places.offer(matches, index);
            }
        });
    });
    places.sort();
    places
}

/// For a query with `key`.
impl<'a, Q: ReadOnly + Indexed<Key, Key: Hash + Eq>> Query<'a, Q> {
    /// The matches whose value equals this one, in table order.
    #[inline]
    pub fn with_key(&self, value: impl Borrow<Q::Value>) -> Found<'a, Q> {
        Found::new(self.matches, Q::copy(&self.views), find(self.matches, &self.views, value.borrow()))
    }
}

/// For a query with `key`.
impl<Q: Indexed<Key, Key: Hash + Eq>> QueryMut<'_, Q> {
    /// The matches whose value equals this one, in table order.
    #[inline]
    pub fn with_key_mut(&mut self, value: impl Borrow<Q::Value>) -> Found<'_, Q> {
        let places = find(self.matches, &self.views, value.borrow());
        Found::new(self.matches, Q::reborrow(&mut self.views), places)
    }
}
