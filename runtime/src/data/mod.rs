//! What the generated types have in common.

mod float;
mod lerp;
mod newtype;

pub use float::Float;
pub use lerp::Lerp;
