//! The generated data types: their defaults, their blending and glam's part in them.
#![forbid(unsafe_code)]

mod blending;
mod defaults;
mod masks;
