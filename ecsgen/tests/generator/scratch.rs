//! Packages that the tests compile. They share one target directory, which lasts from run to run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// An empty directory.
pub fn directory(name: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if directory.exists() {
        fs::remove_dir_all(&directory).unwrap();
    }
    fs::create_dir_all(&directory).unwrap();
    directory
}

pub fn ecsgen(directory: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ecsgen"));
    command.current_dir(directory);
    command
}

/// With the checkout's lock file, Cargo needs only the crates that it has already.
pub fn cargo(workspace: &Path) -> Command {
    if !workspace.join("Cargo.lock").exists() {
        fs::copy(checkout().join("Cargo.lock"), workspace.join("Cargo.lock")).unwrap();
    }
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(workspace).env("CARGO_NET_OFFLINE", "true").env("CARGO_INCREMENTAL", "0");
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("target"));
    command.env("CARGO_TERM_COLOR", "never").env("RUSTDOCFLAGS", "-D warnings");
    command
}
