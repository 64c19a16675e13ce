//! Looking into values and events on their way to or from a packet.

use super::Replicates;
use crate::codec::{Input, Shape, bytes_of_next};
use crate::handles::HandleMap;
use crate::items::Description;
use crate::outgoing::{Outbox, OutgoingEvent};
use crate::structure::TableSet;
use crate::world::schema::Event;
use crate::{Entity, World};

/// The length of the value of a user's type with which these bytes start, if they start with one.
pub fn length_of_user_value(bytes: &[u8]) -> Option<usize> {
    bytes_of_next(&Shape::User(None), &mut Input::new(bytes)).ok().map(<[u8]>::len)
}

/// Passes on each handle in a value. With a typed one come the tables that its entity must be in.
pub fn handles<S, K: Description<S>>(value: &mut K::Value, mut each: impl FnMut(Entity, Option<&'static TableSet>)) {
    let mut keep = |entity, tables| {
        each(entity, tables);
        entity
    };
    K::map_handles(value, &mut HandleMap::new(&mut keep));
}

/// Takes the events that a server has yet to send. The game's own outbox keeps them.
pub fn drain_for_clients<S: Replicates, E: Event<S>>(
    world: &mut World<S>,
) -> impl Iterator<Item = OutgoingEvent<E>> + use<S, E> {
    world.collect_outgoing(None);
    let outbox = S::outbox(&mut world.stores, E::POSITION).and_then(|outbox| outbox.downcast_mut::<Outbox<E>>());
    outbox.map(|outbox| outbox.drain(None)).into_iter().flatten()
}
