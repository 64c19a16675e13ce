use crate::engines::grids::{Index, Sorted, separate};
use crate::harness::Suite;
use crate::workloads::crowd::{self, *};
use gecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    crowd::add::<Field<Sorted<(), 1, true>>>(suite, "gecs");
    crowd::add::<Field<Sorted<(), 2, true>>>(suite, "gecs:wide");
    crowd::add::<Field<Sorted<(), 1, false>>>(suite, "gecs:branching");
}

ecs_world! {
    ecs_name!(Enemies);
    ecs_archetype!(Enemy, dyn, Position, Push);
}

struct Field<I>(Enemies, I);

impl<I: Index<()>> Crowd for Field<I> {
    fn new(side: f32) -> Self {
        let mut world = Enemies::default();
        enemies(side).for_each(|enemy| _ = world.enemy.create(enemy));
        Self(world, I::new(side))
    }
    fn tick(&mut self) {
        let (all, index) = (self.0.enemy.get_all_slices_mut(), &mut self.1);
        all.position.iter_mut().for_each(|p| mirror(&mut p.0));
        index.refill(all.position.iter().map(|p| (p.0, ())));
        all.position.iter().zip(all.push).for_each(|(p, push)| separate(index, p.0, &mut push.0));
    }
    fn pushes(&mut self) -> Vec<Vec2> {
        self.0.enemy.get_slice::<Push>().iter().map(|push| push.0).collect()
    }
}
