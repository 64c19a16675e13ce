//! Outgoing events across restores, and the bounds on what waits in a world that takes no steps.

use crate::game::first::*;
use crate::game::{Mute, Voice};

fn goals(world: &mut World) -> Vec<u32> {
    world.drain_outgoing::<Goal>().map(|sent| sent.event.0).collect()
}

fn kick(world: &mut World, kicks: &[u32]) -> Vec<u32> {
    kicks.iter().for_each(|&kick| world.send(Kick(kick)));
    world.tick();
    goals(world)
}

#[test]
fn a_corrected_step_delivers_exactly_what_no_earlier_run_of_it_did() {
    let mut world = World::default();
    let snapshot = world.snapshot();
    let runs: [(&[u32], &[u32]); 6] =
        [(&[], &[]), (&[1], &[1]), (&[2, 1], &[2]), (&[], &[]), (&[1, 1, 2], &[1]), (&[2, 1, 1], &[])];
    for (kicks, expected) in runs {
        world.restore(&snapshot);
        assert_eq!(kick(&mut world, kicks), expected, "{kicks:?}");
    }
    assert_eq!(kick(&mut world, &[1]), [1], "that of another step is another event");
}

#[test]
fn a_repeat_that_is_undone_before_it_is_drained_is_still_a_repeat() {
    let mut world = World::default();
    let snapshot = world.snapshot();
    assert_eq!(kick(&mut world, &[1]), [1]);
    world.restore(&snapshot);
    world.send(Kick(1));
    world.tick();
    world.restore(&snapshot);
    assert_eq!(kick(&mut world, &[1, 2]), [2]);
}

#[test]
fn events_with_no_checksum_are_compared_by_their_text_or_else_counted() {
    let mut world = World::default();
    world.tick();
    let snapshot = world.snapshot();
    let runs: [(&[f32], &[f32]); 2] = [(&[1.0], &[1.0]), (&[2.0, 1.0], &[2.0])];
    for (voices, expected) in runs {
        world.restore(&snapshot);
        for &voice in voices {
            world.send(Cry { voice: Voice(voice) });
            world.send(Mute);
        }
        world.tick();
        assert_eq!(Vec::from_iter(world.drain_outgoing::<Cry>().map(|sent| sent.event.voice.0)), expected);
        assert_eq!(world.drain_outgoing::<Hush>().count(), 1);
    }
}

#[test]
fn play_after_a_checkpoint_sounds() {
    let mut world = World::default();
    let checkpoint = world.snapshot();
    (0..3600).for_each(|_| _ = kick(&mut world, &[1]));
    world.restore(&checkpoint);
    assert_eq!((0..3600).flat_map(|_| kick(&mut world, &[2])).count(), 3600);
}

#[test]
fn what_was_delivered_is_forgotten_once_it_is_both_far_down_and_old() {
    let mut world = World::default();
    let start = world.snapshot();
    (0..2000).for_each(|_| _ = kick(&mut world, &[1; 10]));
    world.restore(&start);
    assert_eq!((0..2000).flat_map(|_| kick(&mut world, &[1; 10])).count(), 20_000 - 16_384);
}

#[test]
fn an_undone_manual_stage_takes_its_events_back_and_does_not_repeat_them() {
    let make_move = |world: &mut World, order| {
        world.resources.game.order = order;
        world.run_stage(Stage::Move);
    };
    let mut world = World::default();
    make_move(&mut world, 1);
    let snapshot = world.snapshot();
    make_move(&mut world, 2);
    world.restore(&snapshot);
    make_move(&mut world, 3);
    assert_eq!(goals(&mut world), [1, 3]);
    world.restore(&snapshot);
    [3, 3, 1].into_iter().for_each(|order| make_move(&mut world, order));
    assert_eq!(goals(&mut world), [3, 1]);
}

#[test]
fn a_world_of_manual_stages_bounds_its_outbox_and_the_logs_of_readers_that_never_run() {
    let mut world = World::default();
    // `play` is in a fixed stage, and would hold its log open.
    world.set_enabled(System::Play, false);
    (0..70_000).for_each(|_| world.run_stage(Stage::Move));
    assert_eq!(goals(&mut world).len(), 65_536);
    world.run_stage(Stage::Review);
    let unread: usize = trace(&mut world).strip_prefix("review ").unwrap().parse().unwrap();
    assert!((65_536..=65_536 + 1025).contains(&unread), "{unread}");
}
