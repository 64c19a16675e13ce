//! Runs tower defence. Without a window, it plays by itself.

#[cfg(feature = "window")]
mod window;

use std::path::PathBuf;

use clap::Parser;
use example_common::{Run, Summary, about, fail};
use tower_defence::building::autoplay;
use tower_defence::controls::LEVELS;
use tower_defence::ecs::{Creep, Play, Screen, Tower, World};

#[derive(Parser)]
#[command(about)]
struct Options {
    #[command(flatten)]
    run: Run,
    /// Skip the title screen and play this level. Without a window, the default is 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=LEVELS.len() as i64), conflicts_with = "load")]
    level: Option<u8>,
    /// Go on from this save
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    load: Option<PathBuf>,
    /// Save to this file after the last tick, or on the S key in a window
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

fn main() {
    let Options { run, level, load, save } = Options::parse();
    let mut world = World::default();
    world.set_seed(run.seed);
    if let Some(path) = load {
        world.load_from(&path).unwrap_or_else(|error| fail(about(&path, error)));
    }
    let opens_window = cfg!(feature = "window") && run.wants_window();
    if world.resources.game.screen == Screen::Title && (level.is_some() || !opens_window) {
        world.send(Play(LEVELS[usize::from(level.unwrap_or(1)) - 1]));
    }
    #[cfg(feature = "window")]
    if opens_window {
        return window::play(world, save);
    }
    for _ in 0..run.ticks() {
        autoplay(&mut world);
    }
    if let Some(path) = save {
        world.save_to(path).unwrap_or_else(|error| fail(error));
    }
    summary(&world).print(world.checksum());
}

fn summary(world: &World) -> Summary {
    let game = world.resources.game;
    Summary::default()
        .line("ticks", world.time().step)
        .line("level", format!("{:?}", game.level))
        .line("wave", world.resources.waves.number)
        .line(
            "lives",
            if game.screen == Screen::GameOver { "none: game over".to_owned() } else { game.lives.to_string() },
        )
        .line("gold", game.gold)
        .line("towers", world.count::<Tower>())
        .line("creeps", world.count::<Creep>())
        .line("kills", game.kills)
}
