//! Saves and recordings of one game, opened by its next version.

use ecsgen_runtime::{Entity, LoadError, LoadOptions, Recording, ReplayError};

use crate::allocations::counted;

pub mod before {
    ecsgen_runtime::include_schema!("versions_first");

    pub fn sail(e: sail::Row, cx: &mut sail::Context) {
        e.hull.planks += u16::from(cx.wind.0 + cx.keys.0 + cx.pad.0.0);
    }

    pub fn roll(cx: &mut roll::Context) {
        cx.loot.0 = cx.rng.below(1000);
    }

    pub fn mourn(cx: &mut mourn::Context) {
        cx.mourned.0 += cx.removed.gull.len() + cx.removed.rat.len() + cx.whistle.len();
        cx.flare.iter().for_each(|flare| cx.mourned.0 += usize::from(flare.0));
    }

    // Written by hand, as a game may have done to put it in a `VecDeque`.
    impl serde::Serialize for Port {
        fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
            out.serialize_str(if *self == Self::Home { "home" } else { "away" })
        }
    }

    impl<'de> serde::Deserialize<'de> for Port {
        fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            Ok(if String::deserialize(input)? == "home" { Self::Home } else { Self::Away })
        }
    }
}

pub mod after {
    ecsgen_runtime::include_schema!("versions_later");

    pub fn sail(e: sail::Row, cx: &mut sail::Context) {
        e.body.boards += u32::from(cx.gale.0) + u32::from(cx.keys.0) + u32::from(cx.dice.0);
    }

    pub fn roll(cx: &mut roll::Context) {
        cx.loot.0 = cx.rng.below(1000);
    }

    pub fn grieve(cx: &mut grieve::Context) {
        cx.mourned.0 += cx.removed.pest.len();
        cx.rocket.iter().for_each(|rocket| cx.mourned.0 += rocket.0 as usize);
    }
}

/// With a ship, a raft, and two deaths that nothing has read.
fn first_world() -> (before::World, [Entity; 2]) {
    use before::*;

    let mut world = World::default();
    let ship = world.spawn(Ship::default().in_state(Sails::Down).in_state(Watch::Night));
    let (raft, other) = (world.spawn(Raft::default()), world.spawn(Ship::default()));
    world.insert(ship, Cargo(4)).and(world.link(raft, Tows(1), ship)).and(world.link(other, Tows(2), ship)).unwrap();
    let (gull, rat) = (world.spawn(Gull::default()), world.spawn(Rat::default()));
    world.despawn(gull).and(world.despawn(rat)).unwrap();
    world.resources.signals.push_back(Signal::Red);
    (world, [ship.into(), raft.into()])
}

fn record(mut world: before::World, keys: u8) -> Recording {
    world.resources.keys.0 = keys;
    world.start_recording().unwrap();
    for wind in 1..=4 {
        world.resources.wind.0 = wind;
        world.tick();
    }
    Recording::from_bytes(&world.finish_recording().unwrap().to_bytes()).unwrap()
}

fn load_later(save: &[u8]) -> (after::World, ecsgen_runtime::LoadReport) {
    let mut world = after::World::default();
    let report = world.load_with(save, LoadOptions::new().allow_dropping()).unwrap();
    (world, report)
}

#[test]
fn merged_archetypes_keep_all_their_removals_and_a_new_field_takes_the_archetypes_default() {
    let (old, ships) = first_world();
    let (mut world, report) = load_later(&old.save().unwrap());
    assert_eq!(ships.map(|it| world.get::<after::Body>(it).unwrap().masts), [3, 1]);
    assert_eq!(report.defaulted, ["Bell", "Body.masts", "Chart.scale", "Score"]);
    world.tick();
    assert_eq!(world.resources.mourned.0, 2);
}

#[test]
fn unread_events_of_a_deleted_type_are_reported() {
    let mut old = first_world().0;
    assert_eq!(load_later(&old.save().unwrap()).1.dropped, ["Fog", "Paint"]);
    old.send(before::Hail);
    let outcome = after::World::default().load(&old.save().unwrap());
    assert!(matches!(outcome, Err(LoadError::WouldDrop(items)) if items == ["Fog", "Hail", "Paint"]));
}

