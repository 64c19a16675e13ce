//! Sides, prediction, corrections, blending and the client's clock.

use std::collections::BTreeMap;

use ecsgen_net::Sight;

use crate::duel::*;
use crate::network::{CALM, STEP, Weather, limits};

/// Two clients that have settled in, and their avatars.
fn duel(weather: Weather, every: usize) -> (Network, [Entity; 2]) {
    let mut net = Network::new(limits(), weather, 3);
    net.every = every;
    net.world.set_seed(99);
    net.run(1000);
    for id in [1, 2] {
        net.world.send(Join(id));
        net.join(id, Sight::Everything);
    }
    net.run(150);
    let avatars = [1, 2].map(|id| net.players[&id].client.owned().next().unwrap());
    (net, avatars)
}

fn steer_at(net: &mut Network, client: u64, value: f32) {
    net.player(client).client.input(Steer { value, sender: 0 }).unwrap();
}

fn state(world: &World, avatar: Entity) -> (f32, [u32; 3]) {
    let [spread, shots] = [world.get::<Spread>(avatar).unwrap().0, world.get::<Shots>(avatar).unwrap().0];
    (world.get::<Position>(avatar).unwrap().x, [spread, shots, world.resources.rounds.0])
}

/// How far an entity moves on client 1's screen in each of some frames.
fn strides(net: &mut Network, entity: Entity, frames: usize) -> Vec<f32> {
    let shown = |net: &Network| net.players[&1].world.blended::<Position>(entity).unwrap().x;
    Vec::from_iter((0..frames).map(|_| {
        let before = shown(net);
        net.step();
        shown(net) - before
    }))
}

#[test]
fn a_client_has_each_step_of_its_own_entity_before_the_server_and_with_the_same_draws() {
    for (weather, every) in [(CALM, 1), (CALM, 4), (Weather { loss: 0.05, delay: 5..7, ..CALM }, 2)] {
        let (mut net, [own, _]) = duel(weather, every);
        let (mut predicted, mut compared) = (BTreeMap::new(), 0);
        for step in 0..200 {
            if step % 7 == 0 {
                steer_at(&mut net, 1, step as f32 / 3.0 - 20.0);
            }
            net.step();
            if let Some(prediction) = predicted.get(&net.world.time().step) {
                assert_eq!(*prediction, state(&net.world, own), "in step {step}");
                compared += 1;
            }
            let world = &net.players[&1].world;
            predicted.entry(world.time().step).or_insert(state(world, own));
        }
        assert!(compared > 170 && state(&net.world, own).1[1] > 20, "{compared}");
    }
}

#[test]
fn each_system_runs_on_its_side_and_hears_an_input_once() {
    let (mut net, [own, other]) = duel(CALM, 1);
    steer_at(&mut net, 1, 1.0);
    net.player(1).world.send(Join(5));
    net.run(30);
    let client = &net.players[&1].world;
    assert!(!client.resources.visits.is_empty() && client.resources.visits.iter().all(|&it| it == own));
    assert!(net.world.resources.visits.contains(&own) && net.world.resources.visits.contains(&other));
    assert_eq!((client.resources.echoes.0, client.count::<Spark>(), client.count::<Avatar>()), (1, 1, 2));
    assert_eq!(
        client.each::<Age>().next().unwrap().1.0,
        1,
        "a timer runs out once, however often its step is predicted"
    );
    assert_eq!((net.world.resources.echoes.0, net.world.count::<Spark>()), (0, 2));

    let mut alone = World::default();
    alone.send(Join(1));
    alone.tick();
    alone.send(Steer { value: 2.0, sender: 1 });
    alone.tick();
    assert_eq!((alone.resources.echoes.0, alone.each::<Position>().next().unwrap().1.x), (1, 2.0));
}

#[test]
fn a_wrong_prediction_is_put_right_at_once_and_shown_gradually() {
    let (mut net, [own, _]) = duel(CALM, 1);
    steer_at(&mut net, 1, 1.0);
    net.run(30);
    net.world.modify(own, |position: &mut Position| position.x += 20.0).unwrap();
    let strides = strides(&mut net, own, 100);
    assert!(strides.iter().all(|stride| (0.85..4.6).contains(stride)), "{strides:?}");
    assert!((strides.iter().sum::<f32>() - 120.0).abs() < 1.0);

    net.world.modify(own, |position: &mut Position| position.x += 20.0).unwrap();
    net.run(5);
    let client = &net.players[&1].world;
    let ahead = (client.time().step - net.world.time().step) as f32;
    assert_eq!(state(client, own).0, state(&net.world, own).0 + ahead);
}

#[test]
fn the_entity_of_another_moves_evenly_between_packets_even_if_some_are_lost() {
    for (weather, slack) in [(CALM, 0.15), (Weather { loss: 0.08, ..CALM }, 0.6)] {
        let (mut net, [_, other]) = duel(weather, 4);
        steer_at(&mut net, 2, 1.0);
        net.run(100);
        let strides = strides(&mut net, other, 200);
        assert!(strides.iter().all(|stride| (stride - 1.0).abs() < slack), "{strides:?}");

        steer_at(&mut net, 2, 0.0);
        net.run(80);
        assert_eq!(net.players[&1].world.blended::<Position>(other).unwrap().x, state(&net.world, other).0);
    }
}

