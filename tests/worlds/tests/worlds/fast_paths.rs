//! A vector loop that runs dry, fetches optional components or follows handles gives what a plain loop does.

macro_rules! game {
    ($module:ident, $schema:literal) => {
        pub mod $module {
            use ecs::*;
            use ecsgen_runtime::{Rng, Threading};
            use glam::Vec2;

            mod ecs {
                ecsgen_runtime::include_schema!($schema);
            }

            pub const CODE: &str = include_str!(concat!(env!("OUT_DIR"), "/ecsgen/", $schema, "/systems.rs"));

            #[inline(always)]
            pub fn burn(mut e: burn::Row, cx: &mut burn::Context) {
                e.fuse.0 += cx.rng.u32() % 3;
                cx.burnt.0 += u64::from(e.fuse.0);
                if let Some(boost) = e.boost {
                    e.spot.x += boost.by * f32::from(boost.left);
                }
                if e.fuse.0 % 17 == 0 {
                    cx.pop.send(Pop { who: e.entity(), number: e.fuse.0 });
                    let heir = cx.commands.spawn(Spark { quarry: Quarry(Some(e.entity())), ..Spark::default() });
                    cx.commands.move_to(heir, Mood::Wild);
                    cx.pop.send(Pop { who: heir.entity(), number: cx.rng.u32() });
                    e.fuse.0 += 1;
                }
                if cx.rng.chance(0.1) {
                    e.despawn();
                } else if cx.rng.chance(0.2) {
                    e.move_to(Side::Right);
                }
            }

            #[inline(always)]
            pub fn aim(e: aim::Row, _: &mut aim::Context) {
                let lead = e.quarry_boost.map_or(0.0, |boost| boost.by);
                e.aim.0 = e.quarry_spot.map_or(Vec2::NEG_ONE, |spot| spot.0 - e.spot.0 + lead);
            }

            #[inline(always)]
            pub fn rage(e: rage::Row, cx: &mut rage::Context) {
                if cx.rng.chance(0.3) {
                    e.heat.0 += cx.pop.iter().len() as f32;
                }
                if cx.rng.chance(0.1) {
                    cx.pop.send(Pop { who: e.entity(), number: 0 });
                    cx.commands.insert(e.entity(), Boost { by: e.heat.0, left: 2 });
                }
            }

            #[inline(always)]
            pub fn ride(mut e: ride::Pair, cx: &mut ride::Context) {
                e.source.spot.0 += e.target.spot.0 + e.source.boost.map_or(0.0, |boost| boost.by);
                if e.target.fuse.0 % 5 == 0 {
                    cx.commands.unlink::<Rides>(e.source.id(), e.target.id());
                    e.target.move_to(Side::Left);
                }
            }

            pub fn watch(e: watch::Row, cx: &mut watch::Context) {
                cx.digest.0 = cx.digest.0.wrapping_mul(31).wrapping_add(e.entity().to_bits());
            }

            pub fn listen(cx: &mut listen::Context) {
                for pop in cx.pop {
                    cx.digest.0 = cx.digest.0.wrapping_mul(31).wrapping_add(pop.who.to_bits() + u64::from(pop.number));
                }
            }

            /// The whole world as text, after each step.
            pub fn history(count: usize, threading: Threading) -> Vec<String> {
                let (mut world, mut rng, mut all) = (World::default(), Rng::new(count as u64), Vec::new());
                world.set_threading(threading);
                for number in 0..count {
                    let (spot, boost) = (Spot(Vec2::new(rng.f32(), 1.0)), Boost { by: rng.f32(), left: 3 });
                    let rocket = world.spawn(Rocket { fuse: Fuse(number as u32), spot, boost });
                    all.extend([rocket.entity(), world.spawn(Stone { spot }).entity()]);
                    all.extend([
                        world.spawn(Ghost::default()).entity(),
                        world.spawn(Ghost::default().with(spot)).entity(),
                    ]);
                    let spark = Spark { quarry: Quarry(rng.pick(&all).copied()), spot, ..Spark::default() };
                    all.push(world.spawn(spark.linked(Rides, rocket)).unwrap().entity());
                }
                let step = |_| {
                    world.tick();
                    let entities = world.entities().map(|entity| world.dump(entity).to_string());
                    entities.chain([format!("{:?}", world.resources)]).collect()
                };
                (0..8).map(step).collect()
            }
        }
    };
}

game!(fast, "fast_paths");
game!(slow, "slow_paths");

use ecsgen_runtime::Threading;

#[test]
fn vector_loops_give_what_plain_loops_do() {
    for call in ["rt::each_flagged(", ".fetch(", ".behind(|i|", ".fetch_full("] {
        assert!(fast::CODE.contains(call) && !slow::CODE.contains(call), "{call}");
    }
    for count in [1, 5, 70, 300] {
        let expected = slow::history(count, Threading::Never);
        assert!(fast::history(count, Threading::Never) == expected, "{count} of each");
        assert!(fast::history(count, Threading::Always) == expected, "{count} of each, on threads");
    }
}

#[test]
fn runs_of_more_than_a_block_do_too() {
    assert!(fast::history(4500, Threading::Never) == slow::history(4500, Threading::Never));
}
