//! The data that all parts of the convoy game know.
#![forbid(unsafe_code)]

mod systems;

/// What `ecs.toml` declares.
pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

use ecs::Global;
use ecsgen_runtime::math::{atan2, hypot};

/// The distance from one place to another, and the angle to take.
pub fn course(from: &Global, to: &Global) -> (f32, f32) {
    let (x, y) = (to.x - from.x, to.y - from.y);
    (hypot(x, y), atan2(y, x))
}
