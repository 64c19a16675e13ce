//! A system's access to events. One that only reads them gets a slice.

use alloc::vec::Vec;

/// Sends events of one type.
pub struct Sender<'a, E>(&'a mut Vec<E>);

impl<'a, E> Sender<'a, E> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(outbox: &'a mut Vec<E>) -> Self {
        Self(outbox)
    }

    /// Sends an event, which each running reader gets once.
    #[inline]
    pub fn send(&mut self, event: E) {
        self.0.push(event);
    }
}

/// Receives and sends events of one type. The system does not receive what it sends itself.
pub struct Channel<'a, E> {
    received: &'a [E],
    outbox: &'a mut Vec<E>,
}

impl<'a, E> Channel<'a, E> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(received: &'a [E], outbox: &'a mut Vec<E>) -> Self {
        Self { received, outbox }
    }

    /// The events sent since the system last ran. The iterator does not borrow the channel.
    #[inline]
    pub fn iter(&self) -> core::slice::Iter<'a, E> {
        self.received.iter()
    }

    /// Sends an event, which each other running reader gets once.
    #[inline]
    pub fn send(&mut self, event: E) {
        self.outbox.push(event);
    }
}

impl<'a, E> IntoIterator for &Channel<'a, E> {
    type Item = &'a E;
    type IntoIter = core::slice::Iter<'a, E>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
