use crate::workloads::grid::{self as game, Flock};
use ecs::*;
use glam::Vec2;

mod ecs {
    ecsgen_runtime::include_schema!("grid");
}

pub fn empty(cx: &mut empty::Context) {
    cx.cells.0.iter_mut().for_each(Vec::clear);
}

#[inline(always)]
pub fn fill(e: fill::Row, cx: &mut fill::Context) {
    cx.cells.0[game::cell(e.position.0)].push(e.entity());
}

#[inline(always)]
pub fn separate(e: separate::Row, cx: &mut separate::Context) {
    let mut pushes = Vec2::ZERO;
    game::around(&cx.cells.0, e.position.0, |handles| {
        for &handle in handles {
            if let Some(other) = cx.boids.get(handle) {
                pushes += game::push(e.position.0, other.position.0);
            }
        }
    });
    game::swerve(&mut e.velocity.0, pushes);
}

#[inline(always)]
pub fn glide(e: glide::Row, _: &mut glide::Context) {
    game::glide(&mut e.position.0, &mut e.velocity.0);
}

pub struct Engine(World);

impl Flock for Engine {
    fn new() -> Self {
        let mut world = World::new(Resources { cells: Cells(game::empty_cells()) });
        for (p, v) in (0..game::COUNT).map(game::boid) {
            world.spawn(Boid { position: Position(p.0), velocity: Velocity(v.0) });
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
