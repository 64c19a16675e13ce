//! Serves a random game over a link that loses and reorders, and compares the client with the server after quiet.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ecsgen_net::{Client, Limits, Server, Sight};
use ecsgen_runtime::{Entity, Replicates, Saves, World};

use crate::dice::Dice;
use crate::twins::{Calls, populate};

const STEP: Duration = Duration::from_nanos(16_666_667);

/// The lines of each entity's dump that are of replicated items.
fn view<S: Replicates>(world: &World<S>) -> BTreeMap<Entity, BTreeSet<String>> {
    let is_sent = |line: &&str| {
        let name = line.trim().split(['(', ' ', ':']).next();
        S::REPLICATED.iter().any(|how| Some(how.name) == name)
    };
    let lines = |entity| world.dump(entity).to_string().lines().skip(1).filter(is_sent).map(str::to_owned).collect();
    let all = world.entities().map(|entity| (entity, lines(entity)));
    all.filter(|(_, lines): &(_, BTreeSet<_>)| !lines.is_empty()).collect()
}

/// Prints each entity that differs, and tells whether none does.
pub fn converges<S: Saves<Resources: Default> + Replicates>(game: &str, calls: &Calls<S>) -> bool {
    let (mut world, mut replica) = (World::<S>::default(), World::<S>::default());
    let limits = Limits { entities: 4096, ..Limits::default() };
    let (mut server, mut client) = (Server::new(&mut world, limits), Client::with_session(&mut replica, limits, 1));
    let (mut dice, mut luck, mut packets, mut agree) = (Dice::new(1), Dice::new(2), Vec::new(), true);
    server.connect(1, Sight::Everything).unwrap();
    for step in 0..300 {
        let is_quiet = step % 100 >= 30;
        world.set_paused(is_quiet);
        if !is_quiet && step % 3 == 0 {
            populate(&mut world, &mut dice, 30, calls);
            (calls.input)(&mut world, &mut dice);
        }
        if !is_quiet {
            server.tick(&mut world);
        }
        let mut post = |is_for_server, bytes: &[u8]| {
            packets.extend((!luck.one_in(5)).then(|| (step + luck.below(3), is_for_server, bytes.to_vec())));
        };
        assert_eq!(server.send(&mut world, |_, bytes| post(false, bytes)), []);
        client.update(&mut replica, STEP);
        client.send(|bytes| post(true, bytes));
        for (_, is_for_server, bytes) in packets.extract_if(.., |packet| packet.0 <= step) {
            if is_for_server { server.receive(1, &bytes) } else { client.receive(&bytes) }.unwrap();
        }
        if step % 100 == 99 {
            let (expected, found) = (view(&world), view(&replica));
            for entity in BTreeSet::from_iter(expected.keys().chain(found.keys())) {
                let [expected, found] = [&expected, &found].map(|view| view.get(entity).cloned().unwrap_or_default());
                if expected != found {
                    let (lacking, extra) = (expected.difference(&found), found.difference(&expected));
                    let (lacking, extra) = (Vec::from_iter(lacking), Vec::from_iter(extra));
                    println!("{game}, step {step}: the client's {entity} lacks {lacking:?} and has {extra:?}");
                    agree = false;
                }
            }
        }
    }
    agree
}
