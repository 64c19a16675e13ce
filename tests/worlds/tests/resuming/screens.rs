//! Enter and exit stages: chains of them, the events that they receive, and entering a screen again.

use std::time::Duration;

use ecsgen_runtime::Recording;

use crate::game::first::*;
use crate::game::{RESTART, START, later};

const THIRD_OF_A_STEP: Duration = Duration::from_millis(34);

fn playing() -> World {
    let mut world = on(Screen::Playing);
    (0..3).for_each(|_| _ = step(&mut world));
    world
}

fn saves(world: &World) -> [Vec<u8>; 2] {
    [world.save().unwrap(), world.save_json().unwrap().into()]
}

/// The world, and its copies by way of a snapshot and of each format.
fn with_copies(world: World) -> Vec<World> {
    let mut copies = [(); 3].map(|()| World::default());
    copies[0].restore(&world.snapshot().clone());
    copies[1..].iter_mut().zip(saves(&world)).for_each(|(copy, save)| _ = copy.load(&save).unwrap());
    copies.into_iter().chain([world]).collect()
}

fn reread(recording: Option<Recording>) -> Recording {
    Recording::from_bytes(&recording.unwrap().to_bytes()).unwrap()
}

#[test]
fn a_chain_of_screens_ends_before_any_other_stage_runs() {
    assert_eq!(step(&mut on(Screen::Loading)), "load build+5 play+5");
}

#[test]
fn screens_that_flip_each_other_for_ever_each_run_once_at_a_test() {
    let mut world = on(Screen::Ping);
    assert_eq!(step(&mut world), ["ping pong"; 4].join(" "), "at the start, and after each of three stages");
    world.resources.game.screen = Screen::Playing;
    assert_eq!(step(&mut world), "build play");
}

#[test]
fn a_system_waits_for_its_screen_within_a_stage_and_keeps_its_events() {
    let mut world = World::default();
    (0..2).for_each(|_| world.tick());
    world.resources.game.order = START;
    assert_eq!([step(&mut world), step(&mut world)], ["build+7", "play+7"]);
}

#[test]
fn a_deterministic_worlds_frames_wait_for_the_step_that_enters() {
    let mut world = on(Screen::Playing);
    assert_eq!([(); 4].map(|()| world.update(THIRD_OF_A_STEP)), [0, 0, 1, 0]);
    assert_eq!(world.resources.drawn.0, [true; 2]);
}

#[test]
fn another_world_enters_before_the_frame_even_while_paused_and_records_that() {
    let mut world = later::on(later::Screen::Loading);
    world.set_paused(true);
    world.start_recording().unwrap();
    world.update(THIRD_OF_A_STEP);
    assert_eq!(world.resources.drawn.0, [true]);
    world.tick();

    let recording = reread(world.finish_recording());
    let mut replayed = later::World::default();
    let mut playback = replayed.start_replay(&recording).unwrap();
    while playback.advance(&mut replayed).unwrap() {
        replayed.frame(THIRD_OF_A_STEP);
    }
    assert_eq!(later::trace(&mut replayed), "load greet build+5 play+5");
}

#[test]
fn a_manual_stage_tests_conditions_too() {
    let mut world = on(Screen::Loading);
    world.run_stage(Stage::Review);
    assert_eq!(trace(&mut world), "load build+5 review 1");
}

#[test]
fn tick_update_and_a_recorded_tick_give_every_reader_the_same_events() {
    let mut worlds = [(); 3].map(|()| on(Screen::Playing));
    worlds[0].tick();
    assert_eq!(worlds[1].update(3 * THIRD_OF_A_STEP), 1);
    worlds[2].start_recording().unwrap();
    worlds[2].tick();
    for mut world in worlds {
        world.run_stage(Stage::Review);
        assert_eq!(trace(&mut world), "build+5 play+5 review 1");
    }
}

#[test]
fn an_enter_stage_receives_what_was_sent_since_the_step_before_began() {
    let mut world = World::default();
    world.tick();
    world.send(Wave(1));
    world.tick();
    // It is of this step as far as the next one can tell.
    world.run_alone(System::Plan);
    for mut world in with_copies(world) {
        world.send(Wave(2));
        world.resources.game.screen = Screen::Playing;
        assert_eq!(step(&mut world), "build+5+2 play+5+2");
    }
}

#[test]
fn a_system_enters_the_present_screen_again() {
    let mut world = playing();
    world.resources.game.order = RESTART;
    assert_eq!([step(&mut world), step(&mut world)], ["play clear build", "play"]);
}

#[test]
fn the_main_loops_request_to_enter_again_survives_snapshots_saves_and_recordings() {
    let mut world = playing();
    world.start_recording().unwrap();
    world.reenter(Stage::LeavePlaying);
    let mut worlds = with_copies(world);
    worlds.iter_mut().for_each(|world| assert_eq!(step(world), "clear build play"));

    let mut replayed = World::default();
    replayed.replay(&reread(worlds[3].finish_recording())).unwrap();
    assert_eq!(trace(&mut replayed), "clear build play");
}

#[test]
fn entering_again_takes_in_the_screens_within_and_no_other() {
    let mut world = later::on(later::Screen::Playing);
    (0..3).for_each(|_| _ = later::step(&mut world));
    for (stage, expected) in [
        (later::Stage::EnterPlaying, "clear build play"),
        (later::Stage::LeaveMenu, "clear build greet play"),
        (later::Stage::EnterLoading, "play"),
    ] {
        world.reenter(stage);
        assert_eq!(later::step(&mut world), expected);
    }
}

#[test]
#[should_panic = "`reenter` takes an enter or exit stage, and `Update` is neither"]
fn no_other_stage_can_be_entered_again() {
    World::default().reenter(Stage::Update);
}

#[test]
fn a_load_after_a_refactor_runs_only_the_turns_that_were_waiting() {
    let mut leaving = playing();
    leaving.resources.game.screen = Screen::Menu;
    for (world, expected) in [(playing(), "play"), (leaving, "clear"), (on(Screen::Playing), "build+5 greet play+5")] {
        for save in saves(&world) {
            let mut loaded = later::World::default();
            loaded.load(&save).unwrap();
            assert_eq!(later::step(&mut loaded), expected);
        }
    }
}
