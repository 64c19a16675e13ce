//! Outgoing events as Bevy's messages.

use bevy_ecs::prelude::*;
use ecsgen_runtime::{GoesOut, Schema, World};

/// An event that has left the world, as a message. It dereferences to the event.
///
/// As with [`World::drain_outgoing`], a step that runs again after a rollback does not repeat its messages.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outgoing<E> {
    /// The event.
    pub event: E,
    /// The step that sent it.
    pub step: u64,
}

impl<E> std::ops::Deref for Outgoing<E> {
    type Target = E;

    fn deref(&self) -> &E {
        &self.event
    }
}

pub fn forward<S: Schema, E: GoesOut<S> + Send + Sync>(
    mut world: If<NonSendMut<World<S>>>,
    mut messages: MessageWriter<Outgoing<E>>,
) {
    messages.write_batch(world.drain_outgoing::<E>().map(|sent| Outgoing { event: sent.event, step: sent.step }));
}
