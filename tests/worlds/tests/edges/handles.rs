//! Handles, text and keys within standard types and types of the game's.

mod ecs {
    ecsgen_runtime::include_schema!("handles");
}

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use ecs::*;
use ecsgen_runtime::{HandleMap, LevelFile, MapHandles};
use serde::{Deserialize, Serialize};

pub type Roster = BTreeMap<String, Vec<Entity>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    entries: Vec<Entry>,
    by_name: BTreeMap<String, Entity>,
    #[serde(skip_serializing)]
    secret: Option<(Entity, u8)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Entry {
    Met { whom: Entity, said: String },
}

impl MapHandles for Log {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        self.entries.iter_mut().for_each(|Entry::Met { whom, .. }| map.apply(whom));
        self.by_name.map_handles(map);
        self.secret.map_handles(map);
    }
}

pub trait Mind: MapHandles {
    fn target(&self) -> Entity;
}

impl Mind for Entity {
    fn target(&self) -> Entity {
        *self
    }
}

/// No handle can be in it, so it needs no trait.
#[derive(Clone)]
pub struct Colour(pub [f32; 4]);

#[derive(Clone)]
pub struct Cloth(pub String);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drops {
    by_level: BTreeMap<Level, Prize>,
    by_luck: BTreeMap<bool, u8>,
    by_code: BTreeMap<String, u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Level(i32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Prize {
    count: u8,
}

/// A ship with a handle to `other` in every component that can be cloned.
fn pointing_at(world: &mut World, other: Entity) -> Entity {
    let log = Log { secret: Some((other, 0)), ..Log::default() };
    let ship = Holder::of(Archetype::Ship)
        .with(Queue([Reverse((1, other))].into()))
        .with(Crew(vec![Some(other)]))
        .with(Seen(Rc::new(other.into())))
        .with(Tried(Ok(other)))
        .with(Roster::from([("mate".into(), vec![other])]))
        .with(Chart(Arc::new(log.clone())))
        .with(Colour([0.5; 4]))
        .with(Flag { cloth: Cloth("red".into()), of: other })
        .with(log);
    world.add(ship, Reason::Spawned).unwrap()
}

fn handles_of(world: &World, ship: Entity) -> [Entity; 8] {
    assert_eq!((world.get::<Colour>(ship).unwrap().0, &*world.get::<Flag>(ship).unwrap().cloth.0), ([0.5; 4], "red"));
    [
        world.get::<Queue>(ship).unwrap().0.peek().unwrap().0.1,
        world.get::<Crew>(ship).unwrap().0[0].unwrap(),
        world.get::<Seen>(ship).unwrap().0.get(),
        world.get::<Tried>(ship).unwrap().0.clone().unwrap(),
        world.get::<Roster>(ship).unwrap()["mate"][0],
        world.get::<Chart>(ship).unwrap().secret.unwrap().0,
        world.get::<Flag>(ship).unwrap().of,
        world.get::<Log>(ship).unwrap().secret.unwrap().0,
    ]
}

#[test]
fn a_clone_finds_the_handles_in_every_standard_type() {
    let mut world = World::default();
    let tender = world.spawn(Ship::default()).entity();
    let ship = pointing_at(&mut world, tender);
    world.link(ship, Signals(Box::new(Some(tender))), tender).unwrap();
    let copies = world.clone_batch([tender, ship]).unwrap();
    assert_eq!((handles_of(&world, copies[1]), handles_of(&world, ship)), ([copies[0]; 8], [tender; 8]));
    assert_eq!(*world.relation::<Signals>().get(copies[1], copies[0]).unwrap().0, Some(copies[0]));

    let alone = world.clone_batch([ship]).unwrap()[0];
    assert_eq!(handles_of(&world, alone), [tender; 8]);
    let charts = [ship, alone].map(|it| &world.get::<Chart>(it).unwrap().0);
    assert!(Arc::ptr_eq(charts[0], charts[1]), "what has not changed stays shared");
}

#[test]
fn a_transferred_entity_names_no_stranger_and_still_names_itself() {
    let mut sea = World::default();
    let mut port = World::default();
    let tender = sea.spawn(Ship::default()).entity();
    let strangers = [(); 3].map(|()| port.spawn(Ship::default()).entity());
    let ship = pointing_at(&mut sea, tender);
    assert!(strangers.contains(&tender) && strangers.contains(&ship));
    sea.insert(ship, Pilot(Box::new(ship))).unwrap();
    let ship = sea.transfer(ship, &mut port).unwrap();
    assert_eq!(handles_of(&port, ship).map(|handle| port.contains(handle)), [false; 8]);
    assert_eq!(port.get::<Pilot>(ship).unwrap().target(), ship);
}

#[test]
fn text_in_a_level_stays_text_beside_handles_of_the_same_spelling() {
    let text = "[[entities]]\nname = 'captain'\narchetype = 'Ship'\nLines = ['@captain', 'hello']\n[entities.Diary]\n\
                entries = [{ kind = 'Met', whom = '@captain', said = '@captain' }]\n\
                by_name = { '@captain' = '@captain' }\nsecret = ['@captain', 1]";
    let mut world = World::default();
    world.spawn(Ship::default());
    let captain = world.add_level(&LevelFile::parse("chat.toml", text).unwrap()).unwrap()["captain"];
    assert_eq!(world.get::<Lines>(captain).unwrap().0, ["@captain", "hello"]);
    let expected = Log {
        entries: vec![Entry::Met { whom: captain, said: "@captain".into() }],
        by_name: [("@captain".into(), captain)].into(),
        secret: Some((captain, 1)),
    };
    assert_eq!(world.get::<Log>(captain), Some(&expected));
}

#[test]
fn a_key_is_a_number_where_the_map_has_numbers() {
    let drops = r#"{"by_level": {"-7": {"count": 2}}, "by_luck": {"true": 1}, "by_code": {"7": 3}}"#;
    let json = format!(r#"{{"Drops": {drops}, "Chest": {{"7": "Coin"}}}}"#);
    let toml = "Chest.7 = 'Coin'\n[Drops]\nby_level.-7.count = 2\nby_luck.true = 1\nby_code.7 = 3";
    for (file, text) in [("chest.json", &*json), ("chest.toml", toml)] {
        let holder = Holder::parse(file, text).unwrap();
        assert_eq!(holder.get::<Drops>(), Some(&serde_json::from_str(drops).unwrap()));
        assert_eq!(holder.get::<Chest>().unwrap().0, [(7, Loot::Coin)].into());
    }
    for (text, expected) in [
        ("Chest.700 = 'Gem'", "expected a number that fits `i8`, found 700"),
        ("Chest = { 7 = 'Gem', 07 = 'Coin' }", "found the text \"07\""),
        ("Drops.by_level.x.count = 1", "\"x\", expected i32"),
        ("Drops.by_level.1 = { count = 1, cout = 2 }", "no field `cout`; did you mean `count`?"),
    ] {
        let error = Holder::parse("chest.toml", text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_prefab_that_no_entity_uses_is_checked_too() {
    let read = |prefab: &str| {
        let text = format!("[[entities]]\nname = 'ship'\narchetype = 'Ship'\n[prefabs.spare]\n{prefab}");
        LevelFile::<Schema>::parse("sea.toml", text).map(drop).map_err(|error| error.to_string())
    };
    for (prefab, expected) in [
        ("Line = []", "sea.toml:5: `prefabs.spare.Line`: there is no component"),
        ("archetype = 'Shop'", "sea.toml:5: `prefabs.spare.archetype`: there is no archetype"),
        ("Mooring.depth = -1", "sea.toml:5: `prefabs.spare.Mooring.depth`: expected a number"),
        ("Mooring.post = 'shop'", "sea.toml:5: `prefabs.spare.Mooring.post`: there is no entity called `shop`"),
        ("archetype = 'Ship'\nMooring.depth = 2", "sea.toml:6: `prefabs.spare.Mooring.post`: it is missing"),
    ] {
        let error = read(prefab).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
    assert_eq!(read("Mooring.post = 'ship'"), Ok(()));
    assert_eq!(read("Mooring.depth = 2"), Ok(()), "a `Buoy` has a default for the rest");
}
