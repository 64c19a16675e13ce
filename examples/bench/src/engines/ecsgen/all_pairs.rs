use crate::workloads::all_pairs::{self as game, AllPairs};
use ecs::*;
use glam::Vec3;

mod ecs {
    ecsgen_runtime::include_schema!("all_pairs");
}

#[inline(always)]
pub fn attract(e: attract::Row, cx: &mut attract::Context) {
    let mut pulls = Vec3::ZERO;
    for other in cx.others.iter() {
        pulls += game::pull(e.position.0, other.position.0, other.mass.0);
    }
    game::accelerate(&mut e.velocity.0, pulls);
}

#[inline(always)]
pub fn drift(e: drift::Row, _: &mut drift::Context) {
    game::drift(&mut e.position.0, e.velocity.0);
}

pub struct Engine(World);

impl AllPairs for Engine {
    fn new() -> Self {
        let mut world = World::default();
        for (p, v, mass) in (0..game::COUNT).map(game::body) {
            world.spawn(Body { position: Position(p.0), velocity: Velocity(v.0), mass: Mass(mass.0) });
        }
        Self(world)
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn positions(&mut self) -> Vec<Vec3> {
        self.0.each::<Position>().map(|(_, p)| p.0).collect()
    }
}
