use crate::workloads::boids::{self as game, Boids};
use ecs::*;
use glam::Vec2;

mod ecs {
    ecsgen_runtime::include_schema!("boids");
}

#[inline(always)]
pub fn flock(e: flock::Pair, _: &mut flock::Context) {
    let influence = game::influence(e.source.position.0, e.target.position.0, e.target.velocity.0);
    e.source.steering.count += influence.count;
    e.source.steering.offsets += influence.offsets;
    e.source.steering.velocities += influence.velocities;
    e.source.steering.crowding += influence.crowding;
}

#[inline(always)]
pub fn fly(e: fly::Row, _: &mut fly::Context) {
    let Steering { count, offsets, velocities, crowding } = std::mem::take(e.steering);
    game::fly(&mut e.position.0, &mut e.velocity.0, game::Steering { count, offsets, velocities, crowding });
}

pub struct Engine(World);

impl Boids for Engine {
    fn new() -> Self {
        let mut world = World::default();
        for (p, v, _) in (0..game::COUNT).map(game::boid) {
            world.spawn(Boid { position: Position(p.0), velocity: Velocity(v.0), steering: Steering::default() });
        }
        Self(world)
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.0.each::<Position>().map(|(_, p)| p.0).collect()
    }
}
