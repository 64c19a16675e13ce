use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::transforms::{self, *};
use glam::{Affine3A, Quat, Vec3};

pub fn register(suite: &mut Suite) {
    transforms::add::<Scene<false>, Scene<true>>(suite, "plain");
}

/// The rows are kept parents first, so a row is its own handle. Values are whole, as glam's arithmetic wants them.
struct Scene<const SPARSE: bool> {
    sorted: Sorted<u32, SPARSE>,
    translation: Vec<Vec3>,
    rotation: Vec<Quat>,
    global: Vec<Affine3A>,
}

impl<const SPARSE: bool> Transforms for Scene<SPARSE> {
    fn new() -> Self {
        let (translation, rotation, global) = (0..COUNT).map(node).map(|(t, r, g)| (t.0, r.0, g.0)).collect();
        Self { sorted: Sorted::new(0..COUNT as u32), translation, rotation, global }
    }
    fn tick(&mut self, movers: &[u32]) {
        if SPARSE {
            movers.iter().for_each(|&node| turn(&mut self.rotation[self.sorted.touch(node) as usize]));
        } else {
            self.rotation.iter_mut().for_each(turn);
        }
        let (translations, rotations, globals) = (&self.translation[..], &self.rotation[..], &mut self.global[..]);
        self.sorted.propagate(|node, parent| {
            let (row, parent) = (node as usize, parent.map(|parent| &globals[parent as usize]));
            globals[row] = global(parent, translations[row], rotations[row]);
        });
    }
    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        self.global.iter().for_each(|global| digest(&mut sum, global));
        sum.0
    }
}
