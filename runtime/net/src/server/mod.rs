//! The server.
//!
//! ```text
//! feed of changes  ->  table, once  ->  for each client: views  ->  records  ->  packets
//! ```

mod events;
mod inputs;
mod peer;
mod sending;
mod set;
mod sharing;
mod table;
mod views;
mod writing;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use ecsgen_runtime::internal::remote;
use ecsgen_runtime::{Cursor, Entity, Replicates, World};
use peer::Peer;
use sending::{Scratch, Sending};
use table::Table;

use crate::catalog::{Catalog, constants};
use crate::{ClientId, Error, Limits};

type Priority<S> = dyn Fn(&World<S>, ClientId, Entity) -> f32 + Send + Sync;

/// What a new client sees, besides what it owns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// Every entity, but for those that it is [hidden from](Server::hide).
    Everything,
    /// Only those that it is given by [`Server::set_sight`] or [`Server::show`].
    Chosen,
}

/// Sends one world to its clients, and gives the world their inputs.
///
/// It rounds and packs each change once. A client then costs the records that it is sent, a few bit operations for
/// every 64 entities, and 4 bytes for each entity.
pub struct Server<S: Replicates> {
    catalog: Catalog<S>,
    constants: Vec<u64>,
    limits: Limits,
    cursor: Cursor<S>,
    table: Table,
    peers: BTreeMap<ClientId, Peer>,
    connections: u32,
    /// The world's step, as last seen.
    step: u64,
    has_stepped_since_send: bool,
    priority: Option<Box<Priority<S>>>,
    scratch: Scratch,
}

impl<S: Replicates> Server<S> {
    /// A server with no clients. From now on the world runs no system with `side = "client"`.
    ///
    /// # Panics
    /// If a limit is out of its range, or a client would need the `Default` of a type of yours that has none.
    #[track_caller]
    pub fn new(world: &mut World<S>, limits: Limits) -> Self {
        remote::take_side(world, false);
        Self {
            catalog: Catalog::new(&world.resources, &limits),
            constants: constants(world),
            limits,
            cursor: Cursor::new(),
            table: Table::default(),
            peers: BTreeMap::new(),
            connections: 0,
            step: world.time().step,
            has_stepped_since_send: false,
            priority: None,
            scratch: Scratch::default(),
        }
    }

    /// Takes packets from a client from now on, and keeps events for it. One that is connected already starts afresh.
    ///
    /// # Errors
    /// If its number is 0, which stands for nobody.
    pub fn connect(&mut self, client: ClientId, sight: Sight) -> Result<(), Error> {
        if client == 0 {
            return Err(Error::UnknownClient(client));
        }
        self.connections = self.connections.wrapping_add(1);
        self.peers.insert(client, Peer::new(client, self.connections, sight, &self.limits));
        Ok(())
    }

    /// Forgets a client, and those of its inputs that wait. Its entities stay.
    pub fn disconnect(&mut self, client: ClientId) {
        self.peers.remove(&client);
    }

