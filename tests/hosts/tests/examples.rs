//! The examples that are marked `in=tests/hosts`.

include!(concat!(env!("OUT_DIR"), "/manual/src/lib.rs"));
