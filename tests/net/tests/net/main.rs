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
    bearer: Option<ecsgen_runtime::Entity>,
}

impl ecsgen_runtime::MapHandles for Charm {
    fn map_handles(&mut self, map: &mut ecsgen_runtime::HandleMap<'_>) {
        self.bearer.iter_mut().for_each(|bearer| map.apply(bearer));
    }
}
