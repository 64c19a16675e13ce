use crate::harness::Suite;
use crate::workloads::state_data::{self, *};
use flecs_ecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    state_data::add::<Matching>(suite, "flecs:enum");
}

struct Matching(Query<(&'static mut Position, &'static Seed, &'static mut Brain)>, #[allow(dead_code)] World);

impl StateData for Matching {
    fn new() -> Self {
        let world = World::new();
        let (positions, seeds, brains): (Vec<_>, Vec<_>, Vec<_>) =
            (0..COUNT).map(enemy).map(|(p, seed, mode)| (p, seed, Brain(mode))).collect();
        world.entity_bulk(COUNT).set(&positions).set(&seeds).set(&brains).build();
        Self(world.query().set_cached().build(), world)
    }
    fn tick(&mut self) {
        self.0.each(|(p, seed, brain)| think(&mut p.0, seed.0, &mut brain.0));
    }
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, Mode)) {
        self.0.each(|(p, seed, brain)| see(seed.0, p.0, brain.0));
    }
}
