//! Whatever the network does, a client has only whole versions of entities, and after quiet it has the server's view.
//!
//! `NET_SEEDS` sets how many games are played.

use std::collections::{BTreeMap, BTreeSet};

use ecsgen_net::{Limits, Sight};
use ecsgen_runtime::Rng;

use crate::colony::*;
use crate::network::{STORM, limits};

/// Client 1 sees everything that is not hidden from it, 2 what is near the origin, and 3 what it has been shown.
#[derive(Default)]
struct Sights {
    hidden: BTreeSet<Entity>,
    shown: BTreeSet<Entity>,
}

impl Sights {
    fn near(world: &World) -> Vec<Entity> {
        world.query::<Nearby>().within(Position::default(), 3.0).map(|row| row.entity()).collect()
    }

    fn sees(&self, world: &World, client: u64, entity: Entity) -> bool {
        match client {
            1 => !self.hidden.contains(&entity),
            2 => Self::near(world).contains(&entity),
            _ => self.shown.contains(&entity),
        }
    }

    fn change(&mut self, net: &mut Network, rng: &mut Rng) {
        let Some(&entity) = rng.pick(&Vec::from_iter(net.world.entities())) else { return };
        let (client, set) = if rng.chance(0.3) { (1, &mut self.hidden) } else { (3, &mut self.shown) };
        let is_in = set.insert(entity) || !set.remove(&entity);
        if is_in == (client == 3) { net.server.show(client, entity) } else { net.server.hide(client, entity) }
    }
}

fn play(seed: u64) {
    let (packet_bytes, packets_per_send) = [(1200, 8), (256, 1), (256, 4)][seed as usize % 3];
    let mut net = Network::new(Limits { packet_bytes, packets_per_send, ..limits() }, STORM, seed);
    let (mut rng, mut fate, mut sights) = (Rng::new(seed), Fate::default(), Sights::default());
    let (mut versions, mut cursor) = (BTreeMap::<_, BTreeSet<_>>::new(), ecsgen_runtime::Cursor::new());
    net.every = 1 + seed as usize / 3 % 2;
    net.join(1, Sight::Everything);
    net.join(2, Sight::Chosen);
    for round in 0..3 {
        for step in 0..80 {
            match (round, step) {
                (0, 50) | (2, 40) => {
                    net.join(3, Sight::Chosen);
                    sights.shown.clear();
                }
                (1, 70) => net.join(2, Sight::Chosen),
                _ => {}
            }
            (0..6).for_each(|_| fate.act(&mut net.world, &mut rng));
            for gone in net.world.changes(&mut cursor).gone() {
                // The server looks less often, and may not learn that a handle has died and come back.
                net.server.show(1, *gone);
                net.server.hide(3, *gone);
                _ = (sights.hidden.remove(gone), sights.shown.remove(gone));
            }
            if net.players.len() == 3 {
                sights.change(&mut net, &mut rng);
            }
            net.server.set_sight(2, Sights::near(&net.world));
            net.step();
            for entity in net.world.entities() {
                let all = [0, 1, 2, 3].map(|case| values(&net.world, entity, [case % 2 == 1, false, case > 1]));
                versions.entry(entity).or_default().extend(all);
            }
            for player in net.players.values() {
                for entity in player.world.entities() {
                    let version = values(&player.world, entity, [true; 3]);
                    let is_working = player.world.state::<Mode>(entity) == Some(Mode::Working);
                    assert!(!is_working || player.world.targets::<Does>(entity).count() == 1, "seed {seed}: {entity}");
                    assert!(versions[&entity].contains(&version), "seed {seed}: {entity} was never {version}");
                }
            }
        }
        let views = |net: &Network| {
            let view = |id| expected(&net.world, id, |entity| sights.sees(&net.world, id, entity));
            Vec::from_iter(net.players.iter().map(|(&id, player)| (id, view(id), found(&player.world))))
        };
        for _ in 0..30 {
            net.run(30);
            if views(&net).iter().all(|(_, expected, found)| expected == found) {
                break;
            }
        }
        for (id, expected, found) in views(&net) {
            for entity in expected.keys().chain(found.keys()) {
                assert_eq!(
                    found.get(entity),
                    expected.get(entity),
                    "seed {seed}, round {round}, client {id}, {entity}"
                );
            }
        }
        net.run(60);
        for player in net.players.values() {
            assert_eq!(player.world.resources.weather, net.world.resources.weather, "seed {seed}");
        }
    }
}

#[test]
fn after_quiet_each_client_has_the_servers_view_for_it() {
    (0..std::env::var("NET_SEEDS").map_or(6, |count| count.parse().unwrap())).for_each(play);
}

#[test]
fn what_a_client_does_to_the_servers_entities_is_undone_and_its_own_are_left_alone() {
    let mut net = Network::new(limits(), STORM, 0);
    let [a, b] = [1, 2].map(|owner| net.world.spawn(worker(owner)));
    net.world.link(a, Follows(1), b).unwrap();
    net.join(1, Sight::Everything);
    net.run(60);

    let world = &mut net.player(1).world;
    world.set(a, Health(5)).unwrap();
    world.insert(a, Lit).unwrap();
    world.despawn(b).unwrap();
    let own = world.spawn(Rock::default());
    assert!(own.index() >= limits().entities);
    net.world.spawn(Rock::default());
    net.run(60);
    net.player(1).world.despawn(own).unwrap();
    assert_eq!(found(&net.players[&1].world), expected(&net.world, 1, |_| true));
}

#[test]
fn a_client_has_a_state_only_while_it_has_the_pair_that_the_state_needs() {
    let mut net = Network::new(limits(), STORM, 0);
    let (worker, jobs) = (net.world.spawn(worker(0)), net.world.spawn_batch([Rock::default(); 2]));
    net.world.link_and_move(worker, Does, jobs[0], mode::Working {}).unwrap();
    net.join(1, Sight::Chosen);
    net.server.show(1, worker);
    let settled = |net: &mut Network| {
        net.run(60);
        let world = &net.players[&1].world;
        (world.state::<Mode>(worker).unwrap(), world.targets::<Does>(worker).count())
    };
    assert_eq!(settled(&mut net), (Mode::Idle, 0));
    jobs.iter().for_each(|&job| net.server.show(1, job));
    assert_eq!(settled(&mut net), (Mode::Working, 1));

    // Another job in the place of the first is no change of state.
    let mut cursor = ecsgen_runtime::Cursor::new();
    net.player(1).world.changes(&mut cursor);
    net.world.retarget::<Does>(worker, jobs[1]).unwrap();
    assert_eq!(settled(&mut net), (Mode::Working, 1));
    assert_eq!(net.player(1).world.changes(&mut cursor).moved().count(), 0);

    net.server.hide(1, jobs[1]);
    assert_eq!(settled(&mut net), (Mode::Idle, 0));
}
