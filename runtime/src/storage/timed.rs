//! What the store of a timer does besides keeping it.

use core::borrow::Borrow;

use super::{Column, Mark, Place, Store, Stored, Watch};
use crate::Timer;
use crate::structure::{Location, Structure};

impl<S, C: Stored<S>> Store<S, C> {
    #[inline(always)]
    pub(crate) fn timer_in(&self, place: Place) -> Option<Timer> {
        Some((C::TIMER?.read)(self.columns[place.column].get(place.row)?.borrow()))
    }

    /// `None` unless the component is a timer, and the entity has it.
    pub(crate) fn timer(&self, structure: &Structure, at: Location) -> Option<Timer> {
        Some((C::TIMER?.read)(self.get(structure, at)?.borrow()))
    }

    /// A wheel holds places, so it must hear of each value that comes to another.
    #[inline(always)]
    pub(super) fn note_arrival(&mut self, mark: Mark) {
        if let Some(timing) = C::TIMER {
            self.marks.unseen[timing.watcher].put(mark, true);
        }
    }

    /// No system is to visit an entity for a timer that it no longer has.
    #[inline(always)]
    pub(super) fn forget_running_out(&mut self, place: Place) {
        if const { C::TIMER.is_some() } {
            let readers = self.marks.unseen.iter_mut().filter(|unseen| unseen.watch == Watch::Due);
            readers.for_each(|unseen| unseen.put(Self::mark_of(place), false));
        }
    }
}
