use crate::rng::Digest;
use crate::workloads::iterate::{Iterate, body};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("iterate");
}

#[inline(always)]
pub fn advance(e: advance::Row, _: &mut advance::Context) {
    crate::components::add_to(&mut e.position.0, &e.velocity.0);
}

pub struct Engine(World);

impl Iterate for Engine {
    fn new(n: usize) -> Self {
        let mut world = World::default();
        world.spawn_batch((0..n).map(body).map(|(p, v)| Body { position: Position(p.0), velocity: Velocity(v.0) }));
        Self(world)
    }
    fn step(&mut self) {
        self.0.tick();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.each::<Position>().for_each(|(_, position)| digest.add(0, &position.0));
        digest.0
    }
}
