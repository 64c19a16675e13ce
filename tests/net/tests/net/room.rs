//! How many bytes a change takes, and what goes first when there is no room for all.

use ecsgen_net::{Error, Limits, Sight};

use crate::colony::*;
use crate::network::{CALM, STORM, Weather, limits};

fn walk(world: &mut World, by: f32) {
    world.each_mut::<Position>().for_each(|(_, mut position)| position.x += by);
}

#[test]
fn a_small_move_takes_a_few_bits_wherever_it_is_and_standing_still_takes_none() {
    let mut net = Network::new(limits(), CALM, 0);
    net.world.spawn_batch(vec![Rock { position: Position { x: 1e6, y: 1e6 } }; 100]);
    net.join(1, Sight::Everything);
    net.run(40);
    let idle = net.players[&1].heard.last().unwrap().len();
    for _ in 0..20 {
        walk(&mut net.world, 0.25);
        net.step();
    }
    let moving = net.players[&1].heard.last().unwrap().len();
    assert!(idle <= 16 && moving <= idle + 100 * 4, "{idle} and {moving} bytes");
}

#[test]
fn priorities_decide_and_nothing_starves() {
    let mut net = Network::new(Limits { packet_bytes: 256, packets_per_send: 1, ..limits() }, CALM, 0);
    let rocks = net.world.spawn_batch(vec![Rock::default(); 450]);
    let own = net.world.spawn(worker(1));
    net.server.set_priority(|_, _, entity| [8.0, 1.0, 0.125][entity.index() as usize % 3]);
    net.join(1, Sight::Everything);
    net.run(100);
    let (mut cursor, mut updates) = (ecsgen_runtime::Cursor::new(), vec![-1; 451]);
    for _ in 0..200 {
        walk(&mut net.world, 1.0);
        net.step();
        let changes = net.player(1).world.changes(&mut cursor);
        changes.changed::<Position>().for_each(|(entity, _)| updates[entity.index() as usize] += 1);
    }
    let of_class = |class| rocks.iter().skip(class).step_by(3).map(|rock| updates[rock.index() as usize]);
    let [high, usual, low] = [0, 1, 2].map(|class| of_class(class).min().unwrap());
    assert!(high > 4 * usual && usual > low && updates[own.index() as usize] > 190, "{high}, {usual}, {low}");
    for _ in 0..150 {
        walk(&mut net.world, 1.0);
        net.step();
    }
    assert!(net.players[&1].world.each::<Position>().all(|(_, position)| position.x > 0.0));
}

#[test]
fn a_value_much_larger_than_a_packet_arrives_whole() {
    let mut net = Network::new(limits(), STORM, 0);
    let entity = net.world.spawn(Worker { name: Name("ab".repeat(60_000)), ..worker(0) });
    net.join(1, Sight::Everything);
    net.run(400);
    assert!(net.players[&1].world.get::<Name>(entity) == net.world.get::<Name>(entity));
}

#[test]
fn a_silent_client_is_dropped_once_its_backlog_passes_the_limit() {
    let mut net = Network::new(Limits { backlog_bytes: 10_000, ..limits() }, CALM, 0);
    net.join(1, Sight::Everything);
    net.run(30);
    net.weather = Weather { loss: 1.0, ..CALM };
    net.run(1500);
    let dropped = (0..200).find_map(|sends| {
        net.world.send(News { number: 0, text: "x".repeat(93) });
        net.server.send(&mut net.world, |_, _| {}).pop().map(|dropped| (sends, dropped))
    });
    assert!(matches!(dropped, Some((95..=105, (1, Error::Backlog)))), "{dropped:?}");
    assert_eq!(net.server.clients().count(), 0);
}

#[test]
fn a_world_with_too_many_entities_says_so() {
    let mut net = Network::new(Limits { entities: 10, ..limits() }, CALM, 0);
    net.world.spawn_batch(vec![Rock::default(); 10]);
    net.join(1, Sight::Everything);
    net.run(30);
    assert_eq!(net.players[&1].world.len(), 10);
    net.world.spawn(Rock::default());
    assert_eq!(net.server.send(&mut net.world, |_, _| {}), [(1, Error::TooManyEntities)]);
}
