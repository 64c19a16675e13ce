use crate::engines::grids::{Index, Sorted, separate};
use crate::harness::Suite;
use crate::workloads::crowd::{self, *};
use glam::Vec2;
use hecs::World;

pub fn register(suite: &mut Suite) {
    crowd::add::<Field<Sorted<(), 1, true>>>(suite, "hecs");
    crowd::add::<Field<Sorted<(), 2, true>>>(suite, "hecs:wide");
    crowd::add::<Field<Sorted<(), 1, false>>>(suite, "hecs:branching");
}

struct Field<I>(World, I);

impl<I: Index<()>> Crowd for Field<I> {
    fn new(side: f32) -> Self {
        let mut world = World::new();
        world.spawn_batch(enemies(side));
        Self(world, I::new(side))
    }
    fn tick(&mut self) {
        let Self(world, index) = self;
        world.query_mut::<&mut Position>().into_iter().for_each(|p| mirror(&mut p.0));
        index.refill(world.query_mut::<&Position>().into_iter().map(|p| (p.0, ())));
        world.query_mut::<(&Position, &mut Push)>().into_iter().for_each(|(p, push)| separate(index, p.0, &mut push.0));
    }
    fn pushes(&mut self) -> Vec<Vec2> {
        self.0.query_mut::<&Push>().into_iter().map(|push| push.0).collect()
    }
}
