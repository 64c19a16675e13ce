//! Runs Feeding Frenzy.

#[cfg(feature = "window")]
mod window;

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use ecsgen_runtime::Recording;
use example_common::{Run, Summary, about, fail};
use feeding_frenzy::FISH_RANGE;
use feeding_frenzy::ecs::{Chasing, Controls, Fish, Meal, World};

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
    /// How many fish are wanted, from 100 to 1000000
    #[arg(long, value_name = "N", default_value_t = Controls::default().desired_fish)]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(*FISH_RANGE.start())..=i64::from(*FISH_RANGE.end())))]
    fish: u32,
    /// Start from this save
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "fish"])]
    load: Option<PathBuf>,
    /// Run without a window, and save the world at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Run without a window, and record the run
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play a recording without a window, and fail where it goes differently
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ticks", "seed", "fish", "load", "record"])]
    replay: Option<PathBuf>,
}

fn main() {
    play(&Options::parse()).unwrap_or_else(|error| fail(error));
}

fn play(options: &Options) -> Result<(), Box<dyn Error>> {
    let mut world = starting_world(options)?;
    #[cfg(feature = "window")]
    if options.run.wants_window() && [&options.save, &options.record, &options.replay].iter().all(|file| file.is_none())
    {
        window::play(world);
        return Ok(());
    }
    if options.record.is_some() {
        world.start_recording()?;
    }
    if options.replay.is_none() {
        (0..options.run.ticks()).for_each(|_| world.tick());
    }
    if let Some((path, recording)) = options.record.as_ref().zip(world.finish_recording()) {
        recording.save_to(path)?;
    }
    if let Some(path) = &options.save {
        world.save_to(path)?;
    }
    summary(&world).print(world.checksum());
    Ok(())
}

fn starting_world(options: &Options) -> Result<World, Box<dyn Error>> {
    let mut world = World::default();
    match (&options.load, &options.replay) {
        (Some(path), _) => _ = world.load_from(path).map_err(|error| about(path, error))?,
        (_, Some(path)) => world.replay(&Recording::load_from(path).map_err(|error| about(path, error))?)?,
        _ => world = feeding_frenzy::new_world(options.run.seed, options.fish),
    }
    Ok(world)
}

fn summary(world: &World) -> Summary {
    Summary::default()
        .line("ticks", world.time().step)
        .line("fish wanted", world.resources.controls.desired_fish)
        .line("fish", world.count::<Fish>())
        .line("meals", world.count::<Meal>())
        .line("chases", world.relation::<Chasing>().len())
        .line("meals eaten", world.resources.tally.eaten)
        .line("fish lost", world.resources.tally.fish_lost)
}
