//! The client.
//!
//! ```text
//! packets  ->  mirrors  ->  the world  ->  predicted systems, from the server's step to the client's  ->  blending
//! ```

mod blend;
mod clock;
mod inputs;
mod mirror;
mod receiving;
mod replica;

use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use blend::Blending;
use clock::Clock;
use ecsgen_runtime::internal::{Event, Side, remote};
use ecsgen_runtime::{Entity, Replicates, World};
use inputs::Inputs;
use replica::Replica;

use crate::bits::Bits;
use crate::catalog::Catalog;
use crate::limits::MOST_STEPS_AHEAD;
use crate::packet::{CLOCK_PARTS, Receipts, Report, ToServer};
use crate::stream::Receiver;
use crate::{ClientId, Error, Limits};

/// The most steps in one frame. After a longer one the client goes straight to the present.
const MOST_STEPS: u64 = 8;

/// The least time from one packet to the next, in steps.
const PACE: f64 = 0.5;

enum Handshake {
    /// With what has come of the outline of a server that refuses.
    Greeting(Vec<u8>),
    Refused,
    Welcomed {
        token: u32,
        client: ClientId,
    },
}

/// Keeps a world like a server's, and sends that server inputs. It serves one connection.
///
/// It predicts at most 128 steps beyond what it has heard. A predicted system with `order` or `unordered` visits all
/// pairs. Pairs arrive after the spawn observers of their ends, and a despawn on the client cascades through no
/// replicated relation.
pub struct Client<S: Replicates> {
    catalog: Catalog<S>,
    limits: Limits,
    session: u32,
    handshake: Handshake,
    receipts: Receipts,
    stream: Receiver,
    replica: Replica<S>,
    /// Those that wait for the next update, and their size.
    events: Vec<(usize, Vec<u8>)>,
    event_bytes: usize,
    /// The step of the last packet that led a send, and how many inputs the server had used by then.
    base: Option<(u64, u64)>,
    has_new_base: bool,
    inputs: Inputs,
    clock: Clock,
    /// The world's next step.
    step: u64,
    /// The local time at which the next packet may go.
    next_send: f64,
    blending: Blending<S>,
}

impl<S: Replicates> Client<S> {
    /// A client that has yet to greet its server. From now on the world runs no system with `side = "server"`. All its
    /// entities are despawned, but for those that were spawned in it as a client's own.
    ///
    /// To connect again, make another for the same world.
    ///
    /// # Panics
    /// As [`Server::new`](crate::Server::new) does.
    #[cfg(feature = "std")]
    #[track_caller]
    pub fn new(world: &mut World<S>, limits: Limits) -> Self {
        use core::hash::BuildHasher;
        use core::sync::atomic::{AtomicU32, Ordering};

        // Some targets have no randomness, and there the count tells this program's connections apart.
        static MADE: AtomicU32 = AtomicU32::new(0);
        let session = std::hash::RandomState::new().hash_one(MADE.fetch_add(1, Ordering::Relaxed));
        Self::with_session(world, limits, session as u32)
    }

    /// As `new`, with a number that tells this connection's packets from late ones of the last. It needs no `std`.
    ///
    /// # Panics
    /// As [`Server::new`](crate::Server::new) does.
    #[track_caller]
    pub fn with_session(world: &mut World<S>, limits: Limits, session: u32) -> Self {
        let catalog = Catalog::new(&world.resources, &limits);
        remote::take_side(world, true);
        remote::keep_indices_for_server(world, limits.entities);
        Self {
            catalog,
            limits,
            session,
            handshake: Handshake::Greeting(Vec::new()),
            receipts: Receipts::default(),
            stream: Receiver::default(),
            replica: Replica::default(),
            events: Vec::new(),
            event_bytes: 0,
            base: None,
            has_new_base: false,
            inputs: Inputs::default(),
            clock: Clock::default(),
            step: 0,
            next_send: 0.0,
            blending: Blending::new(),
        }
    }

    /// The number by which the server knows this client, once it has said so.
    pub fn id(&self) -> Option<ClientId> {
        if let Handshake::Welcomed { client, .. } = self.handshake { Some(client) } else { None }
    }

    /// How many steps the server had completed when it sent the newest packet that has come.
    pub fn server_step(&self) -> Option<u64> {
        self.clock.newest()
    }

    /// The entities that the server has given this client as its own.
    pub fn owned(&self) -> impl Iterator<Item = Entity> {
        self.replica.owned_entities()
    }

    /// Has the world's next step get an input, here and on the server. Its `sender` is filled in at both ends.
    ///
    /// # Errors
    /// If the event is no replicated input, holds a float that is not finite or is too large for a packet; or if 1,024
    /// wait already.
    pub fn input<E: Event<S>>(&mut self, event: E) -> Result<(), Error> {
        self.inputs.add(&self.catalog, &self.limits, self.step, &event)
    }

