//! The saves, recordings, prefabs and levels of commit 8fca185 open whole, and have the future that they had.

use std::fs;
use std::path::{Path, PathBuf};

use ecsgen_runtime::{LoadReport, Recording};
use released::quest::{self, ecs::World};

/// Before the first step, in the middle of two screens, and with a change of screen that no stage has heard of.
const MOMENTS: [&str; 4] = ["menu", "playing", "shopping", "turning"];

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("8fca185").join(name)
}

fn fixture(name: &str, ending: &str) -> PathBuf {
    folder("fixtures").join(name).with_extension(ending)
}

fn load(save: &[u8]) -> World {
    let mut world = World::default();
    assert_eq!(world.load(save).unwrap(), LoadReport::default());
    world
}

#[track_caller]
fn assert_story(world: &mut World, name: &str, origin: &str) {
    let story = quest::story(world);
    let expected = fs::read_to_string(fixture(name, "txt")).unwrap();
    // The checksums come last, since the other lines say more about a difference.
    for (number, (line, expected)) in (1..).zip(story.lines().zip(expected.lines())) {
        assert!(line.starts_with("checksum") || line == expected, "{name}.txt:{number}, {origin}:\n{line}\n{expected}");
    }
    assert_eq!(story, expected, "{name}, {origin}");
}

#[test]
fn a_save_has_its_state_and_its_future() {
    for name in MOMENTS {
        for ending in ["save", "json"] {
            let mut world = load(&fs::read(fixture(name, ending)).unwrap());
            let mut as_binary = load(&world.save().unwrap());
            let mut as_json = load(world.save_json().unwrap().as_bytes());
            assert_story(&mut world, name, ending);
            assert_story(&mut as_binary, name, &format!("{ending} saved again as binary"));
            assert_story(&mut as_json, name, &format!("{ending} saved again as JSON"));
        }
    }
}

#[test]
fn recordings_replay_with_everything_checked() {
    for name in MOMENTS {
        let recording = Recording::load_from(fixture(name, "recording")).unwrap();
        assert_eq!(recording.steps(), 16);
        let mut world = World::default();
        let mut playback = world.start_replay(&recording).unwrap();
        while playback.advance(&mut world).unwrap() {}
        assert_eq!(playback.unchecked().count(), 0);

        let mut played = load(&fs::read(fixture(name, "save")).unwrap());
        quest::play(&mut played);
        assert_eq!(quest::describe(&world), quest::describe(&played));
    }
}

#[test]
fn prefabs_and_levels_give_the_world_that_they_gave() {
    assert_story(&mut quest::authored(&folder("authored")), "authored", "from its files");
}
