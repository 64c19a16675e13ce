//! Runs the server, and shows its last state in a client.

use clap::Parser;
use convoy::client;
use convoy::server::{Freighter, Raider};
use ecsgen_runtime::Error;
use example_common::{Run, Summary, fail};

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
}

fn main() {
    play(Options::parse().run).unwrap_or_else(|error| fail(error));
}

fn play(run: Run) -> Result<(), Error> {
    let (mut server, mut client) = (convoy::set_out(run.seed)?, client::World::default());
    (0..run.ticks()).for_each(|_| server.tick());
    convoy::show(&server, &mut client)?;
    let losses = server.resources.losses;
    Summary::default()
        .line("ticks", server.time().step)
        .line("freighters", format!("{} afloat, {} sunk", server.count::<Freighter>(), losses.friendly))
        .line("raiders", format!("{} afloat, {} sunk", server.count::<Raider>(), losses.hostile))
        .line("sprites", client.len())
        .print(server.checksum());
    Ok(())
}
