//! The generator's memory, for one long default that many archetypes inherit.
//!
//! It runs in a child process, because it reads `OUT_DIR` and prints instructions for Cargo.

use std::error::Error;
use std::{env, fs, process};

use super::{Outcome, kilobytes};
use crate::memory;

/// The argument that makes this program the child.
pub const COMMAND: &str = "--generate";
const TILES: usize = 20_000;

fn schema(heirs: usize) -> String {
    let tiles = vec!["7"; TILES].join(", ");
    let heirs: String = (0..heirs).map(|i| format!("Room{i} = {{ extends = \"Room\" }}\n")).collect();
    format!(
        "[components]\nTiles = {{ type = \"Vec<u8>\" }}\n\n[archetypes]\n\
         Room = {{ abstract = true, components = [\"Tiles\"], defaults = {{ Tiles = [{tiles}] }} }}\n{heirs}"
    )
}

pub fn peak(heirs: usize) -> Outcome {
    let folder = env::temp_dir().join(format!("ecsgen-scaling-{}", process::id()));
    let path = folder.join("rooms.toml");
    fs::create_dir(&folder)?;
    fs::write(&path, schema(heirs))?;
    let output = process::Command::new(env::current_exe()?).arg(COMMAND).arg(&path).env("OUT_DIR", &folder).output();
    fs::remove_dir_all(&folder)?;
    let output = output?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(kilobytes(String::from_utf8(output.stdout)?.lines().last().unwrap_or_default().parse()?))
}

/// Prints the peak in bytes as its last line.
pub fn child(schema: &str) -> Result<(), Box<dyn Error>> {
    let (peak, result) = memory::peak(|| ecsgen::try_build(schema));
    result?;
    println!("{peak}");
    Ok(())
}
