//! The examples that are marked `in=tests/hosts/rapier`.

include!(concat!(env!("OUT_DIR"), "/manual/src/lib.rs"));
