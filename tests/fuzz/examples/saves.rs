//! Writes a save in each format to a directory, for the `save` target to start from.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let directory = PathBuf::from(env::args_os().nth(1).ok_or("name the directory of the corpus")?);
    fs::create_dir_all(&directory)?;
    let world = ecsgen_fuzz::populated();
    world.save_to(directory.join("populated.save"))?;
    world.save_to(directory.join("populated.json"))?;
    Ok(())
}
