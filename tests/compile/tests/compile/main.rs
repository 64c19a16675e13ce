//! Tests that hand generated code to the compiler.

mod accepted;
mod diff;
mod features;
mod hidden_handles;
mod mistyped_paths;
mod namesakes;
mod optimised;
mod package;
mod random;
mod refused;
mod twins;
