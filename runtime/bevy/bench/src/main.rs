//! What it costs to keep a `Transform` for each of 100,000 entities, with all and with 1% of them moving.
//!
//! Each way has a headless app, and they take turns. A frame is one step long. The run fails unless all the ways that
//! mirror end with the same transforms.

mod ways;

use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

const ENTITIES: usize = 100_000;
const ROUNDS: usize = 15;
const FRAMES: u32 = 20;
const STEP: Duration = Duration::from_nanos(16_666_667);

macro_rules! game {
    ($module:ident, $schema:literal) => {
        mod $module {
            mod ecs {
                ecsgen_runtime::include_schema!($schema);
            }
            pub use ecs::*;

            #[inline(always)]
            pub fn fly(e: fly::Row, cx: &mut fly::Context) {
                e.position.x += e.velocity.x * cx.time.delta;
                e.position.y += e.velocity.y * cx.time.delta;
            }

            /// A world in which one entity in `every` moves.
            pub fn world(every: usize) -> World {
                let mut world = World::default();
                for number in 0..crate::ENTITIES {
                    let position = Position { x: (number % 300) as f32, y: (number / 300) as f32 };
                    match number % every {
                        0 => _ = world.spawn(Bird { position, velocity: Velocity { x: 3.0, y: 1.0 } }),
                        _ => _ = world.spawn(Tree { position }),
                    }
                }
                world
            }
        }
    };
}

game!(fed, "fed");
game!(plain, "plain");

/// The mean time of some frames, in microseconds.
fn time(app: &mut App, frames: u32) -> f64 {
    let start = Instant::now();
    (0..frames).for_each(|_| app.update());
    start.elapsed().as_secs_f64() * 1e6 / f64::from(frames)
}

fn sorted_places(app: &mut App) -> Vec<[u32; 3]> {
    let mut transforms = app.world_mut().query::<&Transform>();
    let mut places = Vec::from_iter(transforms.iter(app.world()).map(|it| it.translation.to_array().map(f32::to_bits)));
    places.sort_unstable();
    places
}

fn main() {
    println!("{ENTITIES} entities, in microseconds    first frame  median frame");
    for (case, every) in [("all move", 1), ("1% move", 100)] {
        let mut runs = ways::ALL.map(|(name, set_up)| {
            let mut app = App::new();
            app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
            set_up(&mut app, every);
            (name, time(&mut app, 1), Vec::new(), app)
        });
        for _ in 0..ROUNDS {
            runs.iter_mut().for_each(|(_, _, samples, app)| samples.push(time(app, FRAMES)));
        }
        for (name, first, samples, _) in &mut runs {
            samples.sort_by(f64::total_cmp);
            println!("{case:<10}{name:<26}{first:>11.0}{:>14.1}", samples[ROUNDS / 2]);
        }
        let [_, plugin, others @ ..] = runs.map(|(.., mut app)| sorted_places(&mut app));
        assert!(plugin.len() == ENTITIES && others.iter().all(|places| *places == plugin), "the ways disagree");
    }
}