    /// The clients that are connected, in the order of their numbers.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.peers.keys().copied()
    }

    /// Has a client see these entities and no others, but for those that it owns. Like [`show`](Self::show) and
    /// [`hide`](Self::hide), it takes effect at the next send, and does nothing for a client that is not connected.
    pub fn set_sight(&mut self, client: ClientId, entities: impl IntoIterator<Item: Into<Entity>>) {
        if let Some(peer) = self.peers.get_mut(&client) {
            peer.views.set_sight(entities.into_iter().map(Into::into));
        }
    }

    /// Has a client see one more entity.
    pub fn show(&mut self, client: ClientId, entity: impl Into<Entity>) {
        if let Some(peer) = self.peers.get_mut(&client) {
            peer.views.set_shown(entity.into(), true);
        }
    }

    /// Has a client no longer see an entity, unless it owns that. The handle stays hidden through restores and loads.
    pub fn hide(&mut self, client: ClientId, entity: impl Into<Entity>) {
        if let Some(peer) = self.peers.get_mut(&client) {
            peer.views.set_shown(entity.into(), false);
        }
    }

    /// Says how soon a client should get an entity when its packets have no room for all: one of priority 2 waits half
    /// as long as one of 1, which is the default. Priorities count from 1/64 to 64.
    pub fn set_priority(&mut self, priority: impl Fn(&World<S>, ClientId, Entity) -> f32 + Send + Sync + 'static) {
        self.priority = Some(Box::new(priority));
    }

    /// Takes a packet that the transport has from this client.
    ///
    /// # Errors
    /// If the client is not connected or has another schema, or the packet is malformed, too large or too frequent.
    pub fn receive(&mut self, client: ClientId, packet: &[u8]) -> Result<(), Error> {
        let peer = self.peers.get_mut(&client).ok_or(Error::UnknownClient(client))?;
        peer.receive(&self.catalog, &self.limits, self.step, packet)
    }

    /// How many of a client's inputs were dropped for naming an entity that it did not see when their step came. An
    /// honest client sends such an input when the entity has just died or left its sight.
    pub fn refused_inputs(&self, client: ClientId) -> u64 {
        self.peers.get(&client).map_or(0, |peer| peer.inputs.refused)
    }

    /// [`World::tick`], with the inputs that are due. Those of clients with lower numbers come first.
    pub fn tick(&mut self, world: &mut World<S>) {
        for peer in self.peers.values_mut() {
            peer.inputs.deliver(&self.catalog, &peer.views, world, self.limits.inputs_per_step);
            peer.allow_a_step(&self.limits);
        }
        world.tick();
        (self.step, self.has_stepped_since_send) = (world.time().step, true);
    }

    /// [`World::update`], with the inputs that are due in each step.
    pub fn update(&mut self, world: &mut World<S>, elapsed: Duration) -> u32 {
        remote::frame_around(world, elapsed, |world| {
            let steps = remote::advance(world, elapsed);
            (0..steps).for_each(|_| self.tick(world));
            steps
        })
    }

    /// Gives `transmit` at least one packet for each client that has answered the handshake. Call it between steps: after
    /// each, or after every few to save bytes, and go on while the world is paused.
    ///
    /// It returns the clients that it has had to disconnect, each with the reason.
    #[must_use = "the transport should drop these clients too"]
    pub fn send(&mut self, world: &mut World<S>, mut transmit: impl FnMut(ClientId, &[u8])) -> Vec<(ClientId, Error)> {
        let Self { catalog, limits, table, scratch, .. } = self;
        if core::mem::replace(&mut self.constants, constants(world)) != self.constants {
            (*catalog, table.fault) = (Catalog::new(&world.resources, limits), Some(Error::ChangedConstants));
        }
        let messages = events::drain(catalog, table, world);
        let changes = world.changes(&mut self.cursor);
        table.follow(catalog, &changes, limits.entities);
        let (world, has_stepped) = (changes.world(), core::mem::take(&mut self.has_stepped_since_send));
        self.step = world.time().step;

        let mut sending = Sending { catalog, limits, table, world, priority: self.priority.as_deref(), scratch };
        let mut dropped = Vec::new();
        self.peers.retain(|&client, peer| {
            if let Some(fault) = &table.fault {
                dropped.push((client, fault.clone()));
                return false;
            }
            if !has_stepped {
                peer.allow_a_step(limits);
            }
            peer.views.follow_sight(table, client);
            peer.held.add(&messages, table, &peer.views);
            if let Some(token) = peer.token.filter(|_| peer.is_greeted) {
                peer.views.follow_table(catalog, table, world);
                peer.held.release(&peer.views, &mut peer.stream);
                sending.send(peer, token, &mut |packet| transmit(client, packet));
            } else if let Some(answer) = peer.answer.take() {
                transmit(client, sending.scratch.alone(&answer));
            }
            let is_swamped = peer.held.bytes + peer.stream.backlog() > limits.backlog_bytes;
            dropped.extend(is_swamped.then_some((client, Error::Backlog)));
            !is_swamped
        });
        // All that was wrong may be gone by the time that a client connects again.
        if self.table.fault.is_some() {
            (self.table, self.cursor, self.scratch) = Default::default();
        }
        dropped
    }
}

impl<S: Replicates> fmt::Debug for Server<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("clients", &self.peers.keys()).finish_non_exhaustive()
    }
}
