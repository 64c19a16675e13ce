//! A world's state outside the world: checksums, snapshots, saves, recordings and prefabs. The core imports none of it.

pub mod checksum;
pub mod codec;
mod order;
#[cfg(feature = "serde")]
pub mod prefab;
pub mod renames;
pub mod replay;
pub mod resume;
pub mod save;
pub mod snapshot;