/// The client has both packets before it shows either, so the entity's own value is back where frames still show it.
#[test]
fn the_feed_lists_an_entity_that_is_shown_going_away_and_back() {
    let (mut net, [_, other]) = duel(Weather { delay: 1..12, ..CALM }, 1);
    let (mut cursor, mut scene, mut trips) = (ecsgen_runtime::Cursor::new(), BTreeMap::new(), 0);
    let home = *net.world.get::<Position>(other).unwrap();
    for step in 0..400 {
        net.world.set(other, Position { x: home.x + if step % 20 < 2 { 8.0 } else { 0.0 }, ..home }).unwrap();
        net.step();
        let world = &mut net.player(1).world;
        scene.extend(world.changes(&mut cursor).blended::<Position>());
        assert_eq!(Some(scene[&other]), world.blended::<Position>(other), "step {step}");
        trips += usize::from(scene[&other] != home);
    }
    assert!(trips > 10, "{trips}");
}

#[test]
fn a_teleport_is_not_blended() {
    let (mut net, avatars) = duel(CALM, 3);
    for avatar in avatars {
        net.world.set(avatar, Position { x: 500.0, y: 0.0 }).unwrap();
        net.world.skip_blending(avatar).unwrap();
        let strides = strides(&mut net, avatar, 30);
        assert_eq!(Vec::from_iter(strides.into_iter().filter(|&stride| stride != 0.0)), [500.0]);
    }
}

#[test]
fn the_clients_clock_follows_the_servers() {
    let lead = |net: &Network| net.players[&1].world.time().step as i64 - net.world.time().step as i64;
    let (mut net, _) = duel(CALM, 2);
    for (frame, delay) in [(STEP.mul_f32(1.01), 3), (STEP.mul_f32(0.99), 3), (STEP, 12), (STEP, 1)] {
        (net.frame, net.weather.delay) = (frame, delay..delay + 1);
        net.run(400);
        assert!((0..=4).contains(&(lead(&net) - delay as i64)), "{} ahead with a delay of {delay}", lead(&net));
    }

    net.world.set_paused(true);
    net.run(50);
    assert_eq!(lead(&net), 0);
    net.world.set_paused(false);
    net.run(100);
    assert!((1..=5).contains(&lead(&net)));

    net.weather.loss = 1.0;
    net.run(400);
    let player = &net.players[&1];
    assert_eq!(player.world.time().step, player.client.server_step().unwrap() + 128);
}

#[test]
fn a_servers_recording_replays_with_its_clients_inputs() {
    let (mut net, [own, other]) = duel(crate::network::STORM, 2);
    net.world.start_recording().unwrap();
    for step in 0..100 {
        steer_at(&mut net, 1 + step % 2, step as f32);
        net.step();
    }
    let recording = net.world.finish_recording().unwrap();
    let mut replayed = World::default();
    replayed.replay(&recording).unwrap();
    assert_eq!(replayed.checksum(), net.world.checksum());
    assert!(state(&replayed, own).0 > 0.0 && state(&replayed, other).0 > 0.0);
}

#[test]
fn a_save_does_not_carry_its_side_into_another_world() {
    let (mut net, _) = duel(CALM, 1);
    let echoes = |world: &mut World| {
        world.send(Steer { value: 1.0, sender: 1 });
        world.tick();
        world.resources.echoes.0
    };
    let mut alone = World::default();
    alone.load(&net.world.save().unwrap()).unwrap();
    assert_eq!(echoes(&mut alone), 1);

    net.world.load(&alone.save().unwrap()).unwrap();
    net.world.set_enabled(System::Echo, false);
    net.world.set_enabled(System::Echo, true);
    net.world.start_recording().unwrap();
    assert_eq!(echoes(&mut net.world), 1);
    alone.replay(&net.world.finish_recording().unwrap()).unwrap();
    assert!(net.world.is_enabled(System::Echo));

    // The server keeps no event for the system that it does not run.
    let size = net.world.save().unwrap().len();
    (0..500).for_each(|_| _ = echoes(&mut net.world));
    assert!(net.world.save().unwrap().len() < size + 200);
}

#[test]
fn blending_goes_on_straight_after_a_teleport() {
    let (mut net, [_, other]) = duel(Weather { delay: 10..11, ..CALM }, 4);
    steer_at(&mut net, 2, 1.0);
    net.run(100);
    net.world.set(other, Position { x: 500.0, y: 0.0 }).unwrap();
    net.world.skip_blending(other).unwrap();
    let strides = strides(&mut net, other, 60);
    assert_eq!(strides.iter().filter(|&&stride| stride > 1.5).count(), 1, "{strides:?}");
}
