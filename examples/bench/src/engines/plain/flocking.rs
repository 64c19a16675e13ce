use crate::engines::sky::SkyGrid;
use crate::harness::Suite;
use crate::workloads::flocking::{self, *};
use glam::DVec2;

pub fn register(suite: &mut Suite) {
    flocking::add::<Sky>(suite, "plain");
}

struct Sky((Vec<Position>, Vec<Velocity>), SkyGrid);

impl Flocking for Sky {
    fn new(size: Size) -> Self {
        let world = birds(size).collect();
        Self(world, SkyGrid::new(size))
    }
    /// The grid has copies, so one loop does both passes.
    fn step(&mut self) {
        let Self((position, velocity), grid) = self;
        grid.refill(position.iter().zip(&*velocity).map(|(p, v)| (p.0, v.0)));
        position.iter_mut().zip(velocity).for_each(|(p, v)| {
            let sums = grid.look(p.0, v.0);
            fly(&mut p.0, &mut v.0, sums, grid.size.side);
        });
    }
    fn positions(&mut self) -> Vec<DVec2> {
        self.0.0.iter().map(|p| p.0).collect()
    }
}
