//! Where outgoing events wait. It is no part of the simulation, so it remembers what a restore has undone.

use alloc::collections::VecDeque;

use super::OutgoingEvent;
use super::delivered::Delivered;
use super::hook::{Notice, Stamp};
use crate::storage::Log;

/// A game that never drains, such as a server, loses the events that are beyond both of these.
const KEPT_EVENTS: usize = 1 << 16;
pub(super) const KEPT_ROUNDS: u64 = 1024;

/// The events of one type that wait to be drained.
pub struct Outbox<E> {
    waiting: VecDeque<Waiting<E>>,
    /// How far it has read the event's log.
    cursor: u64,
    delivered: Delivered,
}

struct Waiting<E> {
    event: E,
    stamp: Stamp,
    /// Known only when it is drained.
    is_repeat: bool,
}

impl<E> Default for Outbox<E> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), cursor: 0, delivered: Delivered::default() }
    }
}

impl<E> Outbox<E> {
    /// For an event that no system receives.
    #[inline]
    pub fn take_from(&mut self, log: &mut Log<E>, notice: Notice) {
        log.dropped += log.items.len() as u64;
        self.heed(notice, log.items.drain(..));
    }

    /// For one that stays in its log for systems to receive.
    #[inline]
    pub fn copy_from(&mut self, log: &mut Log<E>, notice: Notice)
    where
        E: Clone,
    {
        let cursor = core::mem::replace(&mut self.cursor, log.control().end);
        self.heed(notice, log.unread(cursor).iter().cloned());
    }

    #[inline]
    fn heed(&mut self, notice: Notice, new: impl ExactSizeIterator<Item = E>) {
        match notice {
            Notice::Sent(_) if new.len() == 0 => {}
            Notice::Sent(stamp) => {
                self.waiting.extend(new.map(|event| Waiting { event, stamp, is_repeat: false }));
                while self.waiting.len() > KEPT_EVENTS && stamp.round - self.waiting[0].stamp.round > KEPT_ROUNDS {
                    self.waiting.pop_front();
                }
            }
            Notice::Resumed { from, to, round } if to < from => {
                self.waiting.retain(|sent| sent.stamp.at <= to || !sent.stamp.is_simulated);
                self.delivered.undo(to, round);
            }
            Notice::Resumed { .. } => {}
        }
    }

    pub(crate) fn drain(
        &mut self,
        fingerprint: Option<fn(&E) -> u64>,
    ) -> impl Iterator<Item = OutgoingEvent<E>> + use<E> {
        if let Some(fingerprint) = fingerprint {
            for sent in self.waiting.iter_mut().filter(|sent| sent.stamp.is_simulated) {
                sent.is_repeat = self.delivered.note(sent.stamp, fingerprint(&sent.event));
            }
        }
        // The events are given away, so that the game can use the world while it goes through them.
        let waiting = core::mem::take(&mut self.waiting).into_iter();
        waiting.map(|Waiting { event, stamp, is_repeat }| OutgoingEvent { event, step: stamp.at.step, is_repeat })
    }
}
