//! Saves, recordings, and the sync test of the `ggrs` crate, which rolls back on every frame and compares checksums.

use feeding_frenzy::ecs::{Snapshot, World};
use ggrs::{Config, GgrsError, GgrsRequest, SessionBuilder};
use test_support::Program;

const PROGRAM: Program = Program(env!("CARGO_BIN_EXE_feeding-frenzy"));

struct Game;

impl Config for Game {
    type Input = u8;
    type State = Snapshot;
    type Address = ();
}

fn sync_test(mut step: impl FnMut(&mut World)) -> Result<(), GgrsError> {
    let mut session =
        SessionBuilder::<Game>::new().with_num_players(1).with_check_distance(5).start_synctest_session()?;
    let mut world = feeding_frenzy::new_world(1, 100);
    for frame in 0..120 {
        session.add_local_input(0, frame % 4)?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(world.snapshot()), Some(world.checksum().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => world.restore(&cell.load().expect("a saved frame")),
                GgrsRequest::AdvanceFrame { inputs } => {
                    world.resources.controls.desired_fish = 100 + 10 * u32::from(inputs[0].0);
                    step(&mut world);
                }
            }
        }
    }
    Ok(())
}

#[test]
fn rollback_passes_the_sync_test() {
    assert_eq!(sync_test(World::tick), Ok(()));
}

#[test]
fn state_from_outside_the_world_fails_it() {
    let mut calls = 0;
    let outcome = sync_test(|world| {
        calls += 1;
        world.resources.controls.desired_fish += calls;
        world.tick();
    });
    assert!(matches!(outcome, Err(GgrsError::MismatchedChecksum { .. })));
}

#[test]
fn a_save_or_a_replay_ends_where_an_unbroken_run_does() {
    let folder = tempfile::tempdir().unwrap();
    let [binary, json, recording] =
        ["a.sav", "a.json", "a.rec"].map(|name| folder.path().join(name).display().to_string());
    let unbroken = PROGRAM.checksum(&["--seed", "3", "--ticks", "300"]);
    for save in [&binary, &json] {
        PROGRAM.output(&["--seed", "3", "--ticks", "200", "--save", save]);
        assert_eq!(PROGRAM.checksum(&["--load", save, "--ticks", "100", "--record", &recording]), unbroken);
    }
    assert_eq!(PROGRAM.checksum(&["--replay", &recording]), unbroken);

    PROGRAM.assert_fails(&["--load", &recording, "--ticks", "1"], 1, "a recording, not a save");
    PROGRAM.assert_fails(&["--replay", "absent.rec"], 1, "absent.rec");
    PROGRAM.assert_fails(&["--load", &binary, "--seed", "1"], 2, "--seed");
}
