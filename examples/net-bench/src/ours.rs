//! ecsgen's side.

use std::time::Duration;

use ecsgen_net::{Client, ClientId, Limits, Server, Sight};
use ecsgen_runtime::Entity;

use crate::ecs::{Placed, Schema, World};
use crate::run::{Library, PACKET_BYTES};
use crate::scene::{STEP_SECONDS, Seen, Start, seen_in};

pub struct Ecsgen {
    world: World,
    server: Server<Schema>,
    clients: Vec<(Client<Schema>, World)>,
}

fn id(client: usize) -> ClientId {
    client as ClientId + 1
}

impl Library for Ecsgen {
    type Packet = Vec<u8>;

    fn new(start: &Start, clients: usize) -> Self {
        let (mut world, limits) = (start.world(), Limits { packet_bytes: PACKET_BYTES, ..Limits::default() });
        let mut server = Server::new(&mut world, limits);
        let clients = Vec::from_iter((0..clients).map(|client| {
            server.connect(id(client), Sight::Chosen).expect("the number is not 0");
            let mut replica = World::default();
            (Client::new(&mut replica, limits), replica)
        }));
        Self { world, server, clients }
    }

    fn bytes(packet: &Vec<u8>) -> usize {
        packet.len()
    }

    fn receive(&mut self, packets: &[(usize, Vec<u8>)]) {
        for (client, packet) in packets {
            self.server.receive(id(*client), packet).expect("a client is honest");
        }
    }

    fn simulate(&mut self) {
        self.server.tick(&mut self.world);
    }

    fn set_sights(&mut self, sights: &[Vec<Entity>]) {
        for (client, sight) in sights.iter().enumerate() {
            self.server.set_sight(id(client), sight.iter().copied());
        }
    }

    fn send(&mut self, packets: &mut Vec<(usize, Vec<u8>)>) {
        let dropped = self.server.send(&mut self.world, |id, packet| packets.push((id as usize - 1, packet.to_vec())));
        assert_eq!(dropped, []);
    }

    fn run_clients(&mut self, arrived: Vec<(usize, Vec<u8>)>, replies: &mut Vec<(usize, Vec<u8>)>) {
        for (client, packet) in arrived {
            self.clients[client].0.receive(&packet).expect("the server is honest");
        }
        for (number, (client, replica)) in self.clients.iter_mut().enumerate() {
            client.update(replica, Duration::from_secs_f32(STEP_SECONDS));
            client.send(|packet| replies.push((number, packet.to_vec())));
        }
    }

    fn view(&mut self, client: usize) -> Vec<Seen> {
        let replica = &self.clients[client].1;
        replica.query::<Placed>().iter().map(|it| seen_in(replica, it.entity())).collect()
    }
}
