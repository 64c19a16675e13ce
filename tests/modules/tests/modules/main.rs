//! Games that use modules.
#![forbid(unsafe_code)]

mod both;
mod moving;
mod overrides;
