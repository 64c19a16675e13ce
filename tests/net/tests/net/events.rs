//! Events to clients, and inputs to the server.

use ecsgen_net::{Error, Limits, Sight};

use crate::colony::*;
use crate::network::{CALM, STORM, limits};

fn heard(world: &mut World) -> Vec<(u64, u32)> {
    world.drain_outgoing::<Heard>().map(|it| (it.event.sender, it.event.number)).collect()
}

#[test]
fn events_and_inputs_arrive_once_and_in_order() {
    for seed in 0..3 {
        let mut net = Network::new(Limits { packet_bytes: 300, ..limits() }, STORM, seed);
        net.join(1, Sight::Chosen);
        net.join(2, Sight::Chosen);
        net.run(60);
        let news = Vec::from_iter((0..200).map(|number| News { number, text: "x".repeat(number as usize % 7 * 90) }));
        for news in &news {
            net.world.send(news.clone());
            net.player(1).client.input(Command { value: news.number, sender: 2 }).unwrap();
            net.step();
            // The game can drain them too.
            assert_eq!(net.world.drain_outgoing::<News>().count(), 1);
        }
        net.run(200);
        assert_eq!(heard(&mut net.world), Vec::from_iter((0..200).map(|number| (1, number))));
        for player in net.players.values_mut() {
            assert_eq!(Vec::from_iter(player.world.drain_outgoing::<News>().map(|it| it.event)), news);
        }
    }
}

#[test]
fn an_event_goes_to_those_who_see_what_it_names_and_not_before_that_has_arrived() {
    let mut net = Network::new(limits(), STORM, 0);
    net.join(1, Sight::Chosen);
    net.join(2, Sight::Chosen);
    net.join(3, Sight::Everything);
    net.run(60);
    let (mut paid, mut died) = ([0; 3], [0; 3]);
    for step in 0..200 {
        if step < 20 {
            let payee = net.world.spawn(worker(1)).entity();
            net.world.send(Paid { payee, sum: 5 });
        } else if step == 100 {
            for entity in Vec::from_iter(net.world.entities()) {
                net.world.despawn(entity).unwrap();
                net.world.send(Died(entity));
            }
        }
        net.step();
        for (position, player) in net.players.values_mut().enumerate() {
            for sent in player.world.drain_outgoing::<Paid>() {
                assert!(player.world.contains(sent.event.payee));
                paid[position] += 1;
            }
            died[position] += player.world.drain_outgoing::<Died>().count();
        }
    }
    assert_eq!((paid, died), ([20, 0, 0], [20, 0, 20]));
}

#[test]
fn an_input_can_name_only_what_its_client_sees() {
    let mut net = Network::new(limits(), CALM, 0);
    let [seen, hidden, converted] = [0; 3].map(|owner| net.world.spawn(worker(owner)));
    net.world.convert::<Rock>(converted).unwrap();
    net.join(1, Sight::Chosen);
    net.server.set_sight(1, [seen, converted]);
    net.run(30);
    for victim in [hidden, seen, converted] {
        net.player(1).client.input(Attack { victim, force: 1.0, charm: None, sender: 0 }).unwrap();
    }
    let charm = Some(crate::Charm { bearer: Some(hidden.entity()), ..Default::default() });
    net.player(1).client.input(Attack { victim: seen, force: 1.0, charm, sender: 0 }).unwrap();
    net.run(30);
    assert_eq!((heard(&mut net.world), net.server.refused_inputs(1)), (vec![(1, seen.index())], 3));
}

#[test]
fn an_input_that_cannot_be_sent_is_refused_at_once() {
    let mut net = Network::new(limits(), CALM, 0);
    let victim = net.world.spawn(worker(0));
    net.join(1, Sight::Everything);
    let client = &mut net.player(1).client;
    assert!(matches!(client.input(Click), Err(Error::BadInput(_))));
    assert!(matches!(
        client.input(Attack { victim, force: f32::NAN, charm: None, sender: 0 }),
        Err(Error::BadInput(_))
    ));
    assert!(matches!(client.input(Letter { value: "x".repeat(1200), sender: 0 }), Err(Error::TooLarge { .. })));
    client.input(Letter { value: "x".repeat(1080), sender: 0 }).unwrap();
    (1..1024).for_each(|value| client.input(Command { value, sender: 0 }).unwrap());
    assert_eq!(client.input(Command::default()), Err(Error::TooFrequent));

    let counts = Vec::from_iter((0..150).map(|_| {
        net.step();
        heard(&mut net.world).len()
    }));
    assert_eq!((counts.iter().sum::<usize>(), counts.iter().max()), (1023, Some(&limits().inputs_per_step)));
}

#[test]
fn an_event_that_is_sent_during_the_handshake_arrives() {
    let mut net = Network::new(limits(), STORM, 0);
    net.join(1, Sight::Chosen);
    let payee = net.world.spawn(worker(1)).entity();
    net.world.send(Paid { payee, sum: 5 });
    net.run(100);
    assert_eq!(net.player(1).world.drain_outgoing::<Paid>().count(), 1);
}

#[test]
fn an_event_that_names_the_dead_goes_only_to_those_who_saw_them() {
    for wait in [0, 1, 200] {
        let mut net = Network::new(limits(), CALM, 0);
        let [seen, spy] = [0; 2].map(|owner| net.world.spawn(worker(owner)).entity());
        let vault = net.world.spawn(Vault { player: Player(2), purse: Purse(0) }).entity();
        net.join(1, Sight::Everything);
        net.server.hide(1, spy);
        net.join(2, Sight::Chosen);
        net.server.show(2, seen);
        net.run(100);
        let [brief, brief_spy] = [0; 2].map(|owner| net.world.spawn(worker(owner)).entity());
        net.server.hide(1, brief_spy);
        let all = [seen, spy, vault, brief, brief_spy];
        net.world.despawn_batch(all).unwrap();
        net.world.spawn_batch([Rock::default(); 5]);
        net.run(wait);
        all.into_iter().for_each(|entity| net.world.send(Died(entity)));
        net.world.send(Paid { payee: vault, sum: 1 });
        net.run(30);
        let told = [1, 2].map(|id| {
            let world = &mut net.player(id).world;
            let dead = Vec::from_iter(world.drain_outgoing::<Died>().map(|it| it.event.0));
            (dead, world.drain_outgoing::<Paid>().count())
        });
        assert_eq!(told, [(vec![seen, brief], 0), (vec![seen, vault], 1)], "after {wait} steps");
    }
}
