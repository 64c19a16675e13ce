//! A system over an optional component that 100 entities hold, among 10,000 and among a million.

use std::hint::black_box;

use crate::harness::Suite;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("rare");
}

const HOLDERS: usize = 100;

#[inline(always)]
pub fn fester(e: fester::Row, _: &mut fester::Context) {
    e.health.0 = e.health.wrapping_sub(e.poison.0);
}

pub fn register(suite: &mut Suite) {
    for (case, n) in [("rare_optional/10k", 10_000), ("rare_optional/1M", 1_000_000)] {
        suite.add(case.into(), "ecsgen", move || {
            let mut world = World::default();
            let units = world.spawn_batch((0..n).map(|_| Unit::default()));
            units.iter().step_by(n / HOLDERS).for_each(|&unit| world.insert(unit, Poison(1)).unwrap());
            move |clock| {
                clock.time("", 1000, || black_box(&mut world).tick());
                world.get::<Health>(units[0]).unwrap().0.into()
            }
        });
    }
}
