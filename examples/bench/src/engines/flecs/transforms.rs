use super::cached::Cached;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::transforms::{self, *};
use flecs_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    transforms::add::<Scene<false>, Scene<true>>(suite, "flecs");
}

/// `ChildOf` would make a table for each parent, and most have two children. So the nodes share one table, and the
/// sorted list holds places in `nodes`.
struct Scene<const SPARSE: bool> {
    sorted: Sorted<u32, SPARSE>,
    nodes: Vec<(Cached<Translation>, Cached<Rotation>, Cached<Global>)>,
    rotations: Query<&'static mut Rotation>,
    world: World,
}

impl<const SPARSE: bool> Transforms for Scene<SPARSE> {
    fn new() -> Self {
        let world = World::new();
        let (t, r, g): (Vec<_>, Vec<_>, Vec<_>) = (0..COUNT).map(node).collect();
        let entities = world.entity_bulk(COUNT as u32).set(&t).set(&r).set(&g).build();
        let nodes = entities
            .iter()
            .map(|&e| (Cached::new(&world, e), Cached::new(&world, e), Cached::new(&world, e)))
            .collect();
        Self { sorted: Sorted::new(0..COUNT as u32), nodes, rotations: world.query().set_cached().build(), world }
    }
    fn tick(&mut self, movers: &[u32]) {
        let Self { sorted, nodes, world, .. } = self;
        if SPARSE {
            for &node in movers {
                nodes[sorted.touch(node) as usize].1.edit(world, |rotation| turn(&mut rotation.0));
            }
        } else {
            self.rotations.each(|rotation| turn(&mut rotation.0));
        }
        sorted.propagate(|node, parent| {
            let parent = parent.map(|parent| nodes[parent as usize].2.get(world).0);
            let (translation, rotation, out) = &mut nodes[node as usize];
            let value = global(parent.as_ref(), translation.get(world).0, rotation.get(world).0);
            out.edit(world, |out| out.0 = value);
        });
    }
    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        self.world.each::<&Global>(|global| digest(&mut sum, &global.0));
        sum.0
    }
}
