use crate::workloads::tracked;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("dense_tracked");
}

#[inline(always)]
pub fn advance(e: advance::Row, _: &mut advance::Context) {
    crate::components::add_to(&mut e.position.0, &e.velocity.0);
}

#[inline(always)]
pub fn sum_positions(e: sum_positions::Row, cx: &mut sum_positions::Context) {
    cx.sums[0] += u64::from(e.position[0].to_bits());
}

pub struct Engine(World);

impl tracked::DenseTracked for Engine {
    fn new(n: usize) -> Self {
        let mut world = World::default();
        world.spawn_batch((0..n).map(tracked::unit).map(|(p, v, h, m)| Unit {
            position: Position(p.0),
            velocity: Velocity(v.0),
            health: Health(h.0),
            mana: Mana(m.0),
        }));
        Self(world)
    }
    fn tick(&mut self) -> u64 {
        self.0.tick();
        std::mem::take(&mut self.0.resources.sums[0])
    }
}
