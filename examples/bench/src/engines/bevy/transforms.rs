use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::transforms::{self, *};
use bevy_ecs::prelude::*;

pub fn register(suite: &mut Suite) {
    transforms::add::<Scene<false>, Scene<true>>(suite, "bevy");
}

/// The sorted list stands in for `ChildOf`, and spares each node the look-up of its `Children`.
struct Scene<const SPARSE: bool> {
    sorted: Sorted<Entity, SPARSE>,
    rotations: QueryState<&'static mut Rotation>,
    nodes: QueryState<(&'static Translation, &'static Rotation, &'static mut Global)>,
    world: World,
}

impl<const SPARSE: bool> Transforms for Scene<SPARSE> {
    fn new() -> Self {
        let mut world = World::new();
        let sorted = Sorted::new(world.spawn_batch((0..COUNT).map(node)));
        Self { sorted, rotations: world.query(), nodes: world.query(), world }
    }
    fn tick(&mut self, movers: &[u32]) {
        let Self { sorted, world, .. } = self;
        if SPARSE {
            let mut rotations = self.rotations.query_mut(&mut *world);
            for &node in movers {
                turn(&mut rotations.get_mut(sorted.touch(node)).unwrap().bypass_change_detection().0);
            }
        } else {
            for mut column in self.rotations.contiguous_iter_mut(world).unwrap() {
                column.bypass_change_detection().iter_mut().for_each(|rotation| turn(&mut rotation.0));
            }
        }
        let mut nodes = self.nodes.query_mut(&mut *world);
        sorted.propagate(|node, parent| {
            let parent = parent.map(|parent| nodes.get(parent).unwrap().2.0);
            let (translation, rotation, mut out) = nodes.get_mut(node).unwrap();
            out.bypass_change_detection().0 = global(parent.as_ref(), translation.0, rotation.0);
        });
    }
    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        self.nodes.iter(&self.world).for_each(|(_, _, global)| digest(&mut sum, &global.0));
        sum.0
    }
}
