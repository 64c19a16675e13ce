//! A document as JSON: one entity to a line, so that two saves can be compared with a text tool.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

const FORMAT: &str = "ecsgen save";
