//! A document as JSON: one entity to a line, so that two saves can be compared with a text tool.

mod marks;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// The first version with [`marks`].
const MARKED: u32 = 2;

const FORMAT: &str = "ecsgen save";
