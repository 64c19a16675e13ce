use crate::workloads::collisions::{self as game, Bodies};
use ecs::*;
use glam::Vec2;

mod ecs {
    ecsgen_runtime::include_schema!("collisions");
}

#[inline(always)]
pub fn mirror(e: mirror::Row, _: &mut mirror::Context) {
    game::mirror(&mut e.position.0);
}

#[inline(always)]
pub fn collide(e: collide::Pair, _: &mut collide::Context) {
    e.source.push.0 += game::push(e.source.position.0, e.target.position.0, e.source.radius.0 + e.target.radius.0);
}

pub struct Engine(World);

impl Bodies for Engine {
    fn new() -> Self {
        let mut world = World::default();
        for (position, radius, push) in game::bodies() {
            world.spawn(Body { position: Position(position.0), radius: Radius(radius.0), push: Push(push.0) });
        }
        Self(world)
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn pushes(&mut self) -> Vec<Vec2> {
        self.0.each::<Push>().map(|(_, push)| push.0).collect()
    }
}
