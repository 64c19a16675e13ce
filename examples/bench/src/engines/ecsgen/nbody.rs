use crate::workloads::nbody::{self as game, NBody};
use ecs::*;
use glam::Vec3;

mod ecs {
    ecsgen_runtime::include_schema!("nbody");
}

#[inline(always)]
pub fn gravity(e: gravity::Pair, _: &mut gravity::Context) {
    e.source.force.0 += game::pull(e.source.position.0, e.target.position.0, e.target.mass.0);
}

#[inline(always)]
pub fn integrate(e: integrate::Row, _: &mut integrate::Context) {
    game::integrate(&mut e.position.0, &mut e.velocity.0, &mut e.force.0);
}

pub struct Engine(World);

impl NBody for Engine {
    fn new() -> Self {
        let mut world = World::default();
        for (p, v, mass, force) in (0..game::COUNT).map(game::body) {
            let (position, velocity) = (Position(p.0), Velocity(v.0));
            world.spawn(Body { position, velocity, mass: Mass(mass.0), force: Force(force.0) });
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
