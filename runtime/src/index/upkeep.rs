//! Bringing an index up to date with its component's marks.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::cell::Cell;

use super::Indexed;
use crate::storage::{Bits, Erased, IndexSlot, Stored, View};
use crate::structure::{Location, Structure, TableId};

/// What query `Q` keeps for its index of kind `K`: a key for each of some entities.
pub(super) trait Index<Q: Indexed<K>, K>: Default + Send + Sync + 'static {
    /// Whether a rebuild is quicker than this many changes.
    fn prefers_rebuild(&self, changes: usize) -> bool;
    fn rebuild(&mut self, values: &mut Values<'_, Q, K>);
    /// Gives an entity a key, or takes it out.
    fn put(&mut self, structure: &Structure, index: u32, entry: Option<(&Q::Value, Location)>);
}

/// The values that an index is to have: all that the query can match, and every optional one.
pub(super) struct Values<'a, Q: Indexed<K>, K> {
    pub structure: &'a Structure,
    view: View<'a, Q::Schema, Q::Component>,
    /// The entities whose values were out of the view's reach.
    unread: Vec<Location>,
}

impl<Q: Indexed<K>, K> Values<'_, Q, K> {
    fn optional(structure: &Structure) -> &[u32] {
        structure.optional(Q::Component::INDEX).entities()
    }

    pub fn len(&self) -> usize {
        let tables = Q::TABLES.iter().filter(|&table| Q::Component::REQUIRED_IN.contains(table));
        tables.map(|table| self.structure.rows(table).len()).sum::<usize>() + Self::optional(self.structure).len()
    }

    /// After this many marks, a rebuild is quicker than reading them.
    fn allowance(&self) -> usize {
        self.len() / 2 + 16
    }

    /// Passes on each: first the optional ones, and then the rest against table order.
    #[inline(always)]
    pub fn each_backwards(&mut self, mut visit: impl FnMut(&Q::Value, Location)) {
        let (structure, view) = (self.structure, self.view);
        self.unread.clear();
        let mut offer = |at| match view.get(at) {
            Some(component) => visit(Q::value(component.borrow()), at),
            None => note_unread(&mut self.unread, at),
        };
        if const { !Q::Component::OPTIONAL_IN.is_empty() } {
            Self::optional(structure).iter().rev().for_each(|&index| offer(structure.at(index)));
        }
        for table in (Q::TABLES.start()..Q::TABLES.end() as u16).rev().map(TableId) {
            if Q::TABLES.contains(table) && Q::Component::REQUIRED_IN.contains(table) {
                for (row, &index) in structure.rows(table).iter().enumerate().rev() {
                    offer(Location { table, row: row as u32, index });
                }
            }
        }
    }

    /// Brings one entity's entry up to date.
    #[inline(always)]
    fn put(&mut self, into: &mut impl Index<Q, K>, index: u32) {
        let belongs = |at: &Location| match Q::Component::REQUIRED_IN.contains(at.table) {
            true => Q::TABLES.contains(at.table),
            false => self.structure.optional(Q::Component::INDEX).row(index).is_some(),
        };
        let at = self.structure.occupant(index).filter(belongs);
        let component = at.and_then(|at| self.view.get(at));
        if let (Some(at), None) = (at, &component) {
            note_unread(&mut self.unread, at);
        }
        into.put(self.structure, index, component.as_ref().map(|component| Q::value(component.borrow())).zip(at));
    }
}

#[cold]
fn note_unread(unread: &mut Vec<Location>, at: Location) {
    unread.push(at);
}

/// Reads an index, which then has all that the query can match.
#[inline(always)]
pub(super) fn read<Q: Indexed<K>, K, I: Index<Q, K>, T>(
    structure: &Structure,
    views: &Q::Views<'_>,
    read: impl FnOnce(&I) -> T,
) -> T {
    let view = Q::view(views);
    view.with_index(
        Q::POSITION,
        move |slot| refresh::<Q, K, I>(Values { structure, view, unread: Vec::new() }, slot),
        #[inline(always)]
        |slot| read(built(slot)),
    )
}

/// Reads an index, but where a rebuild is due it calls `scan` instead, until the scans have cost as much. `scan`
/// returns its cost, in values that a rebuild would take in that time.
pub(super) fn read_or_scan<Q: Indexed<K>, K, I: Index<Q, K>, T>(
    structure: &Structure,
    views: &Q::Views<'_>,
    answer: &mut T,
    scan: impl FnOnce(&mut T) -> usize,
    read: impl FnOnce(&I, &mut T),
) {
    let view = Q::view(views);
    let unanswered = Cell::new(Some(answer));
    let catch_up = |slot: &mut IndexSlot| {
        let values = Values { structure, view, unread: Vec::new() };
        if slot.allowance == 0 {
            // So much has changed that a rebuild in place of the earlier scans would have been lost.
            (slot.tables, slot.allowance, slot.scanned) = (Q::TABLES, values.allowance(), 1);
        }
        if slot.scanned == 0 || slot.scanned > values.len() {
            return refresh::<Q, K, I>(values, slot);
        }
        slot.scanned += unanswered.take().map_or(0, scan);
        false
    };
    view.with_index(Q::POSITION, catch_up, |slot| {
        if let Some(answer) = unanswered.take() {
            read(built(slot), answer);
        }
    });
}

#[inline(always)]
fn built<I: 'static>(slot: &IndexSlot) -> &I {
    slot.index.as_ref().and_then(Erased::get).expect("it has been built")
}

/// Returns false if a value was out of reach, and so is still to be read.
fn refresh<Q: Indexed<K>, K, I: Index<Q, K>>(mut values: Values<'_, Q, K>, slot: &mut IndexSlot) -> bool {
    let IndexSlot { unseen, tables, allowance, scanned, set_aside, index: kept } = slot;
    let structure = values.structure;
    // Those set aside cannot match until one changes table, and a divided view would only fail to read them again.
    let is_due = |(_, version): &mut (Bits, u64)| *version != structure.version || !values.view.is_divided();
    if let Some((mut entities, _)) = set_aside.take_if(is_due) {
        entities.drain_into(&mut unseen.by_key);
    }
    // While it is out, a panic in the game's `Hash`, `Ord` or `Clone` drops it.
    let old = kept.take().and_then(Erased::into_box::<I>);
    let is_behind =
        *allowance == 0 || *scanned > 0 || old.as_ref().is_none_or(|index| index.prefers_rebuild(unseen.count()));
    let mut index: Box<I> = old.unwrap_or_default();
    if is_behind {
        unseen.clear();
        *scanned = 0;
        index.rebuild(&mut values);
    } else {
        unseen.drain(structure, |entity| values.put(&mut *index, entity));
    }
    *kept = Some(Erased::new(index));
    *tables = Q::TABLES;
    *allowance = values.allowance();
    for at in &values.unread {
        let entities = match Q::TABLES.contains(at.table) {
            true => &mut unseen.by_key,
            false => &mut set_aside.get_or_insert_with(|| (Bits::default(), structure.version)).0,
        };
        entities.set(at.index as usize);
    }
    values.unread.is_empty() && set_aside.is_none()
}
