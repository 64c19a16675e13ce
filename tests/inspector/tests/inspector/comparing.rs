//! Where two worlds, or a world and its replay, differ.

use ecsgen_runtime::inspect::HistoryLimits;

use crate::farm::ecs::*;
use crate::farm::{Farm, farm, run};

/// Also holds the answer to that of the checksums.
fn differences(change_ours: fn(&mut Farm), change_theirs: fn(&mut Farm), limit: usize) -> Vec<String> {
    let (mut ours, mut theirs) = (farm(), farm());
    change_ours(&mut ours);
    change_theirs(&mut theirs);
    let differences = ours.world.differences(&theirs.world, limit);
    assert_eq!(differences.is_empty(), ours.world.checksum() == theirs.world.checksum());
    differences.iter().map(ToString::to_string).collect()
}

#[test]
fn differences_name_entities_and_fields_with_both_values() {
    let change = |Farm { world, sheep, dog }: &mut Farm| {
        world.modify(sheep[0], |health: &mut Health| health.current = 9.5).unwrap();
        world.link(sheep[0], Follows { pace: 2.0 }, *dog).unwrap();
        world.modify(sheep[1], |papers: &mut Papers| papers.meals.push((4, 'a'))).unwrap();
        world.link(sheep[1], Follows::default(), *dog).unwrap();
        world.move_to(sheep[2], Coat::Shorn).unwrap();
        world.insert(sheep[2], Sick(2)).unwrap();
        world.spawn(Dog::default());
        world.resources.day.dusks = 1;
        world.set_seed(7);
    };
    let expected = [
        "Sheep 0v1 Health.current: 10.0 against 9.5",
        "Sheep 0v1 Follows to 3v1.pace: 1.0 against 2.0",
        "Sheep 1v1 Papers.meals[0]: nothing against (4, \"a\")",
        "Sheep 1v1 Follows targets[0]: nothing against 3v1",
        "Sheep 2v1 Coat: Woolly against Shorn",
        "Sheep 2v1 Sick: nothing against 2",
        "Dog 4v1 (archetype): nothing against Dog",
        "Day.dusks: 0 against 1",
        "(clock): (step: 0, seed: 0, streams: 0) against (step: 0, seed: 7, streams: 0)",
    ];
    assert_eq!(differences(|_| (), change, 99), expected);
    assert_eq!(differences(|_| (), change, 2), expected[..2]);
}

#[test]
fn what_a_checksum_leaves_out_is_no_difference() {
    let ours = |Farm { world, dog, .. }: &mut Farm| world.set(*dog, Position(glam::vec2(f32::NAN, 0.0))).unwrap();
    let theirs = |Farm { world, sheep, dog }: &mut Farm| {
        world.set(*dog, Position(glam::vec2(-f32::NAN, -0.0))).unwrap();
        world.set(sheep[0], Glow(1.0)).unwrap();
    };
    assert_eq!(differences(ours, theirs, 9), [""; 0]);
}

#[test]
fn orders_and_handles_count_where_all_values_agree() {
    let spawn_and_despawn = |Farm { world, .. }: &mut Farm| {
        let dog = world.spawn(Dog::default());
        world.despawn(dog).unwrap();
    };
    assert_eq!(differences(|_| (), spawn_and_despawn, 9), ["(handles)[0]: 4v1 against 4v2"]);

    fn scare<const FIRST: usize>(Farm { world, sheep, .. }: &mut Farm) {
        [FIRST, 3 - FIRST].into_iter().for_each(|it| world.move_to(sheep[it], Mood::Scared).unwrap());
    }
    assert_eq!(differences(scare::<1>, scare::<2>, 1), ["Sheep 1v1 (row): 0 against 1"]);
}

#[test]
fn a_replay_that_differs_names_the_values() {
    let Farm { mut world, sheep, .. } = farm();
    world.keep_history(HistoryLimits::default()).unwrap();
    world.start_recording().unwrap();
    for step in 0..9 {
        world.resources.whistle.0 = step as f32;
        if step == 3 {
            // No recording captures this.
            world.modify(sheep[1], |health: &mut Health| health.max = 12.0).unwrap();
        }
        world.tick();
    }
    let recording = world.finish_recording().unwrap();
    let report = |original: &World| World::default().replay_against(&recording, original).unwrap_err().to_string();
    let expected = "the replay differs from the recording after step 4, in `Sheep[Calm]`\n  Sheep 1v1 Health.max: 10.0 against 12.0\n  Seen.health: 6 against 7";
    assert_eq!(report(&world), expected);

    let mut elsewhere = World::default();
    elsewhere.load(&world.world_at(4).unwrap().save().unwrap()).unwrap();
    assert_eq!(report(&elsewhere), expected);
    run(&mut elsewhere, 1);
    assert!(report(&elsewhere).ends_with("no values to compare: step 4 is not in the history"));
}
