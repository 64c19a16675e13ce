//! A document as JSON: one entity to a line, so that two saves can be compared with a text tool.
//!
//! Shapes are under `types`. `order` lists the holders of each flag state's data as they lay in memory, and need not be
//! kept up in an edit. A value that is nested more than 123 deep cannot be saved as JSON.
//!
//! | Value | Written as |
//! |---|---|
//! | A variant | `"Fire"`, or `{"Bolt": {"power": 3}}` |
//! | `None`; `Some(x)`; `Some(None)` | `null`; `x`; `{"(some)": null}` |
//! | A float that is not finite | `"NaN"`, `"inf"` or `"-inf"`. A NaN's sign and payload are lost |
//! | The seed, a constant's checksum, or an integer beyond 64 bits | Its digits, as text |
//! | A map whose keys are not text | `[[key, value], ...]` |
//!
//! Within a serde type, version 2 marks the last three, as `{"(float)": "inf"}`, `{"(integer)":
//! "18446744073709551616"}` and `{"(map)": [[key, value], ...]}`. A map that could be taken for a mark is marked too.
//! Version 3 adds entries under `stages`, `modules` and `constants`.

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
