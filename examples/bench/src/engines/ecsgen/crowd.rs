use crate::workloads::crowd::{self as game, Crowd};
use ecs::*;
use glam::Vec2;

mod ecs {
    ecsgen_runtime::include_schema!("crowd");
}

#[inline(always)]
pub fn mirror(e: mirror::Row, _: &mut mirror::Context) {
    game::mirror(&mut e.position.0);
}

#[inline(always)]
pub fn separate(e: separate::Pair, _: &mut separate::Context) {
    e.source.push.0 += game::push(e.source.position.0, e.target.position.0);
}

pub struct Engine(World);

impl Crowd for Engine {
    fn new(side: f32) -> Self {
        let mut world = World::default();
        for (position, push) in game::enemies(side) {
            world.spawn(Enemy { position: Position(position.0), push: Push(push.0) });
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
