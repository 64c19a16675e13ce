//! Frames, steps, and when a system is due. Each system leaves its initial in a trace.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("time");
}

pub fn set_up(cx: &mut set_up::Context) {
    cx.trace.calls.push('^');
}

pub fn poll(world: &mut World) {
    world.resources.trace.calls.push('p');
    assert!(!std::mem::take(&mut world.resources.game.crash_wanted));
    if world.resources.game.pause_wanted {
        world.set_paused(true);
    }
}

pub fn step(cx: &mut step::Context) {
    cx.trace.calls.push('s');
    cx.trace.deltas.push(cx.time.delta);
}

pub fn think(cx: &mut think::Context) {
    cx.trace.calls.push('t');
}

pub fn shop(cx: &mut shop::Context) {
    cx.trace.calls.push('$');
}

#[inline(always)]
pub fn advance(e: advance::Row, _: &mut advance::Context) {
    e.position.x += 8.0;
    e.position.lane += 1;
}

pub fn draw(e: draw::Row, cx: &mut draw::Context) {
    cx.trace.calls.push('d');
    cx.trace.drawn.push(e.blended_position().x);
    cx.trace.alphas.push(cx.time.alpha);
}

pub fn cheat(cx: &mut cheat::Context) {
    cx.trace.calls.push('c');
}

fn runner() -> (World, Id<Runner>) {
    let mut world = World::default();
    let id = world.spawn(Runner::default());
    (world, id)
}

fn frame(world: &mut World, milliseconds: u64) -> String {
    world.update(Duration::from_millis(milliseconds));
    std::mem::take(&mut world.resources.trace.calls)
}

#[test]
fn a_frame_system_knows_how_far_the_next_step_has_come() {
    let (mut world, _) = runner();
    for length in [25, 50, 75] {
        frame(&mut world, length);
    }
    assert_eq!(world.resources.trace.alphas, [0.25, 0.75, 0.5]);
}

#[test]
fn a_frame_runs_the_steps_that_are_due_between_its_stages() {
    let (mut world, _) = runner();
    assert_eq!([50, 50, 250, 49, 1].map(|length| frame(&mut world, length)), ["^pd", "pstd", "pssd", "pd", "pstd"]);
    assert_eq!((world.time().step, world.time().elapsed), (4, 0.4));
    assert_eq!(world.resources.trace.deltas, [0.1; 4]);
}

#[test]
fn the_backlog_past_the_catch_up_limit_is_dropped() {
    let (mut world, _) = runner();
    world.set_catch_up_limit(3);
    assert_eq!([Duration::MAX, Duration::ZERO].map(|length| world.update(length)), [3, 0]);
}

#[test]
fn a_paused_world_draws_and_takes_single_steps() {
    let (mut world, _) = runner();
    world.set_paused(true);
    assert_eq!(frame(&mut world, 500), "^pd");
    world.tick();
    world.set_paused(false);
    assert_eq!(frame(&mut world, 0), "stpd");
}

#[test]
fn a_frame_system_can_pause_a_world_that_is_stepped_by_hand() {
    let (mut world, _) = runner();
    world.resources.game.pause_wanted = true;
    world.frame(Duration::ZERO);
    assert!(world.is_paused());
}

#[test]
fn a_frame_that_panics_leaves_the_clock_as_it_was() {
    let (mut world, _) = runner();
    world.resources.game.crash_wanted = true;
    assert!(catch_unwind(AssertUnwindSafe(|| world.frame(Duration::from_secs(7)))).is_err());
    assert!(!world.is_paused());
    world.tick();
    assert_eq!(world.resources.trace.deltas, [0.1]);
}

#[test]
fn a_manual_stage_runs_only_when_asked_and_after_startup() {
    let (mut world, _) = runner();
    world.run_stage(Stage::Cheat);
    assert_eq!(frame(&mut world, 100), "^cpstd");
}

#[test]
fn conditions_and_switches_decide_what_runs() {
    let (mut world, id) = runner();
    world.resources.game = Game { frozen: true, screen: Screen::Shop, ..Game::default() };
    world.set_enabled(System::Step, false);
    assert_eq!(frame(&mut world, 200), "^pt$$d");
    assert_eq!(world.get::<Position>(id).unwrap().x, 0.0);
    world.resources.game = Game::default();
    world.set_enabled(System::Step, true);
    assert_eq!(frame(&mut world, 200), "psstd");
}

#[test]
fn floats_blend_over_the_last_two_steps_and_follow_a_move() {
    let (mut world, id) = runner();
    frame(&mut world, 225);
    world.spawn(Runner { position: Position { x: 100.0, lane: 0 } });
    world.move_to(id, Side::Right).unwrap();
    frame(&mut world, 25);
    assert_eq!(world.resources.trace.drawn, [10.0, 100.0, 12.0]);
    assert_eq!(world.blended::<Position>(id), Some(Position { x: 12.0, lane: 2 }));
}
