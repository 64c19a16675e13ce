//! A flock keeps together and flees from hawks. The schema says who meets whom, so the game has no grid of its own.
#![forbid(unsafe_code)]

mod systems;

/// The world that `schemas/boids.toml` describes.
pub mod ecs {
    ecsgen_runtime::include_schema!("boids");
}

use ecs::*;
use glam::Vec2;

const HAWKS: u32 = 3;
const AREA_PER_BOID: f32 = 4.0;
const SKY_SHAPE: Vec2 = Vec2::new(1.6, 1.0);

/// A sky that has room for this many boids, with them and a few hawks all over it.
pub fn new_world(seed: u64, boids: u32) -> World {
    let mut world = World::default();
    world.set_seed(seed);
    let size = SKY_SHAPE * (boids.max(100) as f32 * AREA_PER_BOID / SKY_SHAPE.element_product()).sqrt();
    world.resources.sky.size = size;
    let mut rng = world.rng();
    let mut flight = || {
        let [place, heading] = [(); 2].map(|()| Vec2::new(rng.f32(), rng.f32()));
        (Position(place * size), Velocity((heading - 0.5) * systems::TOP_SPEED))
    };
    world.spawn_batch((0..HAWKS).map(|_| flight()).map(|(position, velocity)| Hawk { position, velocity }));
    let flights = (0..boids).map(|_| flight());
    world.spawn_batch(flights.map(|(position, velocity)| Boid { position, velocity, ..Boid::default() }));
    world
}
