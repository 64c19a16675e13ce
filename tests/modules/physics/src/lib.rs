//! Bodies that drift in the wind until they hit a wall.
#![forbid(unsafe_code)]

mod systems;

/// What `ecs.toml` declares.
pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}