#[test]
fn declared_types_in_containers_are_saved_and_follow_their_renames() {
    use after::{Order, Rank, Signal};

    let mut old = before::World::default();
    old.resources.orders.push_back(before::Order::Go { x: 1.0 });
    old.resources.signals.push_back(before::Signal::Flag { hue: 7 });
    old.resources.crew.insert(before::Rank::Cook, Box::new(before::Order::Go { x: f32::INFINITY }));
    old.resources.crew.insert(before::Rank::Mate, Box::new(before::Order::Stop));
    old.resources.route.push_back(before::Port::Away);
    for save in [old.save().unwrap(), old.save_json().unwrap().into_bytes()] {
        let resources = load_later(&save).0.resources;
        assert_eq!(resources.orders.0, [Order::Walk { east: 1.0, pace: 2 }]);
        assert_eq!(resources.signals.0, [Signal::Banner { tint: 7 }]);
        assert_eq!(*resources.crew[&Rank::Chef], Order::Walk { east: f32::INFINITY, pace: 2 });
        assert_eq!(resources.route.0, ["away"], "what the game wrote by hand is still used");
        for _ in 0..8 {
            let mut same = before::World::default();
            same.load(&save).unwrap();
            assert_eq!(same.checksum(), old.checksum(), "a hash map's order does not count");
        }
    }
}

#[test]
fn migrating_a_long_list_takes_memory_in_proportion() {
    let mut old = before::World::default();
    old.resources.chart.depths = (0..1 << 18).map(|depth| depth as u8).collect();
    let save = old.save().unwrap();
    let ((world, _), allocated) = counted(|| load_later(&save));
    assert_eq!(world.resources.chart.depths, old.resources.chart.depths);
    assert!(allocated < 8 * save.len(), "{allocated} bytes for a save of {}", save.len());
}

#[test]
fn a_transient_input_is_recorded_and_one_that_cannot_be_is_named() {
    let (old, [ship, _]) = first_world();
    let mut world = before::World::default();
    world.replay(&record(old, 5)).unwrap();
    assert_eq!(world.get::<before::Hull>(ship).unwrap().planks, 10 + 4 * 5);

    let mut old = first_world().0;
    old.resources.pad.0.0 = 1;
    assert_eq!(
        world.replay(&record(old, 0)).unwrap_err().to_string(),
        "the replay differs from the recording after step 1, in `Raft`; \
         the input `Pad` lacks serde's traits, so it is not recorded"
    );
}

#[test]
fn a_recording_of_either_version_plays_under_the_next_schema() {
    let version_1 = Recording::load_from(crate::fixture("voyage_1.recording")).unwrap();
    before::World::default().replay(&version_1).unwrap();
    let cases = [
        (record(first_world().0, 0), &["Fog", "Raft.Paint"][..], "Raft"),
        (version_1, &["Fog", "Gull", "Raft", "Rat"][..], "Ship[Up]"),
    ];
    for (recording, unchecked, first_table) in cases {
        let mut world = after::World::default();
        let mut playback = world.start_replay(&recording).unwrap();
        while playback.advance(&mut world).unwrap() {}
        assert_eq!(world.get::<after::Body>(first_world().1[0]).unwrap().boards, 10);
        assert_eq!(Vec::from_iter(playback.unchecked()), unchecked);

        let mut playback = world.start_replay(&recording).unwrap();
        playback.advance(&mut world).unwrap();
        world.resources.dice.0 = true;
        let error = playback.advance(&mut world).unwrap_err();
        assert!(matches!(&error, ReplayError::Diverged { step: 2, table, .. } if table == first_table), "{error}");
        assert!(error.to_string().contains("the system `mourn` is now `grieve`"), "{error}");
    }
}

#[test]
fn recording_does_not_pay_for_entities_that_are_gone() {
    let mut world = first_world().0;
    let rats = world.spawn_batch((0..200_000).map(|_| before::Rat::default()));
    rats.into_iter().for_each(|rat| world.despawn(rat).unwrap());
    world.start_recording().unwrap();
    let mut fastest = |work: fn(&mut before::World)| {
        let times = (0..5).map(|_| {
            let start = std::time::Instant::now();
            work(&mut world);
            start.elapsed()
        });
        times.min().unwrap()
    };
    let (step, checksum) = (fastest(before::World::tick), fastest(|world| _ = std::hint::black_box(world.checksum())));
    assert!(step * 10 < checksum, "a step took {step:?}, and a walk over every slot {checksum:?}");
}

#[test]
fn recorded_events_migrate_and_one_that_is_no_longer_an_input_is_named() {
    let mut old = before::World::default();
    old.start_recording().unwrap();
    old.send(before::Flare(7));
    old.tick();
    old.send(before::Whistle);
    old.tick();
    let mut world = after::World::default();
    let error = world.replay(&old.finish_recording().unwrap()).unwrap_err().to_string();
    assert!(error.contains("after step 2, in `Mourned`; `Whistle` is no longer an input event"), "{error}");
    assert_eq!(world.resources.mourned.0, 7);
}
