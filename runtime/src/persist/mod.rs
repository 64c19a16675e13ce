//! A world's state outside the world: checksums, snapshots, saves, recordings, prefabs, levels and copies of trees.
//! The core imports none of it.

pub mod checksum;
pub mod codec;
pub mod fingerprint;
pub mod handles;
#[cfg(any(feature = "json", feature = "toml"))]
pub mod level;
mod order;
#[cfg(feature = "serde")]
pub mod prefab;
pub mod renames;
pub mod replay;
pub mod resume;
pub mod save;
pub mod snapshot;
mod trees;
