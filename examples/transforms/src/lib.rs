//! Local and global transforms in the plane, over a parent relation.
//!
//! Extend `Placed`, write `Local` before `place_roots`, and read `Global` after `place_children`.
#![forbid(unsafe_code)]
#![no_std]

mod systems;

/// What `ecs.toml` declares.
pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

use ecs::{Global, Local};

impl Global {
    /// Where a child with this transform is.
    #[inline(always)]
    #[must_use]
    pub fn place(self, child: Local) -> Self {
        let (sin, cos) = ecsgen_runtime::math::sin_cos(self.angle);
        Self {
            x: self.x + child.x * cos - child.y * sin,
            y: self.y + child.x * sin + child.y * cos,
            angle: self.angle + child.angle,
        }
    }
}
