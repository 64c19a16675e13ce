//! One op: the set-up and 100 steps of the flocking model of JuliaDynamics/ABMFrameworksComparison, at one of its two
//! sizes. The sky wraps round.
//!
//! 1. Each bird adds to its `Sums` the `influence` of every other bird in sight.
//! 2. `fly`, on all. In the published model each bird flies before the next one looks.
//!
//! Positions and velocities are `snap`ped, so the sums are exact and an index may give the neighbours in any order.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::DVec2;
use std::hint::{black_box, select_unpredictable};

const STEPS: usize = 100;
const SEPARATION: f64 = 1.0;
const COHERE: f64 = 0.03;
const SEPARATE: f64 = 0.015;
const MATCH: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct Size {
    pub side: f64,
    pub birds: u32,
    pub sight: f64,
}

const SIZES: [(&str, Size); 2] =
    [("small", Size { side: 100.0, birds: 200, sight: 5.0 }), ("large", Size { side: 150.0, birds: 400, sight: 15.0 })];

components! { Position(DVec2), Velocity(DVec2) }

/// Over a bird's neighbours.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub count: f64,
    pub offsets: DVec2,
    pub velocities: DVec2,
    /// The offsets of the close ones.
    pub crowding: DVec2,
}

impl Sums {
    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.offsets += other.offsets;
        self.velocities += other.velocities;
        self.crowding += other.crowding;
    }
}

pub trait Flocking: 'static {
    /// Spawns `birds(size)`.
    fn new(size: Size) -> Self;
    fn step(&mut self);
    fn positions(&mut self) -> Vec<DVec2>;
}

/// Rounds to multiples of 2^-16.
#[inline(always)]
fn snap(value: DVec2) -> DVec2 {
    const SHIFT: f64 = (3_u64 << 35) as f64;
    (value + SHIFT) - SHIFT
}

pub fn birds(size: Size) -> impl Iterator<Item = (Position, Velocity)> {
    (0..size.birds).map(move |serial| {
        let random = |k| DVec2::from([k, k + 1].map(|k| f64::from(rng::unit(serial.into(), k))));
        (Position(snap(random(0) * (size.side - 0.01))), Velocity(snap(random(2) * 2.0 - 1.0)))
    })
}

#[inline(always)]
pub fn influence(offset: DVec2, velocity: DVec2) -> Sums {
    let crowding = select_unpredictable(offset.length_squared() < SEPARATION * SEPARATION, offset, DVec2::ZERO);
    Sums { count: 1.0, offsets: offset, velocities: velocity, crowding }
}

#[inline(always)]
pub fn fly(position: &mut DVec2, velocity: &mut DVec2, sums: Sums, side: f64) {
    let turn = (sums.offsets * COHERE - sums.crowding * SEPARATE + sums.velocities * MATCH) / sums.count.max(1.0);
    let wish = (*velocity + turn) * 0.5;
    *velocity = snap(wish / wish.length().max(1e-9));
    let wrap = |at: f64| {
        if at < 0.0 {
            at + side
        } else if at >= side {
            at - side
        } else {
            at
        }
    };
    *position = DVec2::new(wrap(position.x + velocity.x), wrap(position.y + velocity.y));
}

pub fn add<E: Flocking>(suite: &mut Suite, label: &'static str) {
    for (name, size) in SIZES {
        suite.add(format!("flocking/{name}"), label, move || {
            move |clock| {
                let mut digest = Digest::default();
                clock.time("", 4, || {
                    let mut engine = E::new(black_box(size));
                    (0..STEPS).for_each(|_| engine.step());
                    engine.positions().iter().for_each(|position| digest.add(0, &position.as_vec2().to_array()));
                });
                digest.0
            }
        });
    }
}
