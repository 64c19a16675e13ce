//! Going back, and asking who changed a value.

use ecsgen_runtime::inspect::{HistoryError, HistoryLimits, Item, Spot, Work};

use crate::farm::ecs::*;
use crate::farm::{Farm, farm, run};

fn remembering(limits: HistoryLimits) -> Farm {
    let mut farm = farm();
    farm.world.keep_history(limits).unwrap();
    farm
}

#[test]
fn the_game_goes_on_from_any_step() {
    let mut world = remembering(HistoryLimits::default()).world;
    let checksums = Vec::from_iter((0..10).map(|_| (world.checksum(), world.tick()).0));
    let last = world.checksum();
    for step in [3, 9, 0] {
        world.go_to_step(step).unwrap();
        assert_eq!(world.checksum(), checksums[step as usize]);
    }
    world.go_to_step(10).unwrap();
    assert_eq!(world.checksum(), last);

    world.go_to_step(4).unwrap();
    run(&mut world, 2);
    assert_eq!((world.checksum(), world.history_steps()), (checksums[6], Some(0..=6)));
    assert_eq!(world.go_to_step(7), Err(HistoryError::NotKept(7)));
    assert_eq!(world.world_at(2).unwrap().checksum(), checksums[2]);
}

#[test]
fn history_keeps_to_its_limits() {
    let mut world = remembering(HistoryLimits { seconds: 0.5, ..Default::default() }).world;
    run(&mut world, 100);
    assert_eq!(world.history_steps(), Some(70..=100));

    let bytes = 400_000;
    let mut world = remembering(HistoryLimits { bytes, ..Default::default() }).world;
    run(&mut world, 100);
    let first = *world.history_steps().unwrap().start();
    world.go_to_step(first).unwrap();
    assert!((1..99).contains(&first) && (bytes / 2..=bytes).contains(&world.history_bytes().unwrap()));

    world.spawn_batch((0..10_000).map(|_| Dog::default()));
    world.tick();
    assert_eq!((world.history_steps(), world.history_bytes()), (None, Some(0)));
}

#[test]
fn history_takes_no_more_memory_than_it_counts() {
    for flock in [0, 100, 3000] {
        let Farm { mut world, dog, .. } = remembering(HistoryLimits { seconds: 0.25, ..Default::default() });
        for step in 0..30 {
            for sheep in world.spawn_batch((0..flock / (step + 1)).map(|_| Sheep::default())) {
                world.link(sheep, Follows::default(), dog).unwrap();
                world.insert(sheep, Sick(0)).unwrap();
            }
            world.set_enabled(System::Suffer, false);
            world.tick();
        }
        let counted = world.history_bytes().unwrap() as isize;
        let taken = test_support::bytes_freed_in(|| world.drop_history());
        assert!((counted / 4..=counted).contains(&taken), "{flock}: {taken} of {counted}");
    }
}

#[test]
fn the_last_change_has_a_step_and_a_cause() {
    let Farm { mut world, sheep, dog } = remembering(HistoryLimits::default());
    for step in 0..10 {
        world.resources.whistle.0 = if step == 2 { 1.5 } else { 0.0 };
        world.resources.stray.0 = (step == 8).then_some(dog);
        if step == 6 {
            world.modify(sheep[1], |health: &mut Health| health.max = 12.0).unwrap();
        }
        world.tick();
    }
    let before = world.save().unwrap();
    let of = |sheep, component| Spot::component(sheep, component);
    for (spot, expected) in [
        // `grow` and `suffer` run side by side with this one.
        (of(sheep[0], Component::Position).field("x"), "from 0.0 to 1.5, by `walk` in step 2"),
        (of(sheep[0], Component::Health).field("current"), "from 1.0 to 0.0, by `suffer` in step 9"),
        (of(sheep[2], Component::Wool), "from 6 to 7, by `grow` in step 3"),
        (
            of(sheep[1], Component::Health),
            "from (current: 10.0, max: 10.0) to (current: 10.0, max: 12.0), by no system, at step 6",
        ),
        (Item::State(sheep[2], Partition::Coat).into(), "from Woolly to Shorn, by a command of `shear` in step 3"),
        (of(sheep[2], Component::Sick), "from nothing to 0, by a command of `take_fright` in step 3"),
        (Item::Archetype(dog).into(), "from Dog to nothing, by a command of `breed` in step 8"),
        (Spot::resource("Seen").field("scares"), "from 1 to 2, by `take_fright` in step 5"),
        (Spot::resource("Day").field("dusks"), "from 0 to 1, by `count_dusks` in step 5"),
        (Spot::resource("Day").field("roll"), "from 5 to 6, by `roll_call` in step 4"),
    ] {
        assert_eq!(world.last_change(&spot).unwrap().unwrap().to_string(), expected, "{spot}");
    }
    assert_eq!(world.last_change(&of(sheep[0], Component::Position).field("y")), Ok(None));
    assert_eq!(world.last_change(&of(sheep[0], Component::Glow)), Err(HistoryError::Unsaved));
    assert_eq!(world.save().unwrap(), before);
}

#[test]
fn the_last_change_is_found_from_the_past_and_from_within_a_step() {
    let Farm { mut world, sheep, .. } = remembering(HistoryLimits::default());
    let spot = Spot::component(sheep[0], Component::Health).field("current");
    let answer = |world: &World| world.last_change(&spot).unwrap().unwrap().to_string();
    run(&mut world, 6);
    world.go_to_step(2).unwrap();
    world.step_system();
    assert_eq!(answer(&world), "from 9.0 to 8.0, by `suffer` in step 1");
    while world.step_system() != Some(Work::System(System::Suffer)) {}
    assert_eq!(answer(&world), "from 8.0 to 7.0, by `suffer` in step 2");
}
