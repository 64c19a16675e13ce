//! Servers and clients over a simulated network.

mod colony;
mod convergence;
mod duel;
mod events;
mod handshake;
mod hostility;
mod network;
mod prediction;
mod room;
mod secrets;

/// A type that the schema knows only through serde.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Charm {
    words: Vec<String>,
}
