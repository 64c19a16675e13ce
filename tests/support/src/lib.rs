//! What the tests of the examples share. Linking it installs an allocator that counts.

mod allocations;
mod program;

pub use allocations::{allocations_in, bytes_freed_in};
pub use program::Program;
