//! Runs Feeding Frenzy.

#[cfg(feature = "window")]
mod window;

use clap::Parser;
use example_common::{Run, Summary};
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
}

fn main() {
    let Options { run, fish } = Options::parse();
    let mut world = feeding_frenzy::new_world(run.seed, fish);
    #[cfg(feature = "window")]
    if run.wants_window() {
        return window::play(world);
    }
    for _ in 0..run.ticks() {
        world.tick();
    }
    summary(&world).print(world.checksum());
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
