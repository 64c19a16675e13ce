use crate::rng::Digest;
use crate::workloads::{iterate::body, steer};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("steer");
}

#[inline(always)]
pub fn head_for_centre(e: head_for_centre::Row, cx: &mut head_for_centre::Context) {
    cx.arrived.0 += steer::steer(&e.position.0, &mut e.velocity.0);
}

pub struct Engine(World);

impl steer::Steer for Engine {
    fn new(n: usize) -> Self {
        let mut world = World::default();
        world.spawn_batch((0..n).map(body).map(|(p, v)| Body { position: Position(p.0), velocity: Velocity(v.0) }));
        Self(world)
    }
    fn step(&mut self) -> u32 {
        self.0.tick();
        std::mem::take(&mut self.0.resources.arrived.0)
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.each::<Velocity>().for_each(|(_, velocity)| digest.add(0, &velocity.0));
        digest.0
    }
}
