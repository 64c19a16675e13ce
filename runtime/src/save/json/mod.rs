//! A document as JSON: one entity to a line, so that two saves can be compared with a text tool.

mod marks;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// The first version with [`marks`].
const MARKED: u32 = 2;

const FORMAT: &str = "ecsgen save";

/// Whether it is a JSON save with something before its brace, such as a comment, for the parser to point out.
pub(super) fn has_preface(file: &[u8]) -> bool {
    !file.starts_with(b"ECSG") && file.windows(FORMAT.len()).take(1024).any(|bytes| bytes == FORMAT.as_bytes())
}
