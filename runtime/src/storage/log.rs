//! Events and removals that some reader has yet to see.

use alloc::vec::Vec;

use crate::structure::{TableId, TableSet};
use crate::{Entity, Reason};

/// The removal of a component or tag, by `remove` or with its entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Removed<C> {
    /// The entity that had it, which may be dead.
    pub entity: Entity,
    /// Its last value.
    pub value: C,
}

/// The end of a pair.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RemovedPair<R, Source, Target> {
    /// Its source, which may be dead.
    pub source: Source,
    /// Its target, which may be dead.
    pub target: Target,
    /// Its last payload.
    pub payload: R,
}

/// An entity that is no longer of some archetype.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departure {
    /// The entity, which is dead unless it was converted.
    pub entity: Entity,
    /// Why it left.
    pub reason: Reason,
}

/// Each reader keeps a cursor: the number of items, counted from the start of the world, that it has passed.
pub struct Log<T> {
    pub(crate) items: Vec<T>,
    pub(crate) dropped: u64,
    /// What a system that also reads the log sends while it runs.
    sent: Vec<T>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { items: Vec::new(), dropped: 0, sent: Vec::new() }
    }
}

impl<T> Log<T> {
    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// What a reader has yet to see.
    #[inline]
    pub fn unread(&self, cursor: u64) -> &[T] {
        self.items.get(cursor.saturating_sub(self.dropped) as usize..).unwrap_or(&[])
    }

    /// For a system that only sends.
    #[inline]
    pub fn outbox(&mut self) -> &mut Vec<T> {
        &mut self.items
    }

    /// For a system that both reads and sends, which calls [`post`](Self::post) afterwards.
    #[inline]
    pub fn unread_and_outbox(&mut self, cursor: u64) -> (&[T], &mut Vec<T>) {
        // A run that panicked may have left some.
        self.sent.clear();
        (self.items.get(cursor.saturating_sub(self.dropped) as usize..).unwrap_or(&[]), &mut self.sent)
    }

    /// Hands what such a system has sent to the other readers.
    #[inline]
    pub fn post(&mut self) {
        self.items.append(&mut self.sent);
    }

    /// The log without its item type.
    #[inline(always)]
    pub fn control(&mut self) -> LogControl<'_> {
        LogControl { end: self.dropped + self.items.len() as u64, start: self.dropped, log: self }
    }
}

impl Log<Departure> {
    /// Logs an entity that was in one of the tables, unless it has only gone `to` another of them.
    #[inline]
    pub fn depart(&mut self, tables: &TableSet, departure: Departure, from: TableId, to: Option<TableId>) {
        if tables.contains(from) && !to.is_some_and(|to| tables.contains(to)) {
            self.push(departure);
        }
    }
}

trait Trim {
    fn drop_before(&mut self, cursor: u64);
    fn drop_from(&mut self, cursor: u64);
}

impl<T> Trim for Log<T> {
    fn drop_before(&mut self, cursor: u64) {
        let count = (cursor.saturating_sub(self.dropped) as usize).min(self.items.len());
        self.dropped += count as u64;
        self.items.drain(..count);
    }

    fn drop_from(&mut self, cursor: u64) {
        self.items.truncate(cursor.saturating_sub(self.dropped) as usize);
    }
}

/// A log of any item type, for the bookkeeping between systems.
pub struct LogControl<'a> {
    pub(crate) start: u64,
    pub(crate) end: u64,
    log: &'a mut dyn Trim,
}

impl LogControl<'_> {
    #[inline]
    pub(crate) fn drop_before(self, cursor: u64) {
        if cursor > self.start {
            self.log.drop_before(cursor);
        }
    }

    /// Takes the latest items back. The cursors that have passed them are the caller's to see to.
    pub(crate) fn drop_from(self, cursor: u64) {
        self.log.drop_from(cursor);
    }
}
