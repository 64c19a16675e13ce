//! Runs an [ecsgen](https://docs.rs/ecsgen) world inside a Bevy app, which draws it.
//!
//! Give the app the world with `insert_non_send`, since a world's values need not be `Send`, and add an
//! [`EcsgenPlugin`]. Bevy's systems then reach the world as `NonSend<World>` or `NonSendMut<World>`. In each frame,
//! just before `Update`:
//!
//! 1. The game's systems in [`BeforeSteps`] put input in.
//! 2. The world runs the steps that are due by Bevy's virtual clock.
//! 3. Its outgoing events become [`Outgoing`] messages, and each [`Mirror`] brings its Bevy entities up to date.
#![forbid(unsafe_code)]

mod mirror;
mod outgoing;
mod plugin;
mod schedules;
mod steps;

pub use mirror::{Mirror, MirrorOf, Mirrors};
pub use outgoing::Outgoing;
pub use plugin::EcsgenPlugin;
pub use schedules::{BeforeSteps, Simulation, SimulationSystems};
