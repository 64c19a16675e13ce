//! A panic at each call of the game's code in turn leaves a whole world, with no work waiting to happen later.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use ecs::*;
use ecsgen_runtime::Threading;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

mod ecs {
    ecsgen_runtime::include_schema!("panics");
}

struct Ledger {
    born: u32,
    alive: BTreeSet<u32>,
    /// How many more calls succeed before one panics.
    fuse: Option<u32>,
}

/// Only one test may use it.
static LEDGER: Mutex<Ledger> = Mutex::new(Ledger { born: 0, alive: BTreeSet::new(), fuse: None });

fn burn_fuse() {
    let mut ledger = LEDGER.lock().unwrap();
    let fuse = ledger.fuse;
    ledger.fuse = fuse.and_then(|left| left.checked_sub(1));
    drop(ledger);
    if fuse == Some(0) {
        resume_unwind(Box::new("the fuse ran out"));
    }
}

pub struct Fragile(Box<u32>);

impl Fragile {
    fn is_alive(&self) -> bool {
        LEDGER.lock().unwrap().alive.contains(&self.0)
    }
}

impl Default for Fragile {
    fn default() -> Self {
        burn_fuse();
        let mut ledger = LEDGER.lock().unwrap();
        ledger.born += 1;
        let serial = ledger.born;
        ledger.alive.insert(serial);
        Self(Box::new(serial))
    }
}

impl Clone for Fragile {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Drop for Fragile {
    fn drop(&mut self) {
        assert!(LEDGER.lock().unwrap().alive.remove(&self.0), "a value was dropped twice");
        burn_fuse();
    }
}

/// All are equal, as an index needs a clone to be.
impl Ord for Fragile {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Fragile {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for Fragile {}

impl PartialEq for Fragile {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Serialize for Fragile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        burn_fuse();
        serializer.serialize_u8(0)
    }
}

impl<'de> Deserialize<'de> for Fragile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u8::deserialize(deserializer).map(|_| Self::default())
    }
}

fn node(number: u32) -> Node {
    Node { number: Number(number), ..Node::default() }
}

pub fn age(mut e: age::Row, cx: &mut age::Context) {
    match e.number.0 % 3 {
        0 => e.move_to(Side::Right),
        1 => cx.commands.insert(e.entity(), Charm::default()),
        _ => e.despawn(),
    }
    *e.heart = Heart::default();
    cx.echo.send(Echo::default());
}

pub fn listen(cx: &mut listen::Context) {
    assert!(cx.echo.iter().all(|echo| echo.0.is_alive()));
    assert!(cx.removed.charm.iter().all(|removed| removed.value.0.is_alive()));
    cx.commands.spawn(node(9));
    burn_fuse();
}

pub fn greet(e: greet::Row, cx: &mut greet::Context) {
    cx.commands.insert(e.entity(), Charm::default());
    burn_fuse();
}

pub fn follow(e: follow::Row, cx: &mut follow::Context) {
    cx.commands.remove::<Charm>(e.entity());
    burn_fuse();
}

pub fn mourn(e: mourn::Row, cx: &mut mourn::Context) {
    assert!(e.heart.0.is_alive());
    cx.commands.spawn(Husk { number: *e.number, ..Husk::default() });
    burn_fuse();
}

struct Scene {
    world: World,
    /// Each is a child of the one before.
    ids: Vec<Id<Node>>,
    snapshot: Snapshot,
    save: Vec<u8>,
}

impl Scene {
    fn new() -> Self {
        let mut world = World::default();
        world.set_threading(Threading::Always);
        let ids = world.spawn_batch((0..4).map(node));
        ids.windows(2).for_each(|pair| world.link(pair[1], Child::default(), pair[0]).unwrap());
        let (snapshot, save) = (world.snapshot(), world.save().unwrap());
        world.spawn(node(4));
        assert_indexes_are_right(&world);
        Self { world, ids, snapshot, save }
    }
}

/// Each entity, with its archetype, components and state.
fn census(world: &World) -> Vec<String> {
    world.entities().map(|entity| world.dump(entity).to_string()).collect()
}

/// It also builds them, so that they hold values of the game's.
#[track_caller]
fn assert_indexes_are_right(world: &World) {
    assert_eq!(world.query::<ByHeart>().sorted().count(), world.count::<Node>());
    assert_eq!(world.query::<BySprite>().sorted().count(), world.count::<Node>());
    assert_eq!(world.query::<ByNumber>().sorted().count(), world.each::<Number>().count());
}

