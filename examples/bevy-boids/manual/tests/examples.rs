//! The examples of docs/guide/bevy.md.

include!(concat!(env!("OUT_DIR"), "/manual/src/lib.rs"));
