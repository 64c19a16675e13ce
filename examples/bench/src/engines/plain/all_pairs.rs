use crate::harness::Suite;
use crate::workloads::all_pairs::{self, *};
use glam::Vec3;

pub fn register(suite: &mut Suite) {
    all_pairs::add::<Cluster>(suite, "plain");
}

/// Whole vectors, because the order of the sum keeps the inner loop from vectorising over bodies.
struct Cluster {
    position: Vec<Position>,
    velocity: Vec<Velocity>,
    mass: Vec<Mass>,
}

impl AllPairs for Cluster {
    fn new() -> Self {
        let (position, velocity, mass) = (0..COUNT).map(body).collect();
        Self { position, velocity, mass }
    }
    fn tick(&mut self) {
        for (p, v) in self.position.iter().zip(&mut self.velocity) {
            accelerate(&mut v.0, add_pulls(Vec3::ZERO, p.0, &self.position, &self.mass));
        }
        self.position.iter_mut().zip(&self.velocity).for_each(|(p, v)| drift(&mut p.0, v.0));
    }
    fn positions(&mut self) -> Vec<Vec3> {
        self.position.iter().map(|p| p.0).collect()
    }
}
