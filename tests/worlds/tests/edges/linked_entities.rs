//! The types and the observer of `linked_entities.toml`.

pub use ecs::*;
use ecsgen_runtime::{HandleMap, MapHandles};
use serde::{Deserialize, Serialize};

mod ecs {
    ecsgen_runtime::include_schema!("linked_entities");
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub met: Entity,
    pub said: String,
}

impl MapHandles for Memory {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        map.apply(&mut self.met);
    }
}

/// It has no traits.
pub struct Bare(pub u8);

pub fn escort(whom: Entity) -> Order {
    Order::Escort { pace: 2, whom: (1, [whom]) }
}

/// Notes how many children each new guard has, and whether it was loaded.
pub fn greet(e: greet::Row, cx: &mut greet::Context) {
    cx.seen.push((e.entity(), cx.child_of.sources(e.entity()).count(), e.reason() == Reason::Loaded));
}
