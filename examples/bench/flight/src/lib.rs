//! The systems of `src/costs/module.rs` in the benchmark, as a module.

pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

mod systems;
