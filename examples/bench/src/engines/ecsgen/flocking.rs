use crate::workloads::flocking::{self as game, Flocking, Size};
use ecs::*;
use glam::DVec2;

mod ecs {
    ecsgen_runtime::include_schema!("flocking");
}

#[inline(always)]
pub fn look(e: look::Pair, _: &mut look::Context) {
    let influence = game::influence(e.offset.into(), e.target.velocity.0);
    e.source.sums.count += influence.count;
    e.source.sums.offsets += influence.offsets;
    e.source.sums.velocities += influence.velocities;
    e.source.sums.crowding += influence.crowding;
}

#[inline(always)]
pub fn fly(e: fly::Row, cx: &mut fly::Context) {
    let Sums { count, offsets, velocities, crowding } = std::mem::take(e.sums);
    game::fly(&mut e.position.0, &mut e.velocity.0, game::Sums { count, offsets, velocities, crowding }, cx.sky.side);
}

pub struct Engine(World);

impl Flocking for Engine {
    fn new(size: Size) -> Self {
        let mut world = World::new(Resources { sky: Sky { side: size.side, sight: size.sight } });
        for (p, v) in game::birds(size) {
            world.spawn(Bird { position: Position(p.0), velocity: Velocity(v.0), sums: Sums::default() });
        }
        Self(world)
    }
    fn step(&mut self) {
        self.0.tick();
    }
    fn positions(&mut self) -> Vec<DVec2> {
        self.0.each::<Position>().map(|(_, p)| p.0).collect()
    }
}
