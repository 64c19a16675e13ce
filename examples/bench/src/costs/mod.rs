//! What ecsgen's own features cost, against plain Rust or against itself. No peer takes part.

mod calls;
mod module;
mod rare;
mod snapshot;
mod threads;

pub fn register(suite: &mut crate::harness::Suite) {
    calls::register(suite);
    module::register(suite);
    rare::register(suite);
    snapshot::register(suite);
    threads::register(suite);
}
