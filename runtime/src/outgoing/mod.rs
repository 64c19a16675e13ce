//! Events with `outgoing = true`, which the main loop drains.

mod delivered;
mod hook;
mod outbox;

pub use hook::{HasOutboxes, Notice, Outboxes};
pub use outbox::Outbox;

use crate::World;
use crate::world::schema::{Event, Schema, StoreField};

/// An event with `outgoing = true`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not have `outgoing = true` in the schema")]
pub trait GoesOut<S: Schema>: Event<S> {
    #[doc(hidden)]
    const OUTBOX: StoreField<S, Outbox<Self>>;
    /// Tells its values apart. `None` in a world without snapshots, where nothing is ever repeated.
    #[doc(hidden)]
    const FINGERPRINT: Option<fn(&Self) -> u64> = None;
}

/// An event that has left the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OutgoingEvent<E> {
    /// The event.
    pub event: E,
    /// The [`Time::step`](crate::Time::step) at which it was sent.
    pub step: u64,
    /// Whether an equal event of the same step had been drained before a restore made that step run again.
    pub is_repeat: bool,
}

impl<S: Schema> World<S> {
    /// Takes the events of one type that have been sent since the last call, oldest first.
    ///
    /// It leaves out those that were drained before a restore and that the same step has sent again, so that a
    /// rollback does not sound twice. What a corrected step sends anew, or with another value, comes.
    ///
    /// A restore drops the undrained events of the steps and manual stages that it undoes, and a load starts afresh.
    /// What frame and load stages send is never a repeat. Events are compared by their checksums. A type of yours that
    /// has none is compared through `Hash` or else `Debug`; with neither, its events are only counted.
    ///
    /// A *round* is a step, a manual stage, or a frame with no step. To tell repeats, the world remembers the latest
    /// 16,384 drained events of a type, and all those of the last 1,024 rounds. A game that never drains loses the
    /// events that are both over 1,024 rounds old and not among the latest 65,536.
    ///
    /// An outgoing event that a system receives too must be `Clone`.
    pub fn drain_outgoing<E: GoesOut<S>>(&mut self) -> impl Iterator<Item = OutgoingEvent<E>> + use<S, E> {
        self.drain_outgoing_with_repeats().filter(|sent| !sent.is_repeat)
    }

    /// [`drain_outgoing`](Self::drain_outgoing), with the repeats too. It is for a game that restores a snapshot in
    /// order to show the same steps again.
    pub fn drain_outgoing_with_repeats<E: GoesOut<S>>(&mut self) -> impl Iterator<Item = OutgoingEvent<E>> + use<S, E> {
        self.collect_outgoing(None);
        E::OUTBOX(&mut self.stores).drain(E::FINGERPRINT)
    }
}
