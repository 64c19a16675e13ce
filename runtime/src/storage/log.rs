//! Events and removals that some reader has yet to see.

use alloc::vec::Vec;

use crate::structure::TableId;
use crate::{Archetype, Entity, Reason};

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
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline]
    pub fn unread(&self, cursor: u64) -> &[T] {
        self.items.get(cursor.saturating_sub(self.dropped) as usize..).unwrap_or(&[])
    }

    #[inline]
    pub fn outbox(&mut self) -> &mut Vec<T> {
        &mut self.items
    }

    /// For a system that both reads and sends, which calls [`post`](Self::post) afterwards.
    #[inline]
    pub fn unread_and_outbox(&mut self, cursor: u64) -> (&[T], &mut Vec<T>) {
        (self.items.get(cursor.saturating_sub(self.dropped) as usize..).unwrap_or(&[]), &mut self.sent)
    }

    #[inline]
    pub fn post(&mut self) {
        self.items.append(&mut self.sent);
    }

    #[inline(always)]
    pub fn control(&mut self) -> LogControl<'_> {
        LogControl { end: self.dropped + self.items.len() as u64, start: self.dropped, log: self }
    }
}

impl Log<Departure> {
    /// Logs an entity that was an `A` in table `from`, unless it still is in table `to`.
    #[inline]
    pub fn depart<A: Archetype>(&mut self, entity: Entity, from: TableId, to: Option<TableId>, reason: Reason) {
        if A::TABLES.contains(from) && !to.is_some_and(|to| A::TABLES.contains(to)) {
            self.push(Departure { entity, reason });
        }
    }
}

/// A log taken out of its owner for a while, so that a system can read the one while it writes the other.
pub struct LogApart<'a, O, T> {
    owner: &'a mut O,
    home: fn(&mut O) -> &mut Log<T>,
    log: Log<T>,
}

impl<'a, O, T> LogApart<'a, O, T> {
    #[inline]
    pub fn new(owner: &'a mut O, home: fn(&mut O) -> &mut Log<T>) -> Self {
        Self { log: core::mem::take(home(owner)), owner, home }
    }

    #[inline]
    pub fn unread(&mut self, cursor: u64) -> (&mut O, &[T]) {
        (self.owner, self.log.unread(cursor))
    }
}

impl<O, T> Drop for LogApart<'_, O, T> {
    fn drop(&mut self) {
        core::mem::swap((self.home)(self.owner), &mut self.log);
    }
}

trait Trim {
    fn drop_before(&mut self, cursor: u64);
}

impl<T> Trim for Log<T> {
    fn drop_before(&mut self, cursor: u64) {
        let count = (cursor.saturating_sub(self.dropped) as usize).min(self.items.len());
        self.dropped += count as u64;
        self.items.drain(..count);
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
}
