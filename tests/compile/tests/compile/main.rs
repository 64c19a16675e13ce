//! Tests that hand generated code to the compiler.

mod accepted;
mod hidden_handles;
mod mistyped_paths;
mod namesakes;
mod package;
mod random_schema;
mod refused;
