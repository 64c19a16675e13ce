//! ecsgen and gecs with glam's `scalar-math`, which a build of ecsgen asks for. All other entries keep the stock glam.

use crate::harness::Suite;
use crate::workloads::dogfight::{self, Dogfight};
use crate::workloads::transforms::{self, Transforms};
use ::scalar_math::engines::{ecsgen, gecs};
use ::scalar_math::workloads as theirs;

pub fn register(suite: &mut Suite) {
    dogfight::add::<Foreign<ecsgen::dogfight::Engine>>(suite, "ecsgen:scalar-math");
    dogfight::add::<Foreign<gecs::dogfight::Battle>>(suite, "gecs:scalar-math");
    transforms::add_all::<Foreign<ecsgen::transforms_all::Engine>>(suite, "ecsgen:scalar-math");
    transforms::add_all::<Foreign<gecs::transforms::Scene<false>>>(suite, "gecs:scalar-math");
}

/// An engine that implements the other crate's copy of a workload's trait.
struct Foreign<E>(E);

impl<E: theirs::dogfight::Dogfight> Dogfight for Foreign<E> {
    fn new() -> Self {
        Self(E::new())
    }
    fn tick(&mut self) {
        self.0.tick();
    }
    fn checksum(&mut self) -> u64 {
        self.0.checksum()
    }
}

impl<E: theirs::transforms::Transforms> Transforms for Foreign<E> {
    fn new() -> Self {
        Self(E::new())
    }
    fn tick(&mut self, movers: &[u32]) {
        self.0.tick(movers);
    }
    fn checksum(&mut self) -> u64 {
        self.0.checksum()
    }
}
