//! A server and two clients, over UDP on the loopback interface.

use std::net::UdpSocket;
use std::time::Duration;

use arena::ecs::*;
use arena::{SIGHT, net};
use glam::Vec2;
use test_support::Program;

const STEP: Duration = Duration::from_nanos(16_666_667);

fn socket() -> UdpSocket {
    UdpSocket::bind("127.0.0.1:0").unwrap()
}

#[test]
fn each_client_steers_its_own_runner_and_has_what_is_in_its_sight() {
    let (mut world, listener) = (arena::new_world(1, 0), socket());
    let address = listener.local_addr().unwrap();
    let mut server = net::host(&mut world, listener).unwrap();
    let mut clients = [(); 2].map(|()| {
        let mut world = World::default();
        (net::join(&mut world, socket(), address).unwrap(), world)
    });
    for step in 0..1000 {
        server(&mut world, STEP).unwrap();
        for ((frame, replica), way) in clients.iter_mut().zip([Vec2::ONE, Vec2::NEG_ONE]) {
            frame(replica, STEP, (step == 100).then_some(way)).unwrap();
        }
    }
    for step in 0..400 {
        server(&mut world, STEP).unwrap();
        for (frame, replica) in &mut clients {
            frame(replica, STEP, (step == 370).then_some(Vec2::ZERO)).unwrap();
        }
    }
    for ((_, replica), corner) in clients.iter_mut().zip([Vec2::splat(arena::SIZE), Vec2::ZERO]) {
        let me = replica.resources.me.unwrap();
        assert_eq!([&world, replica].map(|world| world.get::<Position>(me).unwrap().0), [corner; 2]);
        let seen = Vec::from_iter(world.query::<Placed>().within(Position(corner), SIGHT).map(|it| it.entity()));
        assert!(seen.len() == replica.len() && seen.iter().all(|&entity| replica.contains(entity)));
        assert_eq!(replica.drain_outgoing::<Collected>().count() as u32, world.get::<Score>(me).unwrap().0);
        assert_eq!(replica.resources.record, world.resources.record);
    }
}

#[test]
fn one_command_starts_a_server_and_a_client() {
    let program = Program(env!("CARGO_BIN_EXE_arena"));
    let output = program.output(&["--address", "127.0.0.1:0", "--ticks", "180"]);
    assert!(output.contains("coins in sight") && !output.contains("connecting"), "{output}");
    let taken = socket();
    let address = taken.local_addr().unwrap().to_string();
    program.assert_fails(&["--address", &address, "--ticks", "1"], 1, &address);
}
