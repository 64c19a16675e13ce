//! Bringing an index up to date with its component's marks.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::Borrow;

use super::Indexed;
use crate::storage::{IndexSlot, Stored};
use crate::structure::{Location, Structure};

/// A key for each of some entities.
pub(super) trait Index<K>: Default + Send + Sync + 'static {
    /// Whether a rebuild is quicker than this many changes.
    fn prefers_rebuild(&self, changes: usize) -> bool;
    /// `cell` is that of `near`.
    fn rebuild(&mut self, cell: f64, entries: impl Iterator<Item = (K, Location)>);
    /// Gives an entity a key, or takes it out.
    fn put(&mut self, index: u32, entry: Option<(K, Location)>);
}

/// Reads an index, which then has all that the query can match. Of an optional component it has every value.
#[inline(always)]
pub(super) fn read<Q: Indexed<K>, K, I: Index<Q::Key>, T>(
    structure: &Structure,
    views: &Q::Views<'_>,
    read: impl FnOnce(&I) -> T,
) -> T {
    Q::view(views).with_index(
        Q::POSITION,
        |slot| refresh::<Q, K, I>(structure, views, slot),
        #[inline(always)]
        |slot| read(slot.index.as_ref().and_then(|index| index.downcast_ref()).expect("it has been built")),
    )
}

/// Returns false if a value was lent out, and so is still to be read.
fn refresh<Q: Indexed<K>, K, I: Index<Q::Key>>(
    structure: &Structure,
    views: &Q::Views<'_>,
    IndexSlot { unseen, index: kept }: &mut IndexSlot,
) -> bool {
    let (view, required_in) = (Q::view(views), Q::Component::REQUIRED_IN);
    let optional = structure.optional(Q::Component::INDEX);
    let mut unread = Vec::new();
    let mut key = |at: Location| {
        let key = view.get(at).map(|component| (Q::key(Q::value(component.borrow())), at));
        unread.extend(key.is_none().then_some(at.index));
        key
    };
    // While it is out, a panic in the game's `Hash`, `Ord` or `Clone` drops it.
    let old = kept.take().and_then(|index| index.downcast::<I>().ok());
    let is_behind = old.as_ref().is_none_or(|index| index.prefers_rebuild(unseen.count()));
    let mut index: Box<I> = old.unwrap_or_default();
    if is_behind {
        unseen.clear();
        let tables = Q::TABLES.iter().filter(|&table| required_in.contains(table));
        let rows = tables.flat_map(|table| structure.table(table).locations());
        let all = rows.chain(optional.entities().iter().map(|&index| structure.at(index)));
        index.rebuild(Q::CELL, all.filter_map(&mut key));
    } else {
        let belongs = |at: &Location| match required_in.contains(at.table) {
            true => Q::TABLES.contains(at.table),
            false => optional.row(at.index).is_some(),
        };
        unseen.drain(structure, |entity| {
            index.put(entity, structure.occupant(entity).filter(belongs).and_then(&mut key));
        });
    }
    *kept = Some(index);
    unread.iter().for_each(|&entity| unseen.by_key.set(entity as usize));
    unread.is_empty()
}
