//! Checksums, snapshots, saves, replays and prefabs, in generated code that is compiled and run.

mod allocations;
mod constants;
mod damage;
mod determinism;
mod item_list;
mod kept_state;
mod later_versions;
mod migration;
mod moves;
mod own_types;
mod panics;
mod prefabs;
mod replay;
mod saves;
mod serde_forms;
mod snapshots;

use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/persist/fixtures").join(name)
}
