//! The systems of `resuming_first.toml` and `resuming_later.toml`.

/// The values of `Game.order`, which `obey` and `meddle` carry out.
pub const START: u8 = 1;
pub const RESTART: u8 = 2;
pub const SAVE: u8 = 3;
pub const SNAPSHOT: u8 = 4;

/// It has no trait that a checksum could use.
#[derive(Debug)]
pub struct Voice(pub f32);

/// It has no trait at all.
pub struct Mute;

macro_rules! systems {
    ($schema:literal, $build:ident, $clear:ident) => {
        pub use ecs::*;

        mod ecs {
            ecsgen_runtime::include_schema!($schema);
        }

        /// What has run since the last call. Each system gives the waves that it received.
        pub fn trace(world: &mut World) -> String {
            std::mem::take(&mut world.resources.trace.0).join(" ")
        }

        pub fn step(world: &mut World) -> String {
            world.tick();
            trace(world)
        }

        pub fn on(screen: Screen) -> World {
            let mut world = World::default();
            world.resources.game.screen = screen;
            world
        }

        fn with_waves<'a>(name: &str, waves: impl Iterator<Item = &'a Wave>) -> String {
            waves.fold(name.to_owned(), |text, wave| format!("{text}+{}", wave.0))
        }

        pub fn plan(cx: &mut plan::Context) {
            cx.wave.send(Wave(5));
        }

        pub fn load(cx: &mut load::Context) {
            cx.trace.push("load".into());
            cx.game.screen = Screen::Playing;
        }

        pub fn ping(cx: &mut ping::Context) {
            cx.trace.push("ping".into());
            cx.game.screen = Screen::Pong;
        }

        pub fn pong(cx: &mut pong::Context) {
            cx.trace.push("pong".into());
            cx.game.screen = Screen::Ping;
        }

        pub fn $build(cx: &mut $build::Context) {
            cx.trace.push(with_waves("build", cx.wave.iter()));
        }

        pub fn $clear(cx: &mut $clear::Context) {
            cx.trace.push("clear".into());
        }

        pub fn obey(cx: &mut obey::Context) {
            match cx.game.order {
                super::START => {
                    cx.game.screen = Screen::Playing;
                    cx.wave.send(Wave(7));
                }
                super::RESTART => cx.commands.reenter(Stage::EnterPlaying),
                _ => return,
            }
            cx.game.order = 0;
        }

        pub fn play(cx: &mut play::Context) {
            cx.trace.push(with_waves("play", cx.wave.iter()));
        }

        pub fn score(cx: &mut score::Context) {
            cx.kick.iter().for_each(|kick| cx.goal.send(Goal(kick.0)));
        }

        pub fn flicker(e: flicker::Chunk, cx: &mut flicker::Context) {
            e.heat.iter_mut().for_each(|heat| heat.0 += cx.rng.below(100) as u32);
        }

        pub fn make_move(cx: &mut make_move::Context) {
            cx.goal.send(Goal(cx.game.order.into()));
            cx.wave.send(Wave(1));
        }

        pub fn review(cx: &mut review::Context) {
            cx.trace.push(format!("review {}", cx.wave.len()));
        }

        /// Notes whether the level had been built.
        pub fn draw(cx: &mut draw::Context) {
            cx.drawn.push(cx.trace.iter().any(|name| name.starts_with("build")));
        }
    };
}

pub mod first {
    systems!("resuming_first", build, clear);

    pub fn meddle(world: &mut World) {
        match std::mem::take(&mut world.resources.game.order) {
            super::SAVE => {
                let save = World::default().save().unwrap();
                let refusals = [
                    world.save().unwrap_err().to_string(),
                    world.save_json().unwrap_err().to_string(),
                    world.start_recording().unwrap_err().to_string(),
                    world.load(&save).unwrap_err().to_string(),
                ];
                world.resources.trace.extend(refusals);
            }
            super::SNAPSHOT => drop(world.snapshot()),
            _ => {}
        }
    }
}

pub mod later {
    systems!("resuming_later", build_level, clear_level);

    pub fn greet(cx: &mut greet::Context) {
        cx.trace.push("greet".into());
    }

    pub fn meddle(_: &mut World) {}
}
