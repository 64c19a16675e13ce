//! Where outgoing events wait. It is no part of the simulation, so it remembers what a restore has undone.

use alloc::collections::VecDeque;

use super::OutgoingEvent;
use crate::storage::Log;
use crate::world::schema::{Notice, StageRun};

/// A game that never drains, such as a server, loses the events that are beyond both of these.
const KEPT_EVENTS: usize = 1 << 16;
const KEPT_STEPS: u64 = 1024;

/// The events of one type that wait to be drained.
pub struct Outbox<E> {
    waiting: VecDeque<Waiting<E>>,
    /// How far it has read the event's log.
    cursor: u64,
    /// The most steps that were ever complete at a drain.
    drained_steps: u64,
}

struct Waiting<E> {
    event: E,
    step: u64,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    InStep,
    BeforeStep,
    /// A frame or load stage, which no rollback runs again.
    Outside,
}

impl<E> Default for Outbox<E> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), cursor: 0, drained_steps: 0 }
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
            Notice::Sent { .. } if new.len() == 0 => {}
            Notice::Sent { step, by } => {
                let origin = match by {
                    Some(StageRun::Fixed | StageRun::Enter | StageRun::Exit) => Origin::InStep,
                    Some(StageRun::EarlyFrame | StageRun::Frame | StageRun::Load) => Origin::Outside,
                    Some(StageRun::Startup | StageRun::Manual) | None => Origin::BeforeStep,
                };
                self.waiting.extend(new.map(|event| Waiting { event, step, origin }));
                while self.waiting.len() > KEPT_EVENTS && self.waiting[0].step.abs_diff(step) > KEPT_STEPS {
                    self.waiting.pop_front();
                }
            }
            Notice::Resumed { step } => self.waiting.retain(|sent| match sent.origin {
                Origin::InStep => sent.step < step,
                Origin::BeforeStep => sent.step <= step,
                Origin::Outside => true,
            }),
        }
    }

    pub(super) fn drain(&mut self, steps: u64) -> impl Iterator<Item = OutgoingEvent<E>> + use<E> {
        let drained = self.drained_steps;
        self.drained_steps = drained.max(steps);
        // The events are given away, so that the game can use the world while it goes through them.
        core::mem::take(&mut self.waiting).into_iter().map(move |Waiting { event, step, origin }| OutgoingEvent {
            event,
            step,
            is_repeat: origin != Origin::Outside && step < drained,
        })
    }
}
