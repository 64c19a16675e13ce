//! Runs the sandbox.

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use example_common::{Run, Summary, fail};
use sandbox::ecs::*;
use sandbox::{Prefabs, Sandbox};

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
    /// The folder of prefab files [default: the example's own]
    #[arg(long, value_name = "DIR", default_value = Prefabs::FOLDER, hide_default_value = true)]
    prefabs: PathBuf,
    /// Switch a system off; may be repeated
    #[arg(long, value_name = "SYSTEM", value_parser = system_named)]
    disable: Vec<System>,
}

fn main() {
    play(Options::parse()).unwrap_or_else(|error| fail(error));
}

fn play(Options { run, prefabs, disable }: Options) -> Result<(), Box<dyn Error>> {
    let prefabs = if cfg!(target_family = "wasm") { Prefabs::built_in() } else { Prefabs::read(&prefabs) };
    let mut sandbox = Sandbox::new(run.seed, prefabs?)?;
    for world in &mut sandbox.worlds {
        disable.iter().for_each(|&system| world.set_enabled(system, false));
    }
    for _ in 0..run.ticks() {
        sandbox.tick()?;
    }

    let [overworld, underworld] = &sandbox.worlds;
    let stale = overworld.resources.ledger.last_dead.and_then(|dead| overworld.try_get::<Name>(dead).err());
    Summary::default()
        .line("ticks", overworld.time().step)
        .line("overworld", census(overworld))
        .line("underworld", census(underworld))
        .line("a stale handle", stale.map_or_else(|| "none yet".to_owned(), |error| error.to_string()))
        .print(overworld.checksum() ^ underworld.checksum().rotate_left(1));
    Ok(())
}

fn census(world: &World) -> String {
    let Ledger { arrived, departed, died, .. } = world.resources.ledger;
    let (creatures, items) = (world.count::<Creature>(), world.count::<Item>());
    format!("{creatures} creatures, {items} items; {arrived} arrived, {departed} departed, {died} died")
}

fn system_named(name: &str) -> Result<System, String> {
    let found = System::ALL.iter().copied().find(|system| system.name() == name);
    found.ok_or_else(|| format!("the systems are {}", System::NAMES.join(", ")))
}
