use crate::harness::Suite;
use crate::workloads::all_pairs::{self, *};
use glam::Vec3;
use hecs::World;

pub fn register(suite: &mut Suite) {
    all_pairs::add::<Cluster>(suite, "hecs");
}

struct Cluster(World);

impl AllPairs for Cluster {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..COUNT).map(body));
        Self(world)
    }
    fn tick(&mut self) {
        let world = &mut self.0;
        {
            // The columns are borrowed once, where a nested query would borrow them for each body.
            let tables = world.archetypes().filter_map(|table| table.get::<&Position>().zip(table.get::<&Mass>()));
            let tables: Vec<_> = tables.collect();
            world.query::<(&Position, &mut Velocity)>().iter().for_each(|(p, v)| {
                let pulls = tables.iter().fold(Vec3::ZERO, |sum, (from, mass)| add_pulls(sum, p.0, from, mass));
                accelerate(&mut v.0, pulls);
            });
        }
        world.query_mut::<(&mut Position, &Velocity)>().into_iter().for_each(|(p, v)| drift(&mut p.0, v.0));
    }
    fn positions(&mut self) -> Vec<Vec3> {
        self.0.query_mut::<&Position>().into_iter().map(|p| p.0).collect()
    }
}
