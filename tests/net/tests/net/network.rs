//! A server and its clients, joined by links that lose, delay, reorder and repeat packets. Time goes by steps.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use ecsgen_net::{Client, ClientId, Limits, Server, Sight};
use ecsgen_runtime::{Replicates, Rng, World};

pub const STEP: Duration = Duration::from_nanos(16_666_667);

/// With few indices for the server, a client's own entities are cheap in a debug build.
pub fn limits() -> Limits {
    Limits { entities: 4096, ..Limits::default() }
}

#[derive(Clone)]
pub struct Weather {
    pub loss: f32,
    pub repeats: f32,
    /// In steps, each way.
    pub delay: Range<usize>,
}

pub const CALM: Weather = Weather { loss: 0.0, repeats: 0.0, delay: 3..4 };
pub const STORM: Weather = Weather { loss: 0.25, repeats: 0.1, delay: 1..7 };

pub struct Player<S: Replicates> {
    pub client: Client<S>,
    pub world: World<S>,
    /// Every packet that the server has made for it.
    pub heard: Vec<Vec<u8>>,
    pub said: Vec<Vec<u8>>,
    /// The luck of its own link.
    rng: Rng,
}

struct Packet {
    due: usize,
    client: ClientId,
    is_for_server: bool,
    bytes: Vec<u8>,
}

pub struct Network<S: Replicates> {
    pub server: Server<S>,
    pub world: World<S>,
    pub players: BTreeMap<ClientId, Player<S>>,
    pub weather: Weather,
    /// The server sends after one in this many steps.
    pub every: usize,
    pub frame: Duration,
    limits: Limits,
    packets: Vec<Packet>,
    now: usize,
    rng: Rng,
}

impl<S: Replicates<Resources: Default>> Network<S> {
    pub fn new(limits: Limits, weather: Weather, seed: u64) -> Self {
        let mut world = World::default();
        let server = Server::new(&mut world, limits);
        let (players, packets, rng) = (BTreeMap::new(), Vec::new(), Rng::new(seed));
        Self { server, world, players, weather, every: 1, frame: STEP, limits, packets, now: 0, rng }
    }

    /// A client that joins again keeps its world, and the packets of its last connection still arrive.
    pub fn join(&mut self, id: ClientId, sight: Sight) {
        self.server.connect(id, sight).unwrap();
        let mut world = self.players.remove(&id).map(|player| player.world).unwrap_or_default();
        let client = Client::with_session(&mut world, self.limits, self.rng.u32());
        self.players
            .insert(id, Player { client, world, heard: Vec::new(), said: Vec::new(), rng: Rng::new(self.rng.u64()) });
    }

    pub fn player(&mut self, id: ClientId) -> &mut Player<S> {
        self.players.get_mut(&id).unwrap()
    }

    fn post(&mut self, client: ClientId, is_for_server: bool, bytes: Vec<u8>) {
        assert!(bytes.len() <= self.limits.packet_bytes);
        let Weather { loss, repeats, ref delay } = self.weather;
        let rng = &mut self.players.get_mut(&client).unwrap().rng;
        for _ in 0..usize::from(!rng.chance(loss)) + usize::from(rng.chance(repeats)) {
            let due = self.now + delay.start + rng.below(delay.len());
            self.packets.push(Packet { due, client, is_for_server, bytes: bytes.clone() });
        }
    }

    pub fn step(&mut self) {
        self.now += 1;
        for Packet { client, is_for_server, bytes, .. } in self.packets.extract_if(.., |it| it.due <= self.now) {
            match is_for_server {
                true => self.server.receive(client, &bytes).unwrap(),
                false => self.players.get_mut(&client).unwrap().client.receive(&bytes).unwrap(),
            }
        }
        self.server.update(&mut self.world, STEP);
        let mut posted = Vec::new();
        if self.now.is_multiple_of(self.every) {
            assert_eq!(
                self.server.send(&mut self.world, |client, bytes| posted.push((client, false, bytes.to_vec()))),
                []
            );
        }
        for (&id, player) in &mut self.players {
            player.client.update(&mut player.world, self.frame);
            player.client.send(|bytes| posted.push((id, true, bytes.to_vec())));
        }
        for (client, is_for_server, bytes) in posted {
            let player = self.player(client);
            if is_for_server { &mut player.said } else { &mut player.heard }.push(bytes.clone());
            self.post(client, is_for_server, bytes);
        }
    }

    pub fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.step());
    }
}
