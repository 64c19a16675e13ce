use std::ops::Range;

use crate::workloads::{random_access, tracked};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("realistic_tick");
}

#[inline(always)]
pub fn sum_positions(e: sum_positions::Row, cx: &mut sum_positions::Context) {
    cx.sums[0] += u64::from(e.position[0].to_bits());
}

#[inline(always)]
pub fn sum_health(e: sum_health::Row, cx: &mut sum_health::Context) {
    cx.sums[1] += e.health.0 as u64;
}

#[inline(always)]
pub fn sum_mana(e: sum_mana::Row, cx: &mut sum_mana::Context) {
    cx.sums[2] += e.mana.0 as u64;
}

pub struct Engine(World, Vec<Id<Unit>>);

impl tracked::RealisticTick for Engine {
    fn new(n: usize) -> Self {
        let mut world = World::default();
        let ids = world.spawn_batch((0..n).map(tracked::unit).map(|(p, v, h, m)| Unit {
            position: Position(p.0),
            velocity: Velocity(v.0),
            health: Health(h.0),
            mana: Mana(m.0),
        }));
        // A new component counts as changed, which this workload leaves out.
        world.tick();
        Self(world, ids)
    }
    fn arrange(&mut self, order: &[u32]) {
        self.1 = random_access::arrange(&self.1, order);
    }
    fn tick(&mut self, [a, b, c]: [Range<usize>; 3]) -> [u64; 3] {
        let Self(world, ids) = self;
        ids[a].iter().for_each(|&id| world.get_mut::<Position>(id).unwrap()[0] += 1.0);
        ids[b].iter().for_each(|&id| world.get_mut::<Health>(id).unwrap().0 -= 1);
        ids[c].iter().for_each(|&id| world.get_mut::<Mana>(id).unwrap().0 += 1);
        world.resources.sums.0 = [0; 3];
        world.tick();
        world.resources.sums.0
    }
}
