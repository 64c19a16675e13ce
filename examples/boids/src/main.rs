//! Runs the flock.

#[cfg(feature = "window")]
mod window;

use boids::ecs::{Boid, Velocity, World};
use clap::Parser;
use example_common::{Run, Summary};

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
    /// How many boids there are at the start, up to 1000000
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    boids: u32,
}

fn main() {
    let Options { run, boids } = Options::parse();
    let mut world = boids::new_world(run.seed, boids);
    #[cfg(feature = "window")]
    if run.wants_window() {
        return window::play(world);
    }
    (0..run.ticks()).for_each(|_| world.tick());
    summary(&world).print(world.checksum());
}

fn summary(world: &World) -> Summary {
    let speeds: f32 = world.each::<Velocity>().map(|(_, velocity)| velocity.length()).sum();
    Summary::default()
        .line("ticks", world.time().step)
        .line("boids", world.count::<Boid>())
        .line("caught", world.resources.caught.0)
        .line("sight", world.resources.sky.sight)
        .line("mean speed", format!("{:.1}", speeds / world.len() as f32))
}
