//! Runs predator and prey.

#[cfg(feature = "window")]
mod window;

use clap::Parser;
use example_common::{Run, Summary};
use predator_prey::ecs::{Hunting, Predator, Prey, World};

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
}

fn main() {
    let Options { run } = Options::parse();
    let mut world = predator_prey::new_world(run.seed);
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
    let counters = world.resources.counters;
    Summary::default()
        .line("ticks", world.time().step)
        .line("predators", world.count::<Predator>())
        .line("prey", world.count::<Prey>())
        .line("catches", counters.catches)
        .line("hunts begun", counters.hunts_begun)
        .line("hunts ended", counters.hunts_ended)
        .line("hunts live", world.relation::<Hunting>().len())
}
