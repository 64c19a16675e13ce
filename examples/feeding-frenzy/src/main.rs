//! Runs Feeding Frenzy.

#[cfg(feature = "window")]
mod window;

use std::error::Error;

use clap::Parser;
use example_common::{Files, Run, Summary, fail};
use feeding_frenzy::FISH_RANGE;
use feeding_frenzy::ecs::{Chasing, Controls, Fish, Meal, World};

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
    /// How many fish are wanted, from 100 to 1000000
    #[arg(long, value_name = "N", default_value_t = Controls::default().desired_fish, conflicts_with_all = ["load", "replay"])]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(*FISH_RANGE.start())..=i64::from(*FISH_RANGE.end())))]
    fish: u32,
    #[command(flatten)]
    files: Files,
}

fn main() {
    play(Options::parse()).unwrap_or_else(|error| fail(error));
}

fn play(Options { run, fish, files }: Options) -> Result<(), Box<dyn Error>> {
    let mut world = World::default();
    if !files.open(&mut world)? {
        world = feeding_frenzy::new_world(run.seed, fish);
    }
    #[cfg(feature = "window")]
    if run.wants_window() && files.allow_window() {
        window::play(world);
        return Ok(());
    }
    files.run(&mut world, run.ticks())?;
    summary(&world).print(world.checksum());
    Ok(())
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
