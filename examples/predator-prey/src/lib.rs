//! Predators hunt prey through a relation, whose pairs end by themselves when a prey is caught.
#![forbid(unsafe_code)]

mod systems;

/// The world that `schemas/predator_prey.toml` describes.
pub mod ecs {
    ecsgen_runtime::include_schema!("predator_prey");
}

use ecs::{Position, Predator, Prey, Velocity, World};
use ecsgen_runtime::Rng;

const PREDATORS: u32 = 500;
/// The side of the corner in which predators start.
const DEN_SIZE: f32 = 2.0;

/// An arena with the predators in one corner and prey all over.
pub fn new_world(seed: u64) -> World {
    let mut world = World::default();
    world.set_seed(seed);
    let prey = world.resources.config.prey_count;
    set_population(&mut world, PREDATORS, prey);
    world
}

/// Spawns and despawns animals until there are this many.
pub fn set_population(world: &mut World, predators: u32, prey: u32) {
    world.resources.config.prey_count = prey;
    let (predators, prey) = (predators as usize, prey as usize);

    let surplus_predators = world.ids::<Predator>().skip(predators).map(|id| id.entity());
    let surplus: Vec<_> = surplus_predators.chain(world.ids::<Prey>().skip(prey).map(|id| id.entity())).collect();
    world.despawn_batch(surplus).expect("they were alive when listed");

    let (mut rng, arena_size) = (world.rng(), world.resources.config.arena_size);
    world.spawn_batch((world.count::<Predator>()..predators).map(|_| new_predator(&mut rng)));
    world.spawn_batch((world.count::<Prey>()..prey).map(|_| new_prey(&mut rng, arena_size)));
}

fn new_predator(rng: &mut Rng) -> Predator {
    Predator { position: within(DEN_SIZE, rng), velocity: Velocity { dx: 0.05, dy: 0.05 }, ..Predator::default() }
}

fn new_prey(rng: &mut Rng, arena_size: f32) -> Prey {
    Prey { position: within(arena_size, rng), ..Prey::default() }
}

fn within(side: f32, rng: &mut Rng) -> Position {
    Position { x: rng.range(0.0..side), y: rng.range(0.0..side) }
}
