//! A colony in which most things wait: machines for their timers, chutes for their machines, and haulers for a job.
#![forbid(unsafe_code)]

mod data;
mod systems;

/// The world that `ecs.toml` describes.
pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

use std::error::Error;

pub use data::Data;
use ecs::*;
use glam::{Vec2, vec2};

/// The width and height of the map.
pub const SIZE: Vec2 = vec2(96.0, 60.0);

/// A world with no entities, for a save or a recording to go into.
pub fn empty_world(data: &Data) -> Result<World, Box<dyn Error>> {
    Ok(World::new(Resources { wares: data.wares()?.into(), ..Resources::default() }))
}

/// The machines of the map, and this many haulers, of whom a quarter are runners.
pub fn new_world(data: &Data, seed: u64, haulers: u32) -> Result<World, Box<dyn Error>> {
    let mut world = empty_world(data)?;
    world.set_seed(seed);
    world.add_level(&data.level("map.toml")?)?;
    let (mut rng, hauler, runner) = (world.rng(), data.prefab("hauler.toml")?, data.prefab("runner.toml")?);
    for number in 0..haulers {
        let unit = if number % 4 == 3 { &runner } else { &hauler };
        let position = Position(vec2(rng.f32(), rng.f32()) * SIZE);
        // First shifts differ, so that the haulers do not all rest at once.
        let shift = Shift::seconds(2.0 + 12.0 * rng.f32());
        world.add(unit.try_clone()?.with(position).with(shift), Reason::Spawned)?;
    }
    Ok(world)
}
