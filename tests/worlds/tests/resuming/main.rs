//! Screens, and what must be the same after a restore, a load or a replay.

mod chunks;
mod game;
mod inside_a_step;
mod outgoing;
mod screens;
mod version_2;
