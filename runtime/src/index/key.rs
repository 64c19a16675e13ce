//! `key`: the matches whose value equals a given one.

use core::borrow::Borrow;
use core::hash::{Hash, Hasher};

use super::buckets::{Buckets, Spot};
use super::direct::{Direct, Extent};
use super::found::{Answer, Places};
use super::upkeep::{self, Index, Values};
use super::{Found, Indexed, Key};
use crate::access::Matches;
use crate::rng::mix;
use crate::storage::Stored;
use crate::structure::{Location, Structure, TableId};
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

/// Keys of integers that lie close together are in an array, whose box each rebuild chooses. All others are hashed.
#[derive(Default)]
struct Keys {
    direct: Direct,
    hashed: Buckets,
    /// As of the last rebuild.
    len: usize,
    /// If the array lists rows: the length of their table when it was last told of a change.
    rows: usize,
}

/// An optional value's store is not told of its entity's row, so the spots of such a component hold entities.
const fn is_by_entity<Q: Indexed<Key>>() -> bool {
    !Q::Component::OPTIONAL_IN.is_empty()
}

/// The array lists rows if they are all in one table, which spares a look-up one cache miss, and otherwise entities.
const fn only_table<Q: Indexed<Key>>() -> Option<TableId> {
    if is_by_entity::<Q>() { None } else { Q::TABLES.only() }
}

#[inline(always)]
fn member<Q: Indexed<Key>>(at: Location) -> u32 {
    if const { only_table::<Q>().is_some() } { at.row } else { at.index }
}

/// The matches in a cell of the array.
#[inline(always)]
fn in_cell<Q: Indexed<Key>>(direct: &Direct, cell: usize, matches: Matches<'_, Q>) -> impl Iterator<Item = Location> {
    direct.members(cell).filter_map(move |member| match const { only_table::<Q>() } {
        Some(table) => matches.matching(matches.structure.table(table).at(member as usize)),
        None => matches.at(member),
    })
}

impl Keys {
    #[inline(always)]
    fn cell<Q: Indexed<Key>>(&self, value: &Q::Value) -> Option<usize> {
        if Q::AXES > 0 { self.direct.cell(Q::integers(value), Q::AXES) } else { None }
    }

    /// Returns false unless the box suits the number of values, and holds them all.
    #[inline(never)]
    fn fill_direct<Q: Indexed<Key>>(&mut self, extent: Extent, values: &mut Values<'_, Q, Key>) -> bool {
        let mut has_all = self.direct.reset(extent, self.len);
        if has_all {
            let mut add = self.direct.filler(Q::AXES);
            values.each_backwards(|value, at| has_all &= add(Q::integers(value), member::<Q>(at)));
        }
        has_all
    }

    #[inline(always)]
    fn put_direct<Q: Indexed<Key>>(
        &mut self,
        structure: &Structure,
        index: u32,
        at: Option<Location>,
        cell: Option<usize>,
    ) {
        let Some(table) = (const { only_table::<Q>() }) else {
            let is_earlier = |other| structure.occupant(other).map(Location::order) < at.map(Location::order);
            return self.direct.put(index, cell, is_earlier);
        };
        // The row that an entity has left is either marked for its successor, or past the end.
        let rows = structure.rows(table).len();
        (rows..self.rows).for_each(|row| self.direct.put(row as u32, None, |_| false));
        self.rows = rows;
        if let Some(at) = at {
            self.direct.put(at.row, cell, |other| other < at.row);
        }
    }

    /// Keys mostly stay in the box that they had, which spares a pass to measure them.
    fn rebuild_direct<Q: Indexed<Key>>(&mut self, values: &mut Values<'_, Q, Key>) -> bool {
        let mut widened = self.direct.extent;
        if self.fill_direct(widened, values) {
            return true;
        }
        let mut tight = Extent::default();
        values.each_backwards(|value, _| tight.include(Q::integers(value)));
        widened.join(tight);
        self.fill_direct(if widened.sides_for(self.len).is_some() { widened } else { tight }, values)
    }
}

