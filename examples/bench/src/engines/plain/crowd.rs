use crate::engines::grids::{Index, Sorted, separate};
use crate::harness::Suite;
use crate::workloads::crowd::{self, *};
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    crowd::add::<Field<Sorted<(), 1, true>>>(suite, "plain");
    crowd::add::<Field<Sorted<(), 2, true>>>(suite, "plain:wide");
    crowd::add::<Field<Sorted<(), 1, false>>>(suite, "plain:branching");
}

struct Field<I>((Vec<Position>, Vec<Push>), I);

impl<I: Index<()>> Crowd for Field<I> {
    fn new(side: f32) -> Self {
        let world = enemies(side).collect();
        Self(world, I::new(side))
    }
    fn tick(&mut self) {
        let Self((position, push), index) = self;
        position.iter_mut().for_each(|p| mirror(&mut p.0));
        index.refill(position.iter().map(|p| (p.0, ())));
        position.iter().zip(push).for_each(|(p, push)| separate(index, p.0, &mut push.0));
    }
    fn pushes(&mut self) -> Vec<Vec2> {
        self.0.1.iter().map(|push| push.0).collect()
    }
}
