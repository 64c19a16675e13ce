//! Files of `resuming_first.toml` that commit 8fca185 wrote, when each system held its stage's latch.

use ecsgen_runtime::Recording;

use crate::game::{first, later};

/// After three steps on the screen `Playing`.
const PLAYING: &[u8] = include_bytes!("fixtures/playing.save");
/// The same, once the main loop has chosen `Menu`.
const LEAVING: &[u8] = include_bytes!("fixtures/leaving.json");
/// Three steps from `Loading`, with three trees that caught fire in reverse order.
const CHAIN: &[u8] = include_bytes!("fixtures/chain.recording");

#[test]
fn a_save_keeps_the_turn_that_was_waiting_and_invents_none() {
    for (save, expected) in [(PLAYING, "play"), (LEAVING, "clear")] {
        let mut world = first::World::default();
        world.load(save).unwrap();
        assert_eq!(first::step(&mut world), expected);
    }
    let mut world = later::World::default();
    world.load(PLAYING).unwrap();
    assert_eq!(later::step(&mut world), "play");
}

#[test]
fn a_recording_plays_by_the_rules_of_its_day_and_the_world_then_goes_on_by_the_present_ones() {
    let recording = Recording::from_bytes(CHAIN).unwrap();
    assert_eq!(recording.to_bytes(), CHAIN);
    let mut world = first::World::default();
    world.replay(&recording).unwrap();
    assert_eq!(first::trace(&mut world), "load play+5 build play play");
    world.resources.game.screen = first::Screen::Loading;
    assert_eq!(first::step(&mut world), "clear load build play");
}
