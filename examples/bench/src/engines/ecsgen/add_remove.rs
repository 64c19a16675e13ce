use crate::rng::Digest;
use crate::workloads::add_remove::AddRemove;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("add_remove");
}

pub struct Engine(World, Vec<Id<Thing>>);

impl AddRemove for Engine {
    fn new(n: usize) -> Self {
        let mut world = World::default();
        let ids = world.spawn_batch((0..n).map(|i| Thing { data: Data(i as f32) }));
        Self(world, ids)
    }
    fn add(&mut self) {
        for (i, &id) in self.1.iter().enumerate() {
            self.0.insert(id, Extra(i as u32 as f32)).unwrap();
        }
    }
    fn remove(&mut self) {
        for &id in &self.1 {
            self.0.remove::<Extra>(id).unwrap();
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.query::<Things>().iter().for_each(|e| digest.add(0, &[e.data.0, e.extra.map_or(-1.0, |extra| extra.0)]));
        digest.0
    }
}