#[inline(always)]
fn spot<Q: Indexed<Key>>(at: Location) -> Spot {
    (at.table, if const { is_by_entity::<Q>() } { at.index } else { at.row })
}

impl<Q: Indexed<Key, Key: Hash>> Index<Q, Key> for Keys {
    fn prefers_rebuild(&self, changes: usize) -> bool {
        match self.direct.has_cells() {
            true => (changes * 2 + self.hashed.len()) * 4 > self.len,
            false => changes * 3 > self.hashed.len() || !self.hashed.has_room_for(changes),
        }
    }

    fn rebuild(&mut self, values: &mut Values<'_, Q, Key>) {
        self.len = values.len();
        self.rows = self.len;
        if Q::AXES > 0 && self.rebuild_direct(values) {
            return self.hashed.reset(0);
        }
        self.hashed.reset(self.len);
        values.each_backwards(|value, at| self.hashed.insert(hash(&Q::key(value)), spot::<Q>(at), at.index));
    }

    #[inline]
    fn put(&mut self, structure: &Structure, index: u32, entry: Option<(&Q::Value, Location)>) {
        let cell = entry.and_then(|(value, _)| self.cell::<Q>(value));
        if Q::AXES > 0 && self.direct.has_cells() {
            self.put_direct::<Q>(structure, index, entry.map(|(_, at)| at), cell);
        }
        self.hashed.remove(index);
        if let (Some((value, at)), None) = (entry, cell) {
            self.hashed.insert(hash(&Q::key(value)), spot::<Q>(at), index);
        }
    }
}

#[inline(always)]
fn find<Q: Indexed<Key, Key: Hash + Eq>>(matches: Matches<'_, Q>, views: &Q::Views<'_>, value: &Q::Value) -> Answer {
    upkeep::read::<Q, Key, Keys, _>(
        matches.structure,
        views,
        #[inline(always)]
        |keys| match keys.cell::<Q>(value) {
            Some(cell) => match find_few(&keys.direct, cell, matches, views) {
                Some(answer) => answer,
                None => find_many(&keys.direct, cell, matches),
            },
            None if keys.hashed.len() == 0 => Answer::default(),
            None => find_hashed(&keys.hashed, matches, views, &Q::key(value)),
        },
    )
}

/// `None` unless the cell's matches are few and in table order, as a rebuild leaves them.
#[inline(always)]
fn find_few<Q: Indexed<Key>>(
    direct: &Direct,
    cell: usize,
    matches: Matches<'_, Q>,
    views: &Q::Views<'_>,
) -> Option<Answer> {
    let mut answer = Answer::default();
    let mut floor = 0;
    for at in in_cell(direct, cell, matches) {
        Q::prefetch(views, at);
        if at.order() < floor || !answer.try_push(at.order()) {
            return None;
        }
        floor = at.order();
    }
    Some(answer)
}

#[inline(never)]
fn find_many<Q: Indexed<Key>>(direct: &Direct, cell: usize, matches: Matches<'_, Q>) -> Answer {
    let mut places = Places::default();
    in_cell(direct, cell, matches).for_each(|at| places.push(at.order()));
    places.sort();
    places.into_answer()
}

#[inline(always)]
fn find_hashed<Q: Indexed<Key, Key: Hash + Eq>>(
    buckets: &Buckets,
    matches: Matches<'_, Q>,
    views: &Q::Views<'_>,
    wanted: &Q::Key,
) -> Answer {
    let mut places = Places::default();
    let structure = matches.structure;
    for (table, row) in buckets.with(hash(wanted)) {
        let table = Q::TABLES.only().unwrap_or(table);
        let at =
            if const { is_by_entity::<Q>() } { structure.at(row) } else { structure.table(table).at(row as usize) };
        Q::prefetch(views, at);
        if matches.matching(at).is_some()
            && let Some(component) = Q::view(views).get(at)
            && Q::key(Q::value(component.borrow())) == *wanted
        {
            places.push(at.order());
        }
    }
    places.sort();
    places.into_answer()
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
        let answer = find(self.matches, &self.views, value.borrow());
        Found::new(self.matches, Q::reborrow(&mut self.views), answer)
    }
}
