//! Wrote `fixtures/` at commit 392911d. Fixtures are never rewritten, so this wants a new directory.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use released::{masks, shapes, town};

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(env::args_os().nth(1).ok_or("name a directory to create")?);
    fs::create_dir(&directory)?;

    let mut masked = masks::World::default();
    masked.resources.mask.0 = glam::BVec3::new(true, true, false);
    for ending in ["save", "json"] {
        let path = |name| directory.join(name).with_extension(ending);
        masked.save_to(path("masks"))?;
        shapes::build().save_to(path("shapes"))?;
        town::build().save_to(path("town"))?;
        town::unstarted().save_to(path("unstarted"))?;
    }

    // These worlds have not been through the saves, so they say what a loaded one must do.
    fs::write(directory.join("town.txt"), town::story(&mut town::build()))?;
    fs::write(directory.join("unstarted.txt"), town::story(&mut town::unstarted()))?;

    let mut world = shapes::build();
    print!("shapes: {:#018x}", world.checksum());
    world.start_recording()?;
    shapes::play(&mut world);
    world.finish_recording().ok_or("no recording")?.save_to(directory.join("shapes.recording"))?;
    println!(", then {:#018x}", world.checksum());

    let mut world = town::build();
    print!("town: {:#018x}", world.checksum());
    world.start_recording()?;
    town::play(&mut world);
    world.finish_recording().ok_or("no recording")?.save_to(directory.join("town.recording"))?;
    println!(", then {:#018x}", world.checksum());
    Ok(())
}
