//! Tests that hand generated code to the compiler.

mod accepted;
mod package;
mod random_schema;
mod refused;
