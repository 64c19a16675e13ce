use crate::engines::grids::BodyGrid;
use crate::harness::Suite;
use crate::workloads::collisions::{self, *};
use gecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    collisions::add::<Field>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Balls);
    ecs_archetype!(Ball, dyn, Position, Radius, Push);
}

struct Field(Balls, BodyGrid);

impl Bodies for Field {
    fn new() -> Self {
        let mut world = Balls::default();
        bodies().for_each(|body| _ = world.ball.create(body));
        Self(world, BodyGrid::new())
    }
    fn tick(&mut self) {
        let (all, grid) = (self.0.ball.get_all_slices_mut(), &mut self.1);
        let (position, radius, push) = (all.position, all.radius, all.push);
        position.iter_mut().for_each(|p| mirror(&mut p.0));
        grid.refill(position.iter().zip(&*radius).map(|(p, r)| (p.0, r.0)));
        position.iter().zip(radius).zip(push).for_each(|((p, r), push)| grid.collide(p.0, r.0, &mut push.0));
    }
    fn pushes(&mut self) -> Vec<Vec2> {
        self.0.ball.get_slice::<Push>().iter().map(|push| push.0).collect()
    }
}
