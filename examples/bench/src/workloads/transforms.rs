//! One op: some nodes `turn`, and then every node's global transform is brought up to date, parents first. There are
//! 500 trees of 100 nodes, 6 deep.
//!
//! In `all`, a pass turns every node. In `sparse`, a different 1% are turned by handle on each tick, and with their
//! descendants about 5% need a new transform.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::{Affine3A, Quat, Vec3};
use std::hint::black_box;

pub const COUNT: usize = 50_000;
const LEVELS: [usize; 6] = [1, 3, 8, 18, 30, 40];
const TURN: Quat = Quat::from_xyzw(0.0, 0.02, 0.0, 0.9998);

components! { Translation(Vec3), Rotation(Quat), Global(Affine3A) }

pub trait Transforms: 'static {
    /// Spawns `node(0..COUNT)`, with the `parents`.
    fn new() -> Self;
    /// `movers` are the nodes to turn in `sparse`, once for each mention. `all` has none.
    fn tick(&mut self, movers: &[u32]);
    /// `digest` over all nodes.
    fn checksum(&mut self) -> u64;
}

pub fn node(i: usize) -> (Translation, Rotation, Global) {
    let [x, y, z, a, b, c] = [51, 52, 53, 54, 55, 56].map(|k| rng::unit(i as u64, k) - 0.5);
    (Translation(Vec3::new(x, y, z)), Rotation(Quat::from_xyzw(a, b, c, 1.0).normalize()), Global(Affine3A::IDENTITY))
}

/// The parent of each node, which comes before it.
pub fn parents() -> Vec<Option<u32>> {
    let mut parents = Vec::new();
    while parents.len() < COUNT {
        let mut above = 0..0;
        for width in LEVELS {
            let level = parents.len()..parents.len() + width;
            let pick = |i| above.clone().nth(rng::below(i as u64, 57, above.len())).map(|parent| parent as u32);
            parents.extend(level.clone().map(pick));
            above = level;
        }
    }
    parents
}

#[inline(always)]
pub fn turn(rotation: &mut Quat) {
    *rotation = (*rotation * TURN).normalize();
}

#[inline(always)]
pub fn global(parent: Option<&Affine3A>, translation: Vec3, rotation: Quat) -> Affine3A {
    let local = Affine3A::from_rotation_translation(rotation, translation);
    match parent {
        Some(parent) => *parent * local,
        None => local,
    }
}

pub fn digest(digest: &mut Digest, global: &Affine3A) {
    digest.add(0, &global.to_cols_array());
}

/// The list, parents first, that `plain` and the peers keep beside their worlds. With `SPARSE` it holds the dirty
/// stamps too, so that a node that stands still costs no look-up.
pub struct Sorted<H, const SPARSE: bool> {
    handles: Vec<H>,
    /// A root is its own parent.
    parents: Vec<u32>,
    stamps: Vec<u32>,
    now: u32,
}

impl<H: Copy, const SPARSE: bool> Sorted<H, SPARSE> {
    /// Every node starts dirty.
    pub fn new(handles: impl Iterator<Item = H>) -> Self {
        let parents = (0..).zip(parents()).map(|(node, parent)| parent.unwrap_or(node)).collect();
        Self { handles: handles.collect(), parents, stamps: vec![0; COUNT], now: 0 }
    }

    /// Marks a node dirty and gives its handle.
    #[inline(always)]
    pub fn touch(&mut self, node: u32) -> H {
        self.stamps[node as usize] = self.now;
        self.handles[node as usize]
    }

    /// Calls `update` with each node that needs it, and its parent.
    #[inline(always)]
    pub fn propagate(&mut self, mut update: impl FnMut(H, Option<H>)) {
        let (handles, stamps, now) = (&self.handles[..], &mut self.stamps[..], self.now);
        for (node, (&handle, &parent)) in handles.iter().zip(&self.parents).enumerate() {
            let parent = parent as usize;
            if SPARSE {
                if stamps[node] != now && stamps[parent] != now {
                    continue;
                }
                stamps[node] = now;
            }
            update(handle, (parent != node).then(|| handles[parent]));
        }
        self.now += 1;
    }
}

pub fn add<All: Transforms, Sparse: Transforms>(suite: &mut Suite, label: &'static str) {
    add_all::<All>(suite, label);
    add_sparse::<Sparse>(suite, label);
}

pub fn add_all<E: Transforms>(suite: &mut Suite, label: &'static str) {
    add_case::<E>(suite, label, "all", 0, 10);
}

pub fn add_sparse<E: Transforms>(suite: &mut Suite, label: &'static str) {
    add_case::<E>(suite, label, "sparse", COUNT / 100, 20);
}

fn add_case<E: Transforms>(suite: &mut Suite, label: &'static str, name: &str, movers: usize, ops: usize) {
    suite.add(format!("transforms/50k {name}"), label, move || {
        let mut engine = E::new();
        let mut draws = (0..).map(|draw| rng::below(draw, 58, COUNT) as u32);
        move |clock| {
            let script: Vec<Vec<u32>> = (0..=ops).map(|_| draws.by_ref().take(movers).collect()).collect();
            let mut script = script.iter();
            let mut op = || black_box(&mut engine).tick(script.next().unwrap());
            op();
            clock.time("", ops, op);
            engine.checksum()
        }
    });
}
