//! Pieces that advance while the next square is free.
#![forbid(unsafe_code)]

mod systems;

/// What `ecs.toml` declares.
pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}
