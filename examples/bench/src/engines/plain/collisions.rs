use crate::engines::grids::BodyGrid;
use crate::harness::Suite;
use crate::workloads::collisions::{self, *};
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    collisions::add::<Field>(suite, "plain");
}

struct Field((Vec<Position>, Vec<Radius>, Vec<Push>), BodyGrid);

impl Bodies for Field {
    fn new() -> Self {
        let world = bodies().collect();
        Self(world, BodyGrid::new())
    }
    fn tick(&mut self) {
        let Self((position, radius, push), grid) = self;
        position.iter_mut().for_each(|p| mirror(&mut p.0));
        grid.refill(position.iter().zip(&*radius).map(|(p, r)| (p.0, r.0)));
        position.iter().zip(radius).zip(push).for_each(|((p, r), push)| grid.collide(p.0, r.0, &mut push.0));
    }
    fn pushes(&mut self) -> Vec<Vec2> {
        self.0.2.iter().map(|push| push.0).collect()
    }
}
