//! `outgoing` and `input` on events.

use crate::main_loop::*;

fn sounds(world: &mut World) -> Vec<(u64, u8)> {
    world.drain_outgoing::<Sound>().map(|sent| (sent.step, sent.event.0)).collect()
}

#[test]
fn the_main_loop_drains_each_event_once_with_its_step_under_tick_and_update() {
    let mut world = World::default();
    (1..=3).for_each(|key| press(&mut world, key));
    assert_eq!(sounds(&mut world), [(0, 1), (1, 2), (2, 3)]);
    assert_eq!(sounds(&mut world), []);
    world.send(Press(4));
    assert_eq!(frame(&mut world, 30), 3);
    world.send(Sound(5));
    assert_eq!(sounds(&mut world), [(3, 4), (6, 5)]);
    frame(&mut world, 40);
    assert_eq!((world.resources.score.echoes, sounds(&mut world)), (5, vec![]), "a system receives them too");
}

#[test]
fn steps_that_run_again_do_not_sound_twice() {
    let mut world = World::default();
    press(&mut world, 1);
    press(&mut world, 2);
    let snapshot = world.snapshot();
    press(&mut world, 3);
    assert_eq!(sounds(&mut world), [(0, 1), (1, 2), (2, 3)]);

    world.restore(&snapshot);
    assert_eq!(sounds(&mut world), [], "what `tally` has yet to read is not new");
    press(&mut world, 3);
    press(&mut world, 4);
    assert_eq!(sounds(&mut world), [(3, 4)]);

    world.restore(&snapshot);
    [3, 8, 9].into_iter().for_each(|key| press(&mut world, key));
    let all = world.drain_outgoing_with_repeats::<Sound>().map(|sent| (sent.step, sent.event.0, sent.is_repeat));
    assert_eq!(Vec::from_iter(all), [(2, 3, true), (3, 8, false), (4, 9, false)]);
}

#[test]
fn a_restore_takes_back_only_the_undrained_events_of_the_steps_that_it_undoes() {
    let mut world = World::default();
    press(&mut world, 1);
    world.send(Sound(2));
    let snapshot = world.snapshot();
    press(&mut world, 3);
    world.restore(&snapshot);
    press(&mut world, 4);
    assert_eq!(sounds(&mut world), [(0, 1), (1, 2), (1, 4)]);
}

#[test]
fn what_a_frame_sends_is_never_a_repeat_and_need_not_be_clone() {
    let mut world = World::default();
    let snapshot = world.snapshot();
    frame(&mut world, 50);
    assert_eq!(world.drain_outgoing::<Packet>().count(), 0);
    world.resources.keyboard.push(6);
    frame(&mut world, 0);
    world.restore(&snapshot);
    world.resources.keyboard.push(7);
    frame(&mut world, 0);
    assert_eq!(Vec::from_iter(world.drain_outgoing::<Packet>().map(|sent| sent.event)), [Unique(6), Unique(7)]);
}

#[test]
fn a_loaded_world_sounds_again() {
    let mut world = World::default();
    world.tick();
    press(&mut world, 1);
    let save = world.save().unwrap();
    press(&mut world, 2);
    assert_eq!(sounds(&mut world).len(), 2);
    world.load(&save).unwrap();
    press(&mut world, 3);
    assert_eq!(sounds(&mut world), [(2, 3)]);
}

#[test]
fn events_that_nothing_drains_are_lost_only_when_they_are_both_many_and_old() {
    let mut world = World::default();
    (0..70_000).for_each(|number| world.send(Unique(number)));
    (0..1024).for_each(|_| world.tick());
    world.send(Unique(0));
    assert_eq!(world.drain_outgoing::<Packet>().count(), 70_001);
    (0..70_000).for_each(|number| world.send(Unique(number)));
    (0..1025).for_each(|_| world.tick());
    world.send(Unique(0));
    assert_eq!(world.drain_outgoing::<Packet>().count(), 65_536);
}

#[test]
fn a_press_is_seen_once_whether_its_frame_has_no_step_or_three() {
    let mut world = World::default();
    for (key, tenths, steps) in [(1, 2, 0), (2, 2, 0), (3, 26, 3), (4, 30, 3), (5, 0, 0), (6, 30, 3)] {
        world.resources.keyboard.push(key);
        assert_eq!(frame(&mut world, tenths), steps);
    }
    assert_eq!(world.resources.score.pressed, [(0, 1), (0, 2), (0, 3), (3, 4), (6, 5), (6, 6)]);
    assert_eq!(world.resources.score.slowly, 6);
}
