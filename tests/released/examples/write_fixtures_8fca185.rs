//! Wrote `8fca185/fixtures/` at that commit. Fixtures are never rewritten, so this wants a new directory.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use released::quest::{self, ecs::World};

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(env::args_os().nth(1).ok_or("name a directory to create")?);
    fs::create_dir(&directory)?;

    let worlds: [(_, fn() -> _); 4] = [
        ("menu", World::default),
        ("playing", quest::playing),
        ("shopping", quest::shopping),
        ("turning", quest::turning),
    ];
    for (name, build) in worlds {
        let path = |ending| directory.join(name).with_extension(ending);
        build().save_to(path("save"))?;
        build().save_to(path("json"))?;
        // This world has not been through a save, so it says what a loaded one must do.
        fs::write(path("txt"), quest::story(&mut build()))?;

        let mut world = build();
        world.start_recording()?;
        quest::play(&mut world);
        world.finish_recording().ok_or("no recording")?.save_to(path("recording"))?;
    }

    let authored = Path::new(env!("CARGO_MANIFEST_DIR")).join("8fca185/authored");
    fs::write(directory.join("authored.txt"), quest::story(&mut quest::authored(&authored)))?;
    Ok(())
}
