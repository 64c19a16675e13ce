//! A server and a client in the middle of a game, for the targets that read packets.

use std::time::Duration;

use ecsgen_net::{Client, Limits, Server, Sight};

mod ecs {
    ecsgen_runtime::include_schema!("colony");
}

pub use ecs::*;

const STEP: Duration = Duration::from_nanos(16_666_667);

pub fn obey(cx: &mut obey::Context) {
    assert!(cx.command.iter().all(|it| it.sender == 1) && cx.letter.iter().all(|it| it.sender == 1));
    assert!(cx.attack.iter().all(|it| it.sender == 1 && it.force.is_finite() && it.victim.index() < 2));
}

pub struct Session {
    pub server: Server<Schema>,
    pub world: World,
    pub client: Client<Schema>,
    pub replica: World,
}

impl Default for Session {
    /// It is the same each time, tokens included. The client sees the first two of three workers.
    fn default() -> Self {
        let (mut world, mut replica) = (World::default(), World::default());
        let limits = Limits { entities: 1000, ..Limits::default() };
        let [own, seen, _] = [1, 2, 2].map(|id| world.spawn(Worker { player: Player(id), ..Worker::default() }));
        world.link(own, Knows("well".into()), seen).unwrap();
        let (mut server, client) = (Server::new(&mut world, limits), Client::with_session(&mut replica, limits, 1));
        server.connect(1, Sight::Chosen).unwrap();
        server.show(1, seen);
        let mut session = Self { server, world, client, replica };
        for _ in 0..4 {
            let [reports, updates] = session.step();
            reports.iter().for_each(|packet| session.server.receive(1, packet).unwrap());
            updates.iter().for_each(|packet| session.client.receive(packet).unwrap());
        }
        session
    }
}

impl Session {
    /// Runs both ends, and returns the packets for the server and those for the client.
    pub fn step(&mut self) -> [Vec<Vec<u8>>; 2] {
        let (mut reports, mut updates) = (Vec::new(), Vec::new());
        self.server.tick(&mut self.world);
        _ = self.server.send(&mut self.world, |_, packet| updates.push(packet.to_vec()));
        self.client.update(&mut self.replica, STEP);
        self.client.send(|packet| reports.push(packet.to_vec()));
        [reports, updates]
    }
}

/// The packets in a fuzzer's input, each after two bytes of length.
pub fn packets(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = bytes.split_first_chunk()?;
        let packet;
        (packet, bytes) = rest.split_at(rest.len().min(u16::from_le_bytes(*length).into()));
        Some(packet)
    })
}
