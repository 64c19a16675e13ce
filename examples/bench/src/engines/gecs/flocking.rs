use crate::engines::sky::SkyGrid;
use crate::harness::Suite;
use crate::workloads::flocking::{self, *};
use gecs::prelude::*;
use glam::DVec2;

pub fn register(suite: &mut Suite) {
    flocking::add::<Sky>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Birds);
    ecs_archetype!(Bird, dyn, Position, Velocity);
}

struct Sky(Birds, SkyGrid);

impl Flocking for Sky {
    fn new(size: Size) -> Self {
        let mut world = Birds::default();
        birds(size).for_each(|bird| _ = world.bird.create(bird));
        Self(world, SkyGrid::new(size))
    }
    /// The grid has copies, so one loop does both passes.
    fn step(&mut self) {
        let (all, grid) = (self.0.bird.get_all_slices_mut(), &mut self.1);
        grid.refill(all.position.iter().zip(&*all.velocity).map(|(p, v)| (p.0, v.0)));
        all.position.iter_mut().zip(all.velocity).for_each(|(p, v)| {
            let sums = grid.look(p.0, v.0);
            fly(&mut p.0, &mut v.0, sums, grid.size.side);
        });
    }
    fn positions(&mut self) -> Vec<DVec2> {
        self.0.bird.get_slice::<Position>().iter().map(|p| p.0).collect()
    }
}
