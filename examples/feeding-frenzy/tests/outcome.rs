//! What holds in the sea, step after step.

use std::time::Duration;

use feeding_frenzy::ecs::*;
use feeding_frenzy::new_world;
use glam::Vec3;
use test_support::Program;

const PROGRAM: Program = Program(env!("CARGO_BIN_EXE_feeding-frenzy"));

fn is_eating(world: &World, entity: impl Into<Entity>) -> bool {
    world.state(entity) == Some(Appetite::Eating)
}

/// One fish that has just set out for one meal, with nothing to replace either.
fn lone_chase(scale: f32, distance: f32) -> (World, Id<Fish>, Id<Meal>) {
    let mut world = World::default();
    world.set_enabled(System::ManagePopulation, false);
    let fish = world.spawn(Fish { scale: Scale(scale), speed: Speed(6.0), ..Fish::default() });
    let sim_position = SimPosition(Vec3::X * distance);
    let meal = world.spawn(Meal { sim_position, nutrition: Nutrition(1.0), ..Meal::default() });
    world.tick();
    assert_eq!(world.target::<Chasing>(fish), Some(meal));
    (world, fish, meal)
}

#[test]
fn exactly_the_linked_are_eating() {
    let mut world = new_world(1, 500);
    for _ in 0..400 {
        world.tick();
        for fish in world.ids::<Fish>() {
            let meal = world.target::<Chasing>(fish);
            assert_eq!(is_eating(&world, fish), meal.is_some());
            assert!(meal.is_none_or(|meal| world.contains(meal)));
            assert!(world.get::<Scale>(fish).unwrap().0 > 0.5);
        }
        for meal in world.ids::<Meal>() {
            assert_eq!(world.sources::<Chasing>(meal).count(), usize::from(is_eating(&world, meal)));
        }
        assert!((490..=500).contains(&world.count::<Fish>()) && (365..=375).contains(&world.count::<Meal>()));
    }
    assert!(world.resources.tally.eaten > 0 && world.resources.tally.fish_lost > 100);
}

#[test]
fn populations_move_by_300_a_step_and_the_idle_go_first() {
    let mut world = new_world(2, 1000);
    world.set_enabled(System::Starvation, false);
    world.set_enabled(System::ConsumeMeal, false);
    world.resources.controls.desired_fish = 2000;
    for expected in [(1300, 1050), (1600, 1350), (1900, 1500), (2000, 1500)] {
        world.tick();
        assert_eq!((world.count::<Fish>(), world.count::<Meal>()), expected);
    }

    // With the 100 meals go their fish; the 133 others must come from the idle.
    let idle = Vec::from_iter(world.ids::<Fish>().filter(|&fish| !is_eating(&world, fish)));
    world.resources.controls.desired_fish = 1867;
    world.tick();
    assert_eq!(idle.iter().filter(|&&fish| !world.contains(fish)).count(), 133);
    assert_eq!((world.count::<Fish>(), world.count::<Meal>()), (1767, 1400));
}

#[test]
fn a_fish_swims_to_its_meal_and_grows() {
    let (mut world, fish, meal) = lone_chase(1.0, 3.95);
    assert!((world.get::<SimRotation>(fish).unwrap().0 * Vec3::Z).abs_diff_eq(Vec3::X, 1e-5));
    (0..30).for_each(|_| world.tick());
    assert!(world.contains(meal));
    world.tick();
    assert!(!world.contains(meal) && !is_eating(&world, fish));
    assert!((world.get::<Scale>(fish).unwrap().0 - (1.05 - 0.05 * 32.0 / 60.0)).abs() < 1e-4);
}

#[test]
fn either_partner_takes_the_other_with_it() {
    let (mut world, _, meal) = lone_chase(1.0, 50.0);
    world.despawn(meal).unwrap();
    assert_eq!((world.len(), world.resources.tally.fish_lost), (0, 1));

    let (mut world, ..) = lone_chase(0.501, 50.0);
    world.tick();
    assert_eq!((world.len(), world.resources.tally), (0, Tally { eaten: 0, fish_lost: 1 }));
}

#[test]
fn a_fish_can_eat_and_starve_in_one_step() {
    let (mut world, ..) = lone_chase(1.0, 0.5);
    world.resources.settings.min_scale = 2.0;
    world.tick();
    assert_eq!((world.len(), world.resources.tally), (0, Tally { eaten: 1, fish_lost: 1 }));
}

#[test]
fn colour_runs_from_red_orange_to_cyan() {
    let color_at = |scale| {
        let (world, fish, _) = lone_chase(scale, 50.0);
        world.get::<Color>(fish).unwrap()
    };
    assert!(color_at(0.51).r > 0.95 && color_at(0.51).b < 0.15);
    assert!(color_at(1.15).r > 0.0);
    assert_eq!((color_at(1.21).r, color_at(1.21).b), (0.0, 1.0));
}

#[test]
fn frames_draw_nearer_to_the_simulation_and_leave_it_alone() {
    let (mut world, fish, _) = lone_chase(1.0, 50.0);
    (0..10).for_each(|_| world.tick());
    let (simulated, checksum) = (world.get::<SimPosition>(fish).unwrap().0, world.checksum());
    world.frame(Duration::from_millis(20));
    assert!(world.get::<Position>(fish).unwrap().abs_diff_eq(simulated * 0.3, 1e-5));
    world.frame(Duration::from_secs(1));
    assert!(world.get::<Position>(fish).unwrap().abs_diff_eq(simulated, 1e-5));
    assert!(world.get::<Rotation>(fish).unwrap().abs_diff_eq(world.get::<SimRotation>(fish).unwrap().0, 1e-3));
    assert_eq!(world.checksum(), checksum);
}

/// Only `math` and exact arithmetic reach the simulation, so this holds on every target and in every profile.
#[test]
fn the_checksum_is_pinned() {
    let mut world = new_world(0, 500);
    (0..600).for_each(|_| world.tick());
    assert_eq!(world.checksum(), 0x8475_b445_b9d6_9f66);
}

#[test]
fn the_program_takes_a_number_of_fish() {
    PROGRAM.assert_conventions();
    assert_eq!(PROGRAM.checksum(&["--ticks", "0", "--fish", "1200"]), new_world(0, 1200).checksum());
    for refused in ["99", "1000001", "shoal"] {
        PROGRAM.assert_fails(&["--fish", refused], 2, "--fish");
    }
}
