//! What the generated types have in common.

mod lerp;
mod newtype;

pub use lerp::Lerp;
