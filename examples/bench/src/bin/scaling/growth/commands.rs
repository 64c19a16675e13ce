//! A system queues small spawns, in a schema with and without a large component that they do not have.

use super::Outcome;

const SPAWNS: usize = 2_000;

macro_rules! game {
    ($module:ident, $schema:literal) => {
        pub mod $module {
            use crate::growth::{kilobytes, micros};
            use ecs::*;

            mod ecs {
                ecsgen_runtime::include_schema!($schema);
            }

            pub fn fire(cx: &mut fire::Context) {
                for _ in 0..super::SPAWNS {
                    cx.commands.spawn(Bullet::default().with(Tracer));
                }
            }

            fn after_one_tick() -> World {
                let mut world = World::default();
                world.tick();
                world
            }

            pub fn time() -> f64 {
                micros(after_one_tick, |world| world.tick())
            }

            pub fn peak() -> f64 {
                kilobytes(crate::memory::peak(after_one_tick).0)
            }
        }
    };
}

game!(lean, "growth_lean");
game!(fat, "growth_fat");

pub fn time(map_bytes: usize) -> Outcome {
    Ok(if map_bytes == 0 { lean::time() } else { fat::time() })
}

pub fn peak(map_bytes: usize) -> Outcome {
    Ok(if map_bytes == 0 { lean::peak() } else { fat::peak() })
}
