//! Runs the observed tick, and times it.

use std::error::Error;
use std::time::Instant;

use clap::{Parser, value_parser};
use ecsgen_runtime::Threading;
use example_common::{Run, Summary, fail};
use observed_tick::{Driver, MIN_UNITS};

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
    /// How many units there are, from 300 to 10000000
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = value_parser!(u32).range(MIN_UNITS as i64..=10_000_000))]
    units: u32,
    /// How many threads share the three systems, up to 64
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    threads: u8,
}

fn main() {
    drive(&Options::parse()).unwrap_or_else(|error| fail(error));
}

fn drive(&Options { run, units, threads }: &Options) -> Result<(), Box<dyn Error>> {
    let mut driver = Driver::new(run.seed, units as usize)?;
    if threads > 1 {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    // Left to choose, the world would keep work this small on one thread.
    driver.world.set_threading(if threads > 1 { Threading::Always } else { Threading::Never });

    // The first tick visits every unit, so it is not timed.
    (0..run.ticks().min(1)).try_for_each(|_| driver.tick())?;
    // On wasm, std has no clock.
    let start = cfg!(not(target_family = "wasm")).then(Instant::now);
    (1..run.ticks()).try_for_each(|_| driver.tick())?;
    let micros =
        start.map_or(0.0, |start| start.elapsed().as_secs_f64()) * 1e6 / run.ticks().saturating_sub(1).max(1) as f64;

    let world = &driver.world;
    Summary::default()
        .line("ticks", world.time().step)
        .line("units", world.len())
        .line("sum of x", format!("{:.1}", world.resources.sum_x.0))
        .line("sum of health", world.resources.sum_health.0)
        .line("sum of mana", world.resources.sum_mana.0)
        .line("µs per tick", format!("{micros:.2}"))
        .print(world.checksum());
    Ok(())
}
