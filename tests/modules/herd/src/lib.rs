//! Sheep, whose systems and helpers make every kind of call on a world that they do not know.
#![forbid(unsafe_code)]

pub mod outside;
mod systems;

/// What `ecs.toml` declares.
pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}
