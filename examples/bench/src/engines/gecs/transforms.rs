use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::transforms::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    transforms::add::<Scene<false>, Scene<true>>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Nodes);
    ecs_archetype!(Node, dyn, Translation, Rotation, Global);
}

pub struct Scene<const SPARSE: bool>(Sorted<Entity<Node>, SPARSE>, Nodes);

impl<const SPARSE: bool> Transforms for Scene<SPARSE> {
    fn new() -> Self {
        let mut world = Nodes::default();
        Self(Sorted::new((0..COUNT).map(|i| world.node.create(node(i)))), world)
    }
    fn tick(&mut self, movers: &[u32]) {
        let (sorted, nodes) = (&mut self.0, &mut self.1.node);
        if SPARSE {
            movers.iter().for_each(|&node| turn(&mut nodes.view(sorted.touch(node)).unwrap().rotation.0));
        } else {
            nodes.get_slice_mut::<Rotation>().iter_mut().for_each(|rotation| turn(&mut rotation.0));
        }
        let (translations, rotations) = (nodes.borrow_slice::<Translation>(), nodes.borrow_slice::<Rotation>());
        let mut globals = nodes.borrow_slice_mut::<Global>();
        let (translations, rotations, globals) = (&*translations, &*rotations, &mut *globals);
        sorted.propagate(|node, parent| {
            let parent = parent.map(|parent| &globals[nodes.resolve(parent).unwrap()].0);
            let row = nodes.resolve(node).unwrap();
            globals[row].0 = global(parent, translations[row].0, rotations[row].0);
        });
    }
    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        self.1.node.get_slice::<Global>().iter().for_each(|global| digest(&mut sum, &global.0));
        sum.0
    }
}