#[track_caller]
fn assert_whole_and_at_rest(world: &mut World) {
    assert_indexes_are_right(world);
    assert_eq!(world.each::<Heart>().filter(|(_, it)| it.0.is_alive()).count(), world.count::<Node>());
    assert_eq!(world.each::<Sprite>().filter(|(_, it)| it.0.is_alive()).count(), world.count::<Node>());
    assert_eq!(world.each::<Charm>().filter(|(_, it)| it.0.is_alive()).count(), world.count_with::<Charm>());
    let is_whole =
        |(child, parent, it): (_, _, &Child)| world.contains(child) && world.contains(parent) && it.0.is_alive();
    assert_eq!(world.pairs::<Child>().filter(|&pair| is_whole(pair)).count(), world.relation::<Child>().len());

    let before = census(world);
    let marker = world.spawn(Marker::default());
    assert_eq!(world.entities().filter(|entity| entity.index() == marker.index()).count(), 1);
    world.despawn(marker).unwrap();
    System::ALL.iter().for_each(|&system| world.set_enabled(system, false));
    world.tick();
    assert_eq!(census(world), before, "work was left waiting");

    let mut loaded = World::default();
    loaded.load(&world.save().unwrap()).unwrap();
    assert_eq!(loaded.checksum(), world.checksum());
    for world in [&mut loaded, world] {
        System::ALL.iter().for_each(|&system| world.set_enabled(system, true));
        world.tick();
    }
    assert_eq!(census(&loaded), census(world));
}

#[track_caller]
fn survives_each_panic(operation: fn(&mut Scene)) {
    for fuse in 0.. {
        let mut scene = Scene::new();
        LEDGER.lock().unwrap().fuse = Some(fuse);
        let result = catch_unwind(AssertUnwindSafe(|| operation(&mut scene)));
        LEDGER.lock().unwrap().fuse = None;
        assert_whole_and_at_rest(&mut scene.world);
        drop(scene);
        assert!(LEDGER.lock().unwrap().alive.is_empty(), "a value was leaked at call {fuse}");
        match result {
            Ok(()) => return assert!(fuse > 0, "the operation calls the game's code"),
            Err(panic) => assert_eq!(panic.downcast_ref(), Some(&"the fuse ran out")),
        }
    }
}

#[test]
fn a_panic_at_any_call_of_the_games_code_leaves_a_whole_world_at_rest() {
    survives_each_panic(|scene| scene.world.tick());
    survives_each_panic(|scene| _ = scene.world.spawn(node(5).linked(Child::default(), scene.ids[0])));
    survives_each_panic(|scene| _ = scene.world.spawn(node(5).with(Charm::default()).with(Charm::default())));
    survives_each_panic(|scene| _ = scene.world.spawn_batch((5..8).map(node)));
    survives_each_panic(|scene| _ = scene.world.spawn_batch((5..8).map(|_| Husk::default())));
    survives_each_panic(|scene| scene.world.despawn(scene.ids[0]).unwrap());
    survives_each_panic(|scene| scene.world.despawn_batch([scene.ids[2], scene.ids[0]]).unwrap());
    survives_each_panic(|scene| scene.world.clear());
    survives_each_panic(|scene| scene.world.move_batch(scene.ids.clone(), Side::Right).unwrap());
    survives_each_panic(|scene| scene.world.retarget_batch::<Child>(scene.ids[2..].to_vec(), scene.ids[0]).unwrap());
    survives_each_panic(|scene| drop(scene.world.take(scene.ids[1])));
    survives_each_panic(|scene| _ = scene.world.clone_entity(scene.ids[1]));
    survives_each_panic(|scene| _ = scene.world.convert_with(scene.ids[1], Husk::default()));
    survives_each_panic(|scene| {
        let husk = scene.world.convert::<Husk>(scene.ids[1]).unwrap();
        scene.world.convert::<Node>(husk).unwrap();
    });
    survives_each_panic(|scene| scene.world.snapshot_into(&mut scene.snapshot));
    survives_each_panic(|scene| scene.world.restore(&scene.snapshot));
    survives_each_panic(|scene| _ = scene.world.checksum());
    survives_each_panic(|scene| _ = scene.world.save());
    survives_each_panic(|scene| _ = scene.world.load(&scene.save));
    survives_each_panic(|scene| {
        scene.world.start_recording().unwrap();
        scene.world.tick();
        _ = scene.world.finish_recording();
    });
}
