//! The network, the clock and the check, which are the same for both libraries.

use std::collections::VecDeque;

use cpu_time::ThreadTime;
use ecsgen_runtime::Entity;

use crate::Options;
use crate::scene::{Scene, Seen, Start};

pub const PACKET_BYTES: usize = 1200;
const LONGEST_DELAY: usize = 11;
/// Enough steps for every client to have acknowledged its first view.
const WARM_UP: usize = 32;

/// A server and its clients, which count from 0. Each packet comes with the client at its far end.
pub trait Library {
    type Packet;

    fn new(start: &Start, clients: usize) -> Self;
    fn bytes(packet: &Self::Packet) -> usize;

    fn receive(&mut self, packets: &[(usize, Self::Packet)]);
    fn simulate(&mut self);
    /// The index of each entity is its number.
    fn set_sights(&mut self, sights: &[Vec<Entity>]);
    fn send(&mut self, packets: &mut Vec<(usize, Self::Packet)>);

    /// Runs a frame of every client.
    fn run_clients(&mut self, arrived: Vec<(usize, Self::Packet)>, replies: &mut Vec<(usize, Self::Packet)>);
    fn view(&mut self, client: usize) -> Vec<Seen>;
}

/// Those of one step. Times are medians in milliseconds, and the rest are means for one client.
pub struct Costs {
    pub receive: f64,
    pub set_sight: f64,
    pub send: f64,
    /// Of those three.
    pub total: f64,
    pub find_sight: f64,
    pub bytes_down: f64,
    pub bytes_up: f64,
    pub seen: usize,
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

pub fn run<L: Library>(&Options { entities, clients, steps, .. }: &Options) -> Costs {
    let mut scene = Scene::new(entities, clients);
    let (clients, steps) = (clients as usize, steps as usize);
    let mut library = L::new(&scene.start, clients);
    // The packets that reach the clients in each of the coming steps.
    let mut network = VecDeque::from_iter((0..LONGEST_DELAY).map(|_| Vec::new()));
    let (mut sent, mut replies, mut times, mut bytes) = (Vec::new(), Vec::new(), Vec::new(), [0; 2]);

    for step in 0..WARM_UP + steps {
        let receive = timed(|| library.receive(&replies));
        library.simulate();
        scene.simulate();
        let find_sight = timed(|| scene.find_sights());
        let set_sight = timed(|| library.set_sights(&scene.sights));
        let send = timed(|| library.send(&mut sent));
        if step >= WARM_UP {
            times.push([receive, set_sight, send, receive + set_sight + send, find_sight]);
            for (sum, packets) in bytes.iter_mut().zip([&sent, &replies]) {
                *sum += packets.iter().map(|(_, packet)| L::bytes(packet)).sum::<usize>();
            }
        }
        network.push_back(Vec::new());
        sent.drain(..).for_each(|(client, packet)| network[1 + client % LONGEST_DELAY].push((client, packet)));
        replies.clear();
        library.run_clients(network.pop_front().unwrap_or_default(), &mut replies);
    }

    // The server sends no more, so one that had put anything off would fail.
    network.into_iter().for_each(|arrived| library.run_clients(arrived, &mut replies));
    for client in 0..clients {
        let mut views = [library.view(client), scene.view(client)];
        views.iter_mut().for_each(|view| view.sort_by_key(|it| it.number));
        let [actual, expected] = views;
        actual.iter().zip(&expected).for_each(|(actual, expected)| assert_eq!(actual, expected, "in client {client}"));
        assert_eq!(actual.len(), expected.len(), "the count of entities in client {client}");
    }

    let [receive, set_sight, send, total, find_sight] = std::array::from_fn(|column| {
        times.sort_by(|a, b| a[column].total_cmp(&b[column]));
        times[steps / 2][column]
    });
    let [bytes_down, bytes_up] = bytes.map(|sum| sum as f64 / (clients * steps) as f64);
    let seen = scene.sights.iter().map(Vec::len).sum::<usize>() / clients;
    Costs { receive, set_sight, send, total, find_sight, bytes_down, bytes_up, seen }
}
