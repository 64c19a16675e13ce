//! `every` on a stage.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("slow_stages");
}

pub fn ping(cx: &mut ping::Context) {
    cx.ping.send(Ping(cx.time.step));
}

pub fn begin(cx: &mut begin::Context) {
    cx.trace.push("begin".into());
}

pub fn think(cx: &mut think::Context) {
    let pings = Vec::from_iter(cx.ping.iter().map(|ping| ping.0));
    cx.trace.push(format!("think {} {pings:?}", cx.time.interval));
}

pub fn ponder(world: &mut World) {
    let interval = world.time().interval;
    world.resources.trace.push(format!("ponder {interval}"));
}

pub fn map(cx: &mut map::Context) {
    cx.trace.push(format!("map {}", cx.time.interval));
}

pub fn sow(cx: &mut sow::Context) {
    assert!(!cx.crash.0);
    cx.trace.push("sow".into());
}

pub fn reap(cx: &mut reap::Context) {
    cx.trace.push("reap".into());
}

fn trace(world: &mut World, times: usize, call: impl Fn(&mut World)) -> Vec<String> {
    (0..times).for_each(|_| call(world));
    std::mem::take(&mut world.resources.trace.0)
}

fn seasons(world: &mut World, times: usize) -> Vec<String> {
    Vec::from_iter((0..times).map(|_| trace(world, 1, |world| world.run_stage(Stage::Season)).join(" ")))
}

#[test]
fn a_fixed_stage_gets_the_time_and_the_events_of_the_steps_that_it_skips() {
    let mut world = World::default();
    assert_eq!(trace(&mut world, 1, World::tick), ["begin", "think 0.125 [0]", "ponder 0.125"]);
    assert_eq!(trace(&mut world, 8, World::tick), ["think 0.5 [1, 2, 3, 4]", "think 0.5 [5, 6, 7, 8]", "ponder 1"]);
}

#[test]
fn a_screens_stage_keeps_its_pace_and_comes_after_the_enter_stage() {
    let mut world = World::default();
    world.resources.playing.0 = false;
    assert!(trace(&mut world, 3, World::tick).is_empty());
    world.resources.playing.0 = true;
    assert_eq!(trace(&mut world, 2, World::tick), ["begin", "think 0.625 [3, 4]"]);
}

#[test]
fn a_frame_stage_counts_frames_and_adds_up_their_time() {
    let mut world = World::default();
    world.resources.playing.0 = false;
    assert_eq!(trace(&mut world, 5, |world| world.frame(Duration::from_secs(1))), ["map 1", "map 2", "map 2"]);
}

#[test]
fn a_restore_or_a_load_between_two_turns_changes_nothing() {
    let mut world = World::default();
    trace(&mut world, 3, World::tick);
    seasons(&mut world, 2);
    let [mut restored, mut loaded] = [(); 2].map(|()| World::default());
    restored.restore(&world.snapshot());
    loaded.load(&world.save().unwrap()).unwrap();
    for world in [&mut world, &mut restored, &mut loaded] {
        assert_eq!(trace(world, 2, World::tick), ["think 0.5 [1, 2, 3, 4]"]);
        assert_eq!(seasons(world, 3), ["", "sow reap", ""]);
    }
}

#[test]
fn the_systems_of_a_stage_stay_together_after_a_panic_or_if_one_is_new() {
    let mut world = World::default();
    world.resources.crash.0 = true;
    assert!(catch_unwind(AssertUnwindSafe(|| world.run_stage(Stage::Season))).is_err());
    world.resources.crash.0 = false;
    world.resources.trace.clear();
    assert_eq!(seasons(&mut world, 4), ["", "", "sow reap", ""]);

    world.load(world.save_json().unwrap().replace("\"sow\":", "\"gone\":").as_bytes()).unwrap();
    assert_eq!(seasons(&mut world, 3), ["", "sow reap", ""]);
}
