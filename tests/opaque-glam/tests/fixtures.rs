//! The files of both releases open whole, now that these types are plain data.

use std::path::{Path, PathBuf};

use ecsgen_runtime::{LoadReport, Recording, ReplayError};
use opaque_glam::ecs::World;
use opaque_glam::{play, start};

const RELEASES: [&str; 2] = ["392911d", "8fca185"];

fn fixture(release: &str, ending: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(release).with_extension(ending)
}

#[test]
fn saves_load_equal() {
    for path in RELEASES.into_iter().flat_map(|release| ["save", "json"].map(|ending| fixture(release, ending))) {
        let mut world = World::default();
        assert_eq!(world.load_from(&path).unwrap(), LoadReport::default(), "{path:?}");
        assert_eq!(world.checksums().first_difference(&start().checksums()), None, "{path:?}");
    }
}

#[test]
fn recordings_replay_to_the_end() {
    let mut played = start();
    play(&mut played);
    for (release, unchecked) in RELEASES.into_iter().zip(["Room", "Room.Walls"]) {
        let recording = Recording::load_from(fixture(release, "recording")).unwrap();
        let mut world = World::default();
        let mut playback = world.start_replay(&recording).unwrap();
        while playback.advance(&mut world).unwrap() {}
        assert_eq!(world.checksum(), played.checksum(), "{release}");
        // The recorded checksums of a `BVec4A` are those of a garbled value.
        assert_eq!(Vec::from_iter(playback.unchecked()), [unchecked], "{release}");
    }
}

#[test]
fn a_replay_still_notices_a_difference() {
    for release in RELEASES {
        let recording = Recording::load_from(fixture(release, "recording")).unwrap();
        let mut world = World::default();
        let mut playback = world.start_replay(&recording).unwrap();
        world.resources.cell.0.z += 1;
        let outcome = playback.advance(&mut world);
        assert!(matches!(&outcome, Err(ReplayError::Diverged { table, .. }) if table == "Cell"), "{outcome:?}");
    }
}
