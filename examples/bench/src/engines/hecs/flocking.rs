use crate::engines::sky::SkyGrid;
use crate::harness::Suite;
use crate::workloads::flocking::{self, *};
use glam::DVec2;
use hecs::World;

pub fn register(suite: &mut Suite) {
    flocking::add::<Sky>(suite, "hecs");
}

struct Sky(World, SkyGrid);

impl Flocking for Sky {
    fn new(size: Size) -> Self {
        let mut world = World::new();
        world.spawn_batch(birds(size));
        Self(world, SkyGrid::new(size))
    }
    /// The grid has copies, so one loop does both passes.
    fn step(&mut self) {
        let Self(world, grid) = self;
        grid.refill(world.query_mut::<(&Position, &Velocity)>().into_iter().map(|(p, v)| (p.0, v.0)));
        world.query_mut::<(&mut Position, &mut Velocity)>().into_iter().for_each(|(p, v)| {
            let sums = grid.look(p.0, v.0);
            fly(&mut p.0, &mut v.0, sums, grid.size.side);
        });
    }
    fn positions(&mut self) -> Vec<DVec2> {
        self.0.query_mut::<&Position>().into_iter().map(|p| p.0).collect()
    }
}
