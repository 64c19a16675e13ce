//! One module per engine, and the indexes that they share. The first engine registered sets the checksums that the
//! rest must match.

mod bevy;
mod ecsgen;
mod flecs;
mod flocks;
mod gecs;
mod grids;
mod hecs;
mod occupants;
mod plain;
mod scalar_math;
mod sky;

pub fn register(suite: &mut crate::harness::Suite) {
    plain::register(suite);
    ecsgen::register(suite);
    gecs::register(suite);
    hecs::register(suite);
    bevy::register(suite);
    flecs::register(suite);
    scalar_math::register(suite);
}
