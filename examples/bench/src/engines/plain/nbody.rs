use crate::harness::Suite;
use crate::workloads::nbody::{self, *};
use glam::Vec3;
use std::array;

pub fn register(suite: &mut Suite) {
    nbody::add::<Cluster>(suite, "plain");
}

const N: usize = COUNT as usize;

/// An array for each axis.
struct Axes(Box<[[f32; N]; 3]>);

impl Axes {
    fn new(value: impl Fn(u32) -> Vec3) -> Self {
        Self(Box::new(array::from_fn(|axis| array::from_fn(|row| value(row as u32)[axis]))))
    }

    #[inline(always)]
    fn get(&self, row: usize) -> Vec3 {
        Vec3::new(self.0[0][row], self.0[1][row], self.0[2][row])
    }

    #[inline(always)]
    fn set(&mut self, row: usize, value: Vec3) {
        [self.0[0][row], self.0[1][row], self.0[2][row]] = value.to_array();
    }
}

struct Cluster {
    position: Axes,
    velocity: Axes,
    force: Axes,
    mass: Vec<f32>,
}

impl NBody for Cluster {
    fn new() -> Self {
        Self {
            position: Axes::new(|serial| body(serial).0.0),
            velocity: Axes::new(|serial| body(serial).1.0),
            force: Axes::new(|serial| body(serial).3.0),
            mass: (0..COUNT).map(|serial| body(serial).2.0).collect(),
        }
    }
    fn tick(&mut self) {
        let Self { position, velocity, force, mass } = self;
        // The loops are swapped, as in `spread_pulls`.
        for (other, &mass) in mass.iter().enumerate() {
            let from = position.get(other);
            (0..N).for_each(|row| force.set(row, force.get(row) + pull(position.get(row), from, mass)));
        }
        for row in 0..N {
            let (mut p, mut v, mut f) = (position.get(row), velocity.get(row), force.get(row));
            integrate(&mut p, &mut v, &mut f);
            position.set(row, p);
            velocity.set(row, v);
            force.set(row, f);
        }
    }
    fn positions(&mut self) -> Vec<Vec3> {
        (0..N).map(|row| self.position.get(row)).collect()
    }
}
