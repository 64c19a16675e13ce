//! Towers hold off waves of creeps. The world's code is committed in `src/ecs`, so there is no build script.
#![forbid(unsafe_code)]

pub mod building;
pub mod controls;
/// The world that `ecs.toml` describes.
#[rustfmt::skip]
pub mod ecs;
pub mod map;
mod screens;
mod systems;
