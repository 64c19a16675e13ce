use crate::workloads::{iterate::body, random_access};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("random_access");
}

pub struct Engine(World, Vec<Id<Body>>);

impl random_access::RandomAccess for Engine {
    fn new(order: &[u32]) -> Self {
        let mut world = World::default();
        let bodies = (0..order.len()).map(body).map(|(p, v)| Body { position: Position(p.0), velocity: Velocity(v.0) });
        let ids = world.spawn_batch(bodies);
        Self(world, random_access::arrange(&ids, order))
    }
    fn sum(&mut self) -> u64 {
        self.1.iter().map(|&id| random_access::bits(self.0.get::<Position>(id).unwrap().0)).sum()
    }
}
