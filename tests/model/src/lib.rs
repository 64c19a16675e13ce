//! The reference model, its operations, and its world as a module.
#![forbid(unsafe_code)]

#[path = "../tests/model/calls.rs"]
mod calls;
pub mod operations;
pub mod reference;

pub mod ecs {
    ecsgen_runtime::include_schema!("ecs");
}

mod systems {
    include!(concat!(env!("OUT_DIR"), "/systems.rs"));
}
