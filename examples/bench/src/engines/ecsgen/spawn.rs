use crate::components as shared;
use crate::rng::Digest;
use crate::workloads::spawn::{self, COUNT};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("spawn");
}

#[inline(always)]
fn thing(i: usize) -> Thing {
    let (t, p, r, v) = spawn::bundle(i);
    Thing { transform: Transform(t.0), position: Position(p.0), rotation: Rotation(r.0), velocity: Velocity(v.0) }
}

pub struct Engine(World, Vec<Id<Thing>>);

impl spawn::Spawn for Engine {
    fn new() -> Self {
        Self(World::default(), Vec::with_capacity(COUNT))
    }
    fn spawn_each(&mut self, n: usize) {
        (0..n).for_each(|i| self.1.push(self.0.spawn(thing(i))));
    }
    fn spawn_batch(&mut self, n: usize) {
        self.1 = self.0.spawn_batch((0..n).map(thing));
    }
    fn despawn_each(&mut self) {
        self.1.drain(..).for_each(|id| self.0.despawn(id).unwrap());
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for e in self.0.query::<Things>() {
            let (transform, position) = (shared::Transform(e.transform.0), shared::Position(e.position.0));
            spawn::digest(
                &mut digest,
                (transform, position, shared::Rotation(e.rotation.0), shared::Velocity(e.velocity.0)),
            );
        }
        digest.0
    }
}