    /// Gives `transmit` a packet for the server, unless the last was less than half a step ago. Call it in each frame.
    pub fn send(&mut self, transmit: impl FnOnce(&[u8])) {
        if self.clock.local < self.next_send {
            return;
        }
        self.next_send = self.clock.local + PACE;
        let mut packet = Bits::default();
        match &self.handshake {
            Handshake::Refused => return,
            &Handshake::Welcomed { token, .. } if !self.greets_again() => {
                let (clock, receipts) = ((self.clock.local * CLOCK_PARTS) as u64, self.receipts.clone());
                let (streamed, first_input) = (self.stream.received(), self.inputs.arrived);
                ToServer::Report(Report { token, clock, receipts, streamed, first_input }).write(&mut packet);
                self.inputs.write(&self.catalog, &self.limits, &mut packet);
            }
            handshake => {
                let outlined = if let Handshake::Greeting(outline) = handshake { outline.len() as u64 } else { 0 };
                ToServer::Hello { session: self.session, schema: self.catalog.hash, outlined }.write(&mut packet);
            }
        }
        transmit(&packet.to_bytes());
    }

    /// A late hello of an earlier connection can displace this one's, until a report has reached the server.
    fn greets_again(&self) -> bool {
        self.receipts.newest == 0 && self.clock.local as u64 % 8 == 7
    }

    /// Takes the place of [`World::update`]: gives the world what has come, corrects its predictions, and runs a frame
    /// by a clock that follows the server's. It returns the number of new steps, which is 0 until the server is heard.
    pub fn update(&mut self, world: &mut World<S>, elapsed: Duration) -> u32 {
        remote::frame_around(world, elapsed, |world| {
            let was_set = self.clock.advance(elapsed.as_secs_f64() * S::INFO.tick_rate);
            let Some((position, client)) = self.clock.position.zip(self.id()) else { return 0 };
            let present = position as u64;
            let has_leapt = was_set || present - self.step > MOST_STEPS;
            if has_leapt {
                self.step = present;
            }
            self.replica.put_back_strays(&self.catalog, world, &mut self.blending);
            self.correct(world, client, has_leapt);
            for (kind, saved) in self.events.drain(..) {
                (self.catalog.outgoing[kind].send)(world, &saved);
            }
            self.event_bytes = 0;

            let steps = self.step..present;
            for step in steps.clone() {
                self.inputs.feed((&self.catalog, &self.limits), world, client, step);
                world.tick();
                self.blending.step(world, self.clock.play());
                self.replica.put_back_strays(&self.catalog, world, &mut self.blending);
            }
            self.step = present;
            if self.clock.is_paused {
                self.blending.settle_all(world);
            }
            // Only a server sends these on.
            self.catalog.outgoing.iter().for_each(|it| (it.drain)(world, &mut Default::default(), &mut |_, _, _| {}));
            remote::set_alpha(world, position - present as f64);
            steps.count() as u32
        })
    }

    /// Applies the records that have come. If they put the client's own entities back to a step of the server's, it
    /// predicts from there to its own.
    fn correct(&mut self, world: &mut World<S>, client: ClientId, has_leapt: bool) {
        let Self { catalog, limits, replica, inputs, blending, .. } = self;
        let mut slots = core::mem::take(&mut replica.received);
        let is_due = core::mem::take(&mut self.has_new_base) || has_leapt || !slots.is_disjoint(&replica.owned);
        let base = self.base.filter(|_| is_due);
        slots.extend(replica.owned.iter().filter(|_| is_due));
        let mut jumped = Vec::new();
        for slot in &slots {
            if let Some((entity, mirror)) = replica.mirrors.get_mut(slot).and_then(|it| Some((it.handle?, it))) {
                blending.hold(world, entity, mirror.is_owned);
                jumped.extend(core::mem::take(&mut mirror.has_jumped).then_some(entity));
            }
        }
        if has_leapt {
            remote::set_step(world, self.step);
        }
        replica.apply_resources(catalog, world, base.map(|(step, _)| step));
        if !slots.is_empty() {
            replica.apply(catalog, world, &slots);
            remote::set_owned(world, replica.owned_entities().collect());
        }
        let predicts = S::SIDES.iter().any(|(_, side)| *side == Side::Predicted);
        base.into_iter().for_each(|(_, used)| inputs.forget(used));
        if let Some((step, _)) = base.filter(|_| predicts) {
            inputs.rewind();
            let steps = step.clamp(self.step.saturating_sub(2 * MOST_STEPS_AHEAD), self.step)..self.step;
            let feed = |world: &mut World<S>, step| inputs.feed((catalog, limits), world, client, step);
            remote::predict(world, steps, &catalog.event_logs, feed);
            replica.put_back_strays(catalog, world, blending);
        }
        blending.release(world, self.clock.newest().unwrap_or(0));
        jumped.into_iter().for_each(|entity| blending.jump(world, entity));
    }
}

impl<S: Replicates> fmt::Debug for Client<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("id", &self.id()).field("step", &self.step).finish_non_exhaustive()
    }
}
