use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::transforms::{self, *};
use hecs::{Entity, World};

pub fn register(suite: &mut Suite) {
    transforms::add::<Scene<false>, Scene<true>>(suite, "hecs");
}

struct Scene<const SPARSE: bool>(Sorted<Entity, SPARSE>, World);

impl<const SPARSE: bool> Transforms for Scene<SPARSE> {
    fn new() -> Self {
        let mut world = World::new();
        Self(Sorted::new(world.spawn_batch((0..COUNT).map(node))), world)
    }
    fn tick(&mut self, movers: &[u32]) {
        let Self(sorted, world) = self;
        if SPARSE {
            let mut rotations = world.view_mut::<&mut Rotation>();
            movers.iter().for_each(|&node| turn(&mut rotations.get_mut(sorted.touch(node)).unwrap().0));
        } else {
            world.query_mut::<&mut Rotation>().into_iter().for_each(|rotation| turn(&mut rotation.0));
        }
        let mut nodes = world.view_mut::<(&Translation, &Rotation, &mut Global)>();
        sorted.propagate(|node, parent| {
            let parent = parent.map(|parent| nodes.get_mut(parent).unwrap().2.0);
            let (translation, rotation, out) = nodes.get_mut(node).unwrap();
            out.0 = global(parent.as_ref(), translation.0, rotation.0);
        });
    }
    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        self.1.query_mut::<&Global>().into_iter().for_each(|global| digest(&mut sum, &global.0));
        sum.0
    }
}
