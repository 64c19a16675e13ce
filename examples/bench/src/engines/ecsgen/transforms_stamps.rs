use crate::rng::Digest;
use crate::workloads::transforms::{self as game, Transforms};
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("transforms_stamps");
}

#[inline(always)]
pub fn stamp(e: stamp::Row, cx: &mut stamp::Context) {
    e.moved.0 = cx.time.step as u32;
}

#[inline(always)]
pub fn place_roots(e: place_roots::Row, _: &mut place_roots::Context) {
    e.global.0 = game::global(None, e.translation.0, e.rotation.0);
}

#[inline(always)]
pub fn place_children(e: place_children::Pair, cx: &mut place_children::Context) {
    let now = cx.time.step as u32;
    if e.source.moved.0 == now || e.target.moved.0 == now {
        e.source.moved.0 = now;
        e.source.global.0 = game::global(Some(&e.target.global.0), e.source.translation.0, e.source.rotation.0);
    }
}

pub struct Engine(World, Vec<Id<Node>>);

impl Transforms for Engine {
    fn new() -> Self {
        let mut world = World::default();
        let nodes = world.spawn_batch((0..game::COUNT).map(game::node).map(|(t, r, g)| Node {
            translation: Translation(t.0),
            rotation: Rotation(r.0),
            global: Global(g.0),
            moved: Moved(0),
        }));
        for (&node, parent) in nodes.iter().zip(game::parents()) {
            if let Some(parent) = parent {
                world.link(node, ChildOf, nodes[parent as usize]).unwrap();
            }
        }
        Self(world, nodes)
    }
    fn tick(&mut self, movers: &[u32]) {
        for &node in movers {
            game::turn(&mut self.0.get_mut::<Rotation>(self.1[node as usize]).unwrap().0);
        }
        self.0.tick();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.each::<Global>().for_each(|(_, global)| game::digest(&mut digest, &global.0));
        digest.0
    }
}
