//! Players and bots race for coins, over UDP.

/// All the netcode: renet carries the packets, and `ecsgen-net` makes and reads them.
pub mod net;
mod systems;

/// The world, generated from `ecs.toml`.
pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

use std::time::Duration;

use ecs::*;
use ecsgen_runtime::Rng;

/// What any of the layers may fail with.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Runs a frame of a client, with the way that its player has turned, if any.
pub trait ClientFrame: FnMut(&mut World, Duration, Option<glam::Vec2>) -> Outcome {}

impl<F: FnMut(&mut World, Duration, Option<glam::Vec2>) -> Outcome> ClientFrame for F {}

/// The side of the arena.
pub const SIZE: f32 = 160.0;

/// How far a player sees.
pub const SIGHT: f32 = 30.0;

fn somewhere(rng: &mut Rng) -> Position {
    Position(glam::vec2(rng.range(0.0..SIZE), rng.range(0.0..SIZE)))
}

/// A server's world, with its coins and bots.
pub fn new_world(seed: u64, bots: u32) -> World {
    let mut world = World::default();
    world.set_seed(seed);
    let mut rng = world.rng();
    world.spawn_batch((0..200).map(|_| Coin { position: somewhere(&mut rng) }));
    world.spawn_batch((0..bots).map(|_| Runner { position: somewhere(&mut rng), ..Runner::default() }.with(Bot)));
    world
}
