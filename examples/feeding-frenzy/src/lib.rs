//! Fish chase meals, grow and starve. A one-to-one relation ties each fish to its meal, and takes both if either dies.
#![forbid(unsafe_code)]

mod population;
mod systems;

/// The world that `schemas/feeding_frenzy.toml` describes.
pub mod ecs {
    ecsgen_runtime::include_schema!("feeding_frenzy");
}

use std::ops::RangeInclusive;

use ecs::*;
use population::{course, meals_for, new_fish, new_meal};

/// How many fish a player can ask for.
pub const FISH_RANGE: RangeInclusive<u32> = 100..=1_000_000;

/// A sea that already holds this many fish, and meals to match.
///
/// Each meal starts with a fish on its way. Pairing them in the first step would move most rows to the `Eating` tables,
/// and leave their memory behind in the others.
pub fn new_world(seed: u64, fish: u32) -> World {
    let mut world = World::default();
    world.set_seed(seed);
    world.resources.controls.desired_fish = fish;
    let mut rng = world.rng();
    for _ in 0..meals_for(fish as usize) {
        let (mut fish, meal) = (new_fish(&mut rng), new_meal(&mut rng));
        (fish.destination, fish.velocity, fish.sim_rotation) = course(fish.sim_position, fish.speed, meal.sim_position);
        let meal = world.spawn(meal.in_state(Appetite::Eating));
        world.spawn(fish.in_state(Appetite::Eating).linked(Chasing, meal)).expect("the meal is alive");
    }
    world.spawn_batch((world.count::<Fish>()..fish as usize).map(|_| new_fish(&mut rng)));
    world
}
