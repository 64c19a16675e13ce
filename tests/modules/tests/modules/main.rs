//! Games that use modules.
#![forbid(unsafe_code)]

mod both;
mod calls;
mod moving;
mod names;
mod overrides;
