//! A log in which systems note that they have run.
#![forbid(unsafe_code)]

mod systems;

/// What `ecs.toml` declares.
pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

/// A type that the generator cannot see into.
#[derive(Clone, Default)]
pub struct Lines(pub Vec<&'static str>);

/// The constant that the game has given its world.
pub fn title<W: ecs::Host>(world: &ecs::World<W>) -> &'static str {
    world.module_resource::<ecs::Title>().0
}
