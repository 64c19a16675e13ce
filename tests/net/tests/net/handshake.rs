//! Connecting, with the same schema and with another.

use ecsgen_net::{Client, Error, Server, Sight};

use crate::duel;
use crate::network::{STEP, limits};

mod later {
    ecsgen_runtime::include_schema!("duel_later");
}

mod order {
    ecsgen_runtime::include_schema!("order");
}

mod reversed {
    ecsgen_runtime::include_schema!("order_reversed");
}

#[test]
fn the_order_of_declarations_is_no_difference() {
    fn movable<T: Send>(value: T) -> T {
        value
    }

    let (mut world, mut replica) = (order::World::default(), reversed::World::default());
    let mut server = movable(Server::new(&mut world, limits()));
    let mut client = movable(Client::new(&mut replica, limits()));
    server.connect(1, Sight::Everything).unwrap();
    let star = world.spawn(order::Star { mass: order::Mass(1), heat: order::Heat(2) }).entity();
    world.send(order::Rise(3));
    for _ in 0..10 {
        client.update(&mut replica, STEP);
        client.send(|packet| server.receive(1, packet).unwrap());
        _ = server.send(&mut world, |_, packet| client.receive(packet).unwrap());
    }
    assert_eq!(replica.archetype_of(star), Some(reversed::Archetype::Star));
    assert_eq!(
        (replica.get::<reversed::Mass>(star).unwrap().0, replica.get::<reversed::Heat>(star).unwrap().0),
        (1, 2)
    );
    assert_eq!(Vec::from_iter(replica.drain_outgoing::<reversed::Rise>().map(|it| it.event.0)), [3]);
}

#[test]
fn another_schema_is_refused_with_the_difference() {
    let (mut old, mut new) = (duel::World::default(), later::World::default());
    let (mut server, mut client) = (Server::new(&mut old, limits()), Client::new(&mut new, limits()));
    server.connect(1, Sight::Everything).unwrap();
    let mut errors = Vec::new();
    for _ in 0..20 {
        client.update(&mut new, STEP);
        client.send(|packet| assert_eq!(server.receive(1, packet), Err(Error::OtherSchema(None))));
        _ = server.send(&mut old, |_, packet| errors.extend(client.receive(packet).err()));
    }
    let [error] = &errors[..] else { panic!("{errors:?}") };
    let text = error.to_string();
    assert!(text.contains("the server has component Position: {x: f32, y: f32}\n"), "{text}");
    assert!(text.contains("this client has component Position: {x: f32, y: f32, z: f32} in steps of 0.5\n"), "{text}");
    assert!(text.contains("the server has predicted system steer") && !text.contains("component Player"), "{text}");
    assert_eq!(client.id(), None);
}

#[test]
fn a_late_hello_of_an_earlier_connection_does_not_keep_the_next_one_out() {
    let (mut world, mut replica) = (duel::World::default(), duel::World::default());
    let (mut server, mut late) = (Server::new(&mut world, limits()), Vec::new());
    Client::new(&mut replica, limits()).send(|packet| late = packet.to_vec());
    let mut client = Client::new(&mut replica, limits());
    assert_eq!(server.receive(9, &late), Err(Error::UnknownClient(9)));
    server.connect(9, Sight::Everything).unwrap();
    for step in 0..20 {
        if step == 1 {
            server.receive(9, &late).unwrap();
        }
        client.update(&mut replica, STEP);
        client.send(|packet| server.receive(9, packet).unwrap());
        _ = server.send(&mut world, |_, packet| client.receive(packet).unwrap());
    }
    assert_eq!((client.id(), client.server_step()), (Some(9), Some(0)));
}

#[test]
fn another_value_of_a_replicated_constant_is_refused() {
    let resources = duel::Resources { rules: duel::Rules(2).into(), ..Default::default() };
    let (mut world, mut replica) = (duel::World::default(), duel::World::new(resources));
    let (mut server, mut client) = (Server::new(&mut world, limits()), Client::new(&mut replica, limits()));
    server.connect(1, Sight::Everything).unwrap();
    client.send(|packet| assert_eq!(server.receive(1, packet), Err(Error::OtherSchema(None))));
}

#[test]
fn a_server_that_reloads_a_constant_takes_only_clients_with_the_new_value() {
    let with_rules =
        |rules| duel::World::new(duel::Resources { rules: duel::Rules(rules).into(), ..Default::default() });
    let hello = |server: &mut Server<_>, rules| {
        let mut answer = None;
        server.connect(1, Sight::Everything).unwrap();
        Client::new(&mut with_rules(rules), limits()).send(|packet| answer = Some(server.receive(1, packet)));
        answer.unwrap()
    };
    let mut world = with_rules(1);
    let mut server = Server::new(&mut world, limits());
    assert_eq!(hello(&mut server, 1), Ok(()));

    world.resources.rules = duel::Rules(1).into();
    assert_eq!(server.send(&mut world, |_, _| ()), []);
    world.resources.rules = duel::Rules(2).into();
    assert_eq!(server.send(&mut world, |_, _| ()), [(1, Error::ChangedConstants)]);

    assert_eq!([1, 2].map(|rules| hello(&mut server, rules)), [Err(Error::OtherSchema(None)), Ok(())]);
    assert_eq!(server.send(&mut world, |_, _| ()), []);
}
