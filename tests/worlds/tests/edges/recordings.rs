//! Input events in recordings, and recordings across rollbacks.

use ecsgen_runtime::Recording;

use crate::main_loop::*;

/// Finishes the recording, and checks that it has this many steps and leads to the world as it is.
#[track_caller]
fn assert_replays(world: &mut World, steps: u64) {
    let recording = Recording::from_bytes(&world.finish_recording().unwrap().to_bytes()).unwrap();
    let mut replayed = World::default();
    replayed.replay(&recording).unwrap();
    assert_eq!((recording.steps(), &replayed.resources.score), (steps, &world.resources.score));
    assert_eq!(replayed.checksum(), world.checksum());
}

fn recording() -> World {
    let mut world = World::default();
    world.start_recording().unwrap();
    world
}

#[test]
fn presses_are_recorded_and_replayed() {
    let mut world = World::default();
    // The recording's save has this one.
    world.send(Press(9));
    world.start_recording().unwrap();
    for (key, tenths) in [(1, 2), (1, 28), (1, 10), (1, 10), (2, 0), (3, 40)] {
        world.resources.keyboard.push(key);
        frame(&mut world, tenths);
    }
    assert_eq!(world.resources.score.pressed.len(), 7);
    assert_replays(&mut world, 9);
}

#[test]
fn keys_that_are_pressed_while_a_replay_is_drawn_do_not_reach_it() {
    let mut world = recording();
    (1..=6).for_each(|key| press(&mut world, key));
    let (recording, mut viewer) = (world.finish_recording().unwrap(), World::default());
    let mut playback = viewer.start_replay(&recording).unwrap();
    let mut heard = Vec::new();
    loop {
        viewer.resources.keyboard.push(99);
        viewer.frame(std::time::Duration::ZERO);
        if !playback.advance(&mut viewer).unwrap() {
            break;
        }
        heard.extend(viewer.drain_outgoing::<Sound>().map(|sent| sent.event.0));
    }
    assert_eq!((heard, viewer.checksum()), (vec![1, 2, 3, 4, 5, 6], world.checksum()));
}

#[test]
fn a_recording_keeps_the_steps_that_stood_through_a_rollback_in_every_step() {
    let (mut world, mut snapshots) = (recording(), Vec::new());
    for step in 0..20_usize {
        let from = step.saturating_sub(3);
        snapshots.get(from).into_iter().for_each(|snapshot| world.restore(snapshot));
        snapshots.truncate(from);
        for again in from..=step {
            snapshots.push(world.snapshot());
            // The newest key is a guess, which the next round corrects.
            press(&mut world, if again == step { 0 } else { again as u8 });
        }
    }
    assert!(world.is_recording());
    assert_eq!(world.resources.score.pressed[17..], [(17, 17), (18, 18), (19, 0)]);
    assert_replays(&mut world, 20);
    assert!(!world.is_recording());
}

#[test]
fn a_press_that_waits_in_a_snapshot_is_recorded_once() {
    let mut world = recording();
    press(&mut world, 1);
    world.send(Press(2));
    let snapshot = world.snapshot().clone();
    press(&mut world, 3);
    world.restore(&snapshot);
    press(&mut world, 4);
    assert_eq!(world.resources.score.pressed, [(0, 1), (1, 2), (1, 4)]);
    assert_replays(&mut world, 2);
}

#[test]
fn undo_drops_steps_and_redo_brings_them_back() {
    for (redoes, steps) in [(false, 1), (true, 3)] {
        let mut world = recording();
        press(&mut world, 1);
        let early = world.snapshot();
        (2..=3).for_each(|key| press(&mut world, key));
        let late = world.snapshot();
        world.restore(&early);
        if redoes {
            // As a kill cam does, it shows a part of what happened.
            press(&mut world, 2);
            world.restore(&late);
        }
        assert_replays(&mut world, steps);
    }
}

#[test]
fn a_recording_begins_anew_at_a_snapshot_that_it_does_not_lead_to() {
    let mut world = World::default();
    let before = world.snapshot();
    world.start_recording().unwrap();
    (1..=3).for_each(|key| press(&mut world, key));
    world.restore(&before);
    press(&mut world, 4);
    assert_replays(&mut world, 1);

    let mut world = recording();
    let fork = world.snapshot();
    press(&mut world, 1);
    let abandoned = world.snapshot();
    world.restore(&fork);
    (2..=4).for_each(|key| press(&mut world, key));
    world.restore(&abandoned);
    press(&mut world, 5);
    assert_eq!(world.resources.score.pressed, [(0, 1), (1, 5)]);
    assert_replays(&mut world, 1);
}

#[test]
fn a_load_ends_a_recording_for_good() {
    let mut world = recording();
    let (snapshot, save) = (world.snapshot(), world.save().unwrap());
    press(&mut world, 1);
    world.load(&save).unwrap();
    world.restore(&snapshot);
    assert!(!world.is_recording());
    (2..=4).for_each(|key| press(&mut world, key));
    assert_eq!(world.finish_recording().unwrap().steps(), 1);
}
