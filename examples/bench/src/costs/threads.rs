//! One game with and without the "parallel" feature: two light systems side by side, or a heavy one split by rows.

macro_rules! game {
    ($module:ident, $schema:literal) => {
        pub mod $module {
            use crate::harness::Suite;
            use crate::rng::{Digest, unit};
            use ecs::*;

            mod ecs {
                ecsgen_runtime::include_schema!($schema);
            }

            #[inline(always)]
            pub fn left(e: left::Row, _: &mut left::Context) {
                e.left.0 += 1.0;
            }

            #[inline(always)]
            pub fn right(e: right::Row, _: &mut right::Context) {
                e.right.0 -= 1.0;
            }

            #[inline(always)]
            pub fn churn(e: churn::Row, _: &mut churn::Context) {
                for _ in 0..24 {
                    e.seed.0 = (3.9 * e.seed.0 * (1.0 - e.seed.0)).sqrt();
                }
            }

            pub fn register(suite: &mut Suite, label: &'static str) {
                let cases = [
                    ("threads/light_10k", 10_000, 1000, false),
                    ("threads/heavy_100", 100, 2000, true),
                    ("threads/heavy_1M", 1_000_000, 4, true),
                ];
                for (case, n, ops, heavy) in cases {
                    suite.add(case.into(), label, move || {
                        let mut world = World::default();
                        System::ALL
                            .iter()
                            .for_each(|&system| world.set_enabled(system, (system == System::Churn) == heavy));
                        world.spawn_batch((0..n).map(|i| Cell { seed: Seed(unit(i, 1)), ..Cell::default() }));
                        move |clock| {
                            clock.time("", ops, || std::hint::black_box(&mut world).tick());
                            let mut digest = Digest::default();
                            world.each::<Seed>().for_each(|(_, seed)| digest.add(0, &[seed.0]));
                            digest.0
                        }
                    });
                }
            }
        }
    };
}

game!(one, "threads_one");
game!(many, "threads_many");

pub fn register(suite: &mut crate::harness::Suite) {
    one::register(suite, "ecsgen");
    many::register(suite, "ecsgen:parallel");
}
