//! Defaults are the schema's, whether they are derived, written out or shared.

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("defaults");
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub x: u8,
}

impl Default for Spot {
    fn default() -> Self {
        Self { x: 99 }
    }
}

#[test]
fn a_field_without_a_default_has_that_of_its_type() {
    let (plain, inner) = (Plain::default(), Inner { level: 7 });
    assert_eq!(plain.own, Own { mood: Mood::Calm, inner, turn: glam::Quat::IDENTITY, pair: (0, [inner; 2]) });
    assert_eq!((*plain.wide, &**plain.name), ([0; 33], "Ann"));
    assert_eq!(plain.place.x, 0, "a described struct has the defaults of its fields");
}

#[test]
fn long_defaults_reach_spawns_and_conversions() {
    let (path, map) = (Path((1..=20).rev().collect()), Map { size: 3, tiles: (1..=20).collect() });
    assert_eq!(Map::default(), Map { size: 0, ..map.clone() });
    assert_eq!(Scout::default(), Scout { path: path.clone(), map: map.clone() });

    let mut world = World::default();
    let plain = world.spawn(Plain::default());
    let scout = world.convert::<Scout>(plain).unwrap();
    assert_eq!((world.get::<Path>(scout).unwrap(), world.get::<Map>(scout).unwrap()), (&path, &map));
}
