//! `key`: the matches whose value equals a given one.

use core::borrow::Borrow;
use core::hash::{Hash, Hasher};

use super::buckets::{Buckets, Spot};
use super::found::Places;
use super::upkeep::{self, Index};
use super::{Found, Indexed, Key};
use crate::access::Matches;
use crate::rng::mix;
use crate::storage::Stored;
use crate::structure::Location;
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
pub(super) fn hash(key: &impl Hash) -> u64 {
    let mut mixer = Mixer(0);
    key.hash(&mut mixer);
    mixer.finish()
}

/// The rows of a component's values by their hashes. An optional value's store is not told of its entity's row, so
/// with `BY_ENTITY` the spots hold entities.
#[derive(Default)]
struct Hashed<const BY_ENTITY: bool>(Buckets);

impl<const BY_ENTITY: bool> Hashed<BY_ENTITY> {
    #[inline(always)]
    fn spot(at: Location) -> Spot {
        (at.table, if BY_ENTITY { at.index } else { at.row })
    }
}

impl<K: Hash, const BY_ENTITY: bool> Index<K> for Hashed<BY_ENTITY> {
    fn prefers_rebuild(&self, changes: usize) -> bool {
        changes * 3 > self.0.len() || !self.0.has_room_for(changes)
    }

    fn rebuild(&mut self, _: f64, entries: impl Iterator<Item = (K, Location)>) {
        self.0.refill(entries.map(|(key, at)| (hash(&key), Self::spot(at), at.index)));
    }

    #[inline]
    fn put(&mut self, index: u32, entry: Option<(K, Location)>) {
        self.0.remove(index);
        entry.into_iter().for_each(|(key, at)| self.0.insert(hash(&key), Self::spot(at), index));
    }
}

#[inline(always)]
fn find<Q: Indexed<Key, Key: Hash + Eq>>(matches: Matches<'_, Q>, views: &Q::Views<'_>, value: &Q::Value) -> Places {
    let (wanted, mut places) = (Q::key(value), Places::default());
    if const { Q::Component::OPTIONAL_IN.is_empty() } {
        find_by::<Q, false>(matches, views, &wanted, &mut places);
    } else {
        find_by::<Q, true>(matches, views, &wanted, &mut places);
    }
    places.sort();
    places
}

#[inline(always)]
fn find_by<Q: Indexed<Key, Key: Hash + Eq>, const BY_ENTITY: bool>(
    matches: Matches<'_, Q>,
    views: &Q::Views<'_>,
    wanted: &Q::Key,
    places: &mut Places,
) {
    let structure = matches.structure;
    let is_equal = |&at: &Location| Q::view(views).get(at).is_some_and(|it| Q::key(Q::value(it.borrow())) == *wanted);
    upkeep::read::<Q, Key, Hashed<BY_ENTITY>, _>(structure, views, |Hashed(buckets)| {
        buckets.each_with(hash(wanted), |(table, row)| {
            let table = Q::TABLES.only().unwrap_or(table);
            let at = if BY_ENTITY { structure.at(row) } else { structure.table(table).at(row as usize) };
            Q::prefetch(views, at);
            if let Some(at) = matches.matching(at).filter(is_equal) {
                places.push(at.order());
            }
        });
    });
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
