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
