//! Tests that compile and run generated code. Each module has a schema of the same name.
#![forbid(unsafe_code)]

mod gather;
mod loops;
