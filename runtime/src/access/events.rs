//! A system's access to events. One that only reads them gets a slice.

use alloc::vec::Vec;

use super::recipient::Recipient;

/// Sends events of one type.
pub struct Sender<'a, E>(Recipient<'a, Vec<E>>);

impl<'a, E> Sender<'a, E> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(outbox: &'a mut Vec<E>) -> Self {
        Self(Recipient::new(outbox))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn dry() -> Self {
        Self(Recipient::DRY)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn take_wanted(&mut self) -> bool {
        self.0.take_wanted()
    }

    /// Sends an event, which each running reader gets once.
    #[inline(always)]
    pub fn send(&mut self, event: E) {
        if let Some(outbox) = self.0.open() {
            outbox.push(event);
        }
    }
}

/// Receives and sends events of one type. The system does not receive what it sends itself.
pub struct Channel<'a, E> {
    received: &'a [E],
    sender: Sender<'a, E>,
}

impl<'a, E> Channel<'a, E> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(received: &'a [E], outbox: &'a mut Vec<E>) -> Self {
        Self { received, sender: Sender::new(outbox) }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn dry(received: &'a [E]) -> Self {
        Self { received, sender: Sender::dry() }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn take_wanted(&mut self) -> bool {
        self.sender.take_wanted()
    }

    /// The events sent since the system last ran. The iterator does not borrow the channel.
    #[inline]
    pub fn iter(&self) -> core::slice::Iter<'a, E> {
        self.received.iter()
    }

    /// Sends an event, which each other running reader gets once.
    #[inline(always)]
    pub fn send(&mut self, event: E) {
        self.sender.send(event);
    }
}

impl<'a, E> IntoIterator for &Channel<'a, E> {
    type Item = &'a E;
    type IntoIter = core::slice::Iter<'a, E>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
