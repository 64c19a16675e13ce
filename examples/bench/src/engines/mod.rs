//! One module per engine. The first one registered sets the checksums that the rest must match.

mod bevy;
mod ecsgen;
mod flecs;
mod gecs;
mod hecs;
mod plain;

pub fn register(suite: &mut crate::harness::Suite) {
    plain::register(suite);
    ecsgen::register(suite);
    gecs::register(suite);
    hecs::register(suite);
    bevy::register(suite);
    flecs::register(suite);
}
