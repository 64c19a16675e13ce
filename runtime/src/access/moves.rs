//! `e.move_to()`, whose values go in the words of a request or are parked beside it.

use alloc::vec::Vec;
use core::cell::Cell;

use super::Commands;
use crate::Kind;
use crate::system::{Carried, Visit, record_move};
use crate::world::schema::{Gives, IntoState, Schema, StateIn};
use crate::world::{CommandQueue, RequestQueue};

/// Where the rows of one call park the values that do not fit in the words of a request.
pub struct Parking<'a, S: Schema>(Option<&'a Cell<Vec<CommandQueue<S>>>>);

impl<S: Schema> Clone for Parking<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Schema> Copy for Parking<'_, S> {}

impl<'a, S: Schema> Parking<'a, S> {
    /// For rows whose states have no such values.
    pub const NONE: Self = Self(None);

    /// Beside these requests.
    #[inline(always)]
    pub fn new(requests: &'a mut RequestQueue<S>) -> Self {
        Self(Some(Cell::from_mut(&mut requests.parked)))
    }

    /// Returns the position of the values.
    fn park(self, destination: impl IntoState<S>) -> u32 {
        let cell = self.0.expect("a row has somewhere to park the values of its states");
        let mut values = CommandQueue::default();
        Commands::<S>::new(&mut values).put_in_transit(destination);
        let mut parked = cell.take();
        let position = parked.len() as u32;
        parked.push(values);
        cell.set(parked);
        position
    }
}

impl<W: ?Sized + AsMut<[u32]>> Visit<'_, W> {
    /// Records a move. `partitions` are those of the system's entities.
    #[inline(always)]
    pub fn request_move<S: Schema, D: IntoState<S>>(
        &mut self,
        partitions: &[S::Partition],
        parking: Parking<'_, S>,
        destination: D,
    ) {
        assert_may_queue!(D::MAY_QUEUE);
        let Some(position) = partitions.iter().position(|&listed| listed == D::State::KIND) else { return };
        let (words, place) = (self.requested.as_mut(), (partitions, position));
        let state = destination.state().index() as u8;
        match D::GIVES {
            Gives::Nothing => _ = record_move(words, place, state, Carried::Nothing),
            Gives::Words => destination.write(&mut record_move(words, place, state, Carried::InWords)),
            Gives::Values => record_move(words, place, state, Carried::Parked).put(parking.park(destination)),
        }
    }
}
