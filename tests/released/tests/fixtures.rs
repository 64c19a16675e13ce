//! The saves and recordings of commit 392911d open whole, and have the future that they had.

use std::fs;
use std::path::{Path, PathBuf};

use ecsgen_runtime::{LoadReport, Recording, Saves, World};
use released::{masks, shapes, town};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// The binary and the JSON save, each also after being saved again by this version.
fn open<S: Saves<Resources: Default>>(name: &str) -> Vec<World<S>> {
    let load = |save: &[u8]| {
        let mut world = World::<S>::default();
        assert_eq!(world.load(save).unwrap(), LoadReport::default());
        world
    };
    let [binary, json] = ["save", "json"].map(|ending| load(&fs::read(fixture(name).with_extension(ending)).unwrap()));
    vec![load(binary.save_json().unwrap().as_bytes()), load(&json.save().unwrap()), binary, json]
}

fn replay<S: Saves<Resources: Default>>(name: &str, steps: u64) -> World<S> {
    let recording = Recording::load_from(fixture(name)).unwrap();
    assert_eq!(recording.steps(), steps);
    let mut world = World::default();
    world.replay(&recording).unwrap();
    world
}

#[track_caller]
fn assert_story(world: &mut town::ecs::World, name: &str) {
    let (story, expected) = (town::story(world), fs::read_to_string(fixture(name)).unwrap());
    for (number, (line, expected)) in (1..).zip(story.lines().zip(expected.lines())) {
        assert_eq!(line, expected, "{name}:{number}");
    }
    assert_eq!(story, expected);
}

const SHAPES_PLAYED: u64 = 0x1bdc_8b6f_2848_8e81;
const TOWN_PLAYED: u64 = 0x9dce_abdf_5425_310d;

#[test]
fn every_shape_of_value_loads_equal() {
    use shapes::ecs::*;
    for mut world in open::<Schema>("shapes") {
        let bare: Vec<_> = world.ids::<Bare>().collect();
        let samples: Vec<_> = world.ids::<Sample>().collect();
        assert_eq!(format!("{bare:?} {samples:?}"), "[2v1, 1v1] [0v2, 3v1, 4v1, 5v1]");
        assert_eq!(world.each::<Counter>().map(|(_, counter)| counter.0).collect::<Vec<_>>(), [12, 11]);
        assert_eq!(world.count_with::<Marked>(), 2);
        let dead: Entity = serde_json::from_str("\"0v1\"").unwrap();
        for (&id, n) in samples.iter().zip([2, 0, 1]) {
            let expected = shapes::sample(n, bare[1], dead);
            assert_eq!(world.get::<Words>(id), Some(&expected.words));
            assert_eq!(world.get::<Unsigned>(id).as_deref().copied(), Some(expected.unsigned));
            assert_eq!(world.get::<Signed>(id).as_deref().copied(), Some(expected.signed));
            assert_eq!(world.get::<Floats>(id).as_deref().copied(), Some(expected.floats));
            assert_eq!(world.get::<Nested>(id), Some(&expected.nested));
            assert_eq!(world.get::<Geometry>(id).as_deref().copied(), Some(expected.geometry));
            assert_eq!(world.get::<Spot>(id).as_deref().copied(), Some(expected.spot));
            assert_eq!(world.get::<Handles>(id).as_deref().copied(), Some(expected.handles));
            assert_eq!(world.get::<Spells>(id), Some(&expected.spells));
            assert_eq!(world.get::<Diary>(id), Some(&expected.diary));
        }
        let floats = world.get::<Floats>(samples[3]).unwrap();
        assert!(floats.wide.is_nan() && floats.narrow.is_nan() && floats.odd[2].is_sign_negative());
        assert_eq!((world.resources.tally.0, world.seed()), (1 << 60, u64::MAX - 7));
        assert_eq!(world.resources.archive.0, shapes::notes(bare[0]));
        assert_eq!(world.resources.request, Request { spell: Spell::Blink, note: Some(shapes::Note::Blank) });
        assert_eq!(world.checksum(), 0xa47a_b051_fac4_3c35);
        shapes::play(&mut world);
        assert_eq!(world.checksum(), SHAPES_PLAYED);
    }
}

#[test]
fn a_glam_type_saved_through_serde_loads_equal() {
    for world in open::<masks::Schema>("masks") {
        assert_eq!(world.resources.mask.0, glam::BVec3::new(true, true, false));
    }
}

#[test]
fn a_game_in_progress_has_its_state_and_its_future() {
    use town::ecs::*;
    for mut world in open::<Schema>("town") {
        assert_eq!(world.checksum(), 0xe38b_6990_5f6e_77b8);
        assert_eq!(world.resources.loads.0, 10, "the load stage visits each person");
        assert!(world.each::<Wealth>().all(|(e, wealth)| wealth.0 == 2 * world.get::<Coins>(e).unwrap().0));
        assert_story(&mut world, "town.txt");
    }
    for mut world in open::<Schema>("town") {
        town::play(&mut world);
        assert_eq!(world.checksum(), TOWN_PLAYED);
    }
}

#[test]
fn a_game_that_has_yet_to_start_starts() {
    for mut world in open::<town::ecs::Schema>("unstarted") {
        assert_story(&mut world, "unstarted.txt");
        assert_eq!(world.resources.founded.0, 1 + 40 + 3, "the startup system hears the saved bell");
    }
}

#[test]
fn recordings_replay() {
    assert_eq!(replay::<shapes::ecs::Schema>("shapes.recording", 6).checksum(), SHAPES_PLAYED);
    assert_eq!(replay::<town::ecs::Schema>("town.recording", 10).checksum(), TOWN_PLAYED);
}
