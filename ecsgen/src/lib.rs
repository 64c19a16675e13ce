//! The generator.

mod model;
