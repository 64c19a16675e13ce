//! The game that the targets read saves and prefabs into.

pub mod colony;

use std::collections::BTreeMap;

use ecs::*;
use serde::{Deserialize, Serialize};

pub mod ecs {
    ecsgen_runtime::include_schema!("world");
}

/// The colony's name for a type that goes through serde.
pub type Charm = Brain;

/// A user's own type, which can nest without end.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Brain {
    goals: BTreeMap<String, i64>,
    inner: Option<Box<Brain>>,
}

impl ecsgen_runtime::MapHandles for Brain {
    fn map_handles(&mut self, _: &mut ecsgen_runtime::HandleMap<'_>) {}
}

fn listen(cx: &mut listen::Context) {
    cx.heard.0 = cx.howl.len() + cx.removed.name.len() + cx.removed.knows.len() + cx.removed.wolf.len();
}

fn notice(_: notice::Row, cx: &mut notice::Context) {
    cx.howl.send(Howl(1));
}

fn trail(e: trail::Pair, _: &mut trail::Context) {
    e.source.position.x = e.target.position.x;
}

/// A small world with pairs, an orphan, free handles, and things that its readers have not read.
pub fn populated() -> World {
    let mut world = World::default();
    let dens = world.spawn_batch(["north", "south"].map(|name| Den { name: Name(name.into()) }));
    let wolves = world.spawn_batch([Wolf::default(); 4]);
    world.tick();
    world.insert(wolves[0], Attacks(vec![None, Some(Element::Bolt { power: 3, mark: 'é' })])).unwrap();
    world.insert(wolves[1], Brain { goals: [("eat".into(), -1)].into(), inner: Some(Box::default()) }).unwrap();
    world.insert(wolves[1], Owner(dens[0].entity())).unwrap();
    world.insert(wolves[2], Tame).unwrap();
    world.move_to(wolves[1], Task::Busy).unwrap();
    world.move_to(wolves[2], Mood::Wild).unwrap();
    for (position, neighbours) in wolves.windows(2).enumerate() {
        world.link(neighbours[0], Home, dens[position % 2]).unwrap();
        world.link(neighbours[0], Knows(7), neighbours[1]).unwrap();
        world.link(neighbours[1], Follows, neighbours[0]).unwrap();
        world.link(neighbours[0], Mate, neighbours[1]).unwrap();
    }
    world.despawn_batch([dens[1].entity(), wolves[3].entity()]).unwrap();
    world
}

/// Checks that a world keeps the schema's rules, and that it can be saved, run and emptied.
pub fn exercise(mut world: World) {
    for entity in world.entities() {
        assert!(world.contains(entity) && !world.dump(entity).to_string().is_empty());
        assert!(world.relation::<Follows>().ancestors(entity).take(world.len()).all(|other| other != entity));
        assert!(world.sources::<Mate>(entity).count() <= 1);
    }
    assert!(world.pairs::<Home>().all(|(_, den, _)| world.id::<Den>(den).is_some()));
    assert!(world.pairs::<Knows>().all(|(source, target, _)| source != target && world.contains(target)));

    let mut copy = World::default();
    copy.load(&world.save().unwrap()).unwrap();
    assert_eq!(copy.checksum(), world.checksum());

    let before = world.len();
    let newcomers = world.spawn_batch([Wolf::default(); 8]);
    assert!(world.len() == before + 8 && newcomers.iter().all(|&wolf| world.contains(wolf)));
    (0..3).for_each(|_| world.tick());
    world.clear();
    assert!(world.relation::<Knows>().is_empty() && world.count_with::<Name>() == 0);
}
