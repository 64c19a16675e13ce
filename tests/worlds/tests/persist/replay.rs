//! Recording and replaying.

use std::time::Duration;

use ecsgen_runtime::{Recording, ReplayError};

use crate::kept_state::*;

/// Frames of none to two steps, with changing inputs and a manual stage.
pub fn record(frames: u8) -> (World, Recording) {
    let mut world = new_colony(8, 5);
    world.start_recording().unwrap();
    for frame in 0..frames {
        world.resources.controls = Controls { births: frame % 3, wind: f32::from(frame / 4) };
        world.update(Duration::from_millis(u64::from(frame % 4) * 11));
        if frame % 5 == 4 {
            world.run_stage(Stage::Storm);
        }
    }
    let recording = world.finish_recording().unwrap();
    (world, recording)
}

#[test]
fn a_replay_ends_where_the_recording_did() {
    let (recorded, recording) = record(40);
    assert_eq!(recording.steps(), recorded.time().step - 5);
    let mut world = World::default();
    world.replay(&Recording::from_bytes(&recording.to_bytes()).unwrap()).unwrap();
    assert_eq!(world.checksum(), recorded.checksum());
}

#[test]
fn a_replay_names_the_first_step_and_table_that_differ() {
    let mut world = new_colony(8, 5);
    world.start_recording().unwrap();
    future(&mut world, 3);
    // No recording can see an edit from outside.
    let nest = world.ids::<Nest>().next().unwrap();
    world.insert(nest, Position { x: 1.0, y: 1.0 }).unwrap();
    future(&mut world, 3);
    let recording = world.finish_recording().unwrap();
    let error = world.replay(&recording).unwrap_err();
    assert!(matches!(&error, ReplayError::Diverged { step: 9, table, .. } if table == "Nest"), "{error}");
    assert_eq!(world.time().step, 9);
}

#[test]
fn a_recording_goes_on_after_a_restore() {
    let mut world = new_colony(8, 0);
    let snapshot = world.snapshot();
    world.start_recording().unwrap();
    future(&mut world, 2);
    world.restore(&snapshot);
    future(&mut world, 4);
    let recording = world.finish_recording().unwrap();
    assert_eq!(recording.steps(), 4);
    world.replay(&recording).unwrap();
    assert!(world.finish_recording().is_none());
}

#[test]
fn the_recording_of_each_version_still_plays() {
    for name in ["version_1.recording", "version_2.recording"] {
        let recording = Recording::load_from(crate::fixture(name)).unwrap();
        let mut world = World::default();
        let mut playback = world.start_replay(&recording).unwrap();
        while playback.advance(&mut world).unwrap() {}
        assert_eq!(playback.unchecked().count(), 0, "{name}");
        assert_eq!(world.checksum(), record(40).0.checksum(), "{name}");
        assert_eq!(recording.to_bytes(), std::fs::read(crate::fixture(name)).unwrap(), "{name}");
    }
}
