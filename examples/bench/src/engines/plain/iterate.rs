use super::storage::*;
use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::*;
use std::array;

pub fn register(suite: &mut Suite) {
    iterate::add::<Iterate>(suite, "plain");
    steer::add::<Iterate>(suite, "plain");
    fragmented::add::<Fragmented>(suite, "plain");
}

#[derive(Default)]
struct Iterate {
    position: Fields<3>,
    velocity: Fields<3>,
}

impl iterate::Iterate for Iterate {
    fn new(n: usize) -> Self {
        let mut this = Self::default();
        this.position.extend(n, |i| iterate::body(i).0.0);
        this.velocity.extend(n, |i| iterate::body(i).1.0);
        this
    }
    fn step(&mut self) {
        self.position.add(&self.velocity);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.position.digest(&mut digest);
        digest.0
    }
}

impl steer::Steer for Iterate {
    fn new(n: usize) -> Self {
        iterate::Iterate::new(n)
    }
    fn step(&mut self) -> u32 {
        #[inline(never)]
        fn columns(x: &[f32], y: &[f32], z: &[f32], vx: &mut [f32], vy: &mut [f32], vz: &mut [f32]) -> u32 {
            let n = x.len();
            let (y, z, vx, vy, vz) = (&y[..n], &z[..n], &mut vx[..n], &mut vy[..n], &mut vz[..n]);
            let mut arrived = 0;
            for i in 0..n {
                let mut velocity = [vx[i], vy[i], vz[i]];
                arrived += steer::steer(&[x[i], y[i], z[i]], &mut velocity);
                [vx[i], vy[i], vz[i]] = velocity;
            }
            arrived
        }
        let ([x, y, z], [vx, vy, vz]) = (&self.position.0, &mut self.velocity.0);
        columns(x, y, z, vx, vy, vz)
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.velocity.digest(&mut digest);
        digest.0
    }
}

struct Fragmented {
    data: [Vec<f32>; 26],
    _kind: [Vec<f32>; 26],
}

impl fragmented::Fragmented for Fragmented {
    fn new(n: usize) -> Self {
        Self { data: array::from_fn(|_| (1..=n).map(|i| i as f32).collect()), _kind: array::from_fn(|_| vec![0.0; n]) }
    }
    fn scale(&mut self, factor: f32) {
        // One loop per table in the source, as generated code would have.
        let mut tables = self.data.iter_mut();
        macro_rules! scale {
            ($kind:ident) => {
                tables.next().unwrap().iter_mut().for_each(|data| *data *= factor)
            };
        }
        for_each_kind!(scale);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.data.iter().flatten().for_each(|&data| digest.add(0, &[data]));
        digest.0
    }
}
