//! One op: one tick of bullets and enemies in a wide field, where about 1% of the bullets hit.
//!
//! 1. `fly`, on all.
//! 2. Each bullet takes its damage from the health of every enemy within `RADIUS`. If there was one, it is despawned.
//! 3. Each enemy without health is despawned.
//! 4. The `replacements` of both kinds are spawned.

use super::field::{self, bounce};
use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest, hash},
};
use glam::Vec2;
use std::{hint::black_box, ops::Range};

/// Of each kind.
pub const COUNT: u32 = 5000;
pub const SIDE: f32 = 1216.0;
pub const RADIUS: f32 = 1.0;

components! { Position(Vec2), Velocity(Vec2), Damage(i32), Health(i32) }

/// How many of each kind there have ever been.
#[derive(Clone, Copy, Default)]
pub struct Spawned {
    pub bullets: u32,
    pub enemies: u32,
}

/// The field starts empty, and the first tick fills it.
pub trait Bullets: 'static {
    fn new() -> Self;
    fn tick(&mut self);
    /// Also the position of every bullet with its damage, and of every enemy with its health.
    fn state(&mut self) -> (Spawned, Vec<(Vec2, i32)>);
}

/// The serial numbers that bring a kind back to `COUNT`. They depend on how many died, and not on their order.
pub fn replacements(spawned: &mut u32, alive: usize) -> Range<u32> {
    let first = *spawned;
    *spawned += COUNT - alive as u32;
    first..*spawned
}

pub fn bullet(serial: u32) -> (Position, Velocity, Damage) {
    let (position, velocity) = field::launch(hash(serial.into(), 91), SIDE, 2.0);
    (Position(position), Velocity(velocity), Damage(1 + rng::below(serial.into(), 92, 3) as i32))
}

pub fn enemy(serial: u32) -> (Position, Velocity, Health) {
    let (position, velocity) = field::launch(hash(serial.into(), 93), SIDE, 0.25);
    (Position(position), Velocity(velocity), Health(1 + rng::below(serial.into(), 94, 5) as i32))
}

#[inline(always)]
pub fn fly(position: &mut Vec2, velocity: &mut Vec2) {
    *position += *velocity;
    bounce(position, velocity, SIDE);
}

pub fn add<E: Bullets>(suite: &mut Suite, label: &'static str) {
    const TICKS: usize = 40;
    suite.add("bullets/5kx5k".into(), label, move || {
        let mut engine = E::new();
        engine.tick();
        move |clock| {
            let (before, _) = engine.state();
            clock.time("", TICKS, || black_box(&mut engine).tick());
            let ((spawned, all), mut digest) = (engine.state(), Digest::default());
            let spent = (spawned.bullets - before.bullets) as usize / TICKS;
            assert!((40..60).contains(&spent), "{spent} bullets hit per tick in {label}");
            assert!(spawned.enemies > before.enemies, "no enemy died in {label}");
            all.iter().for_each(|&(position, points)| digest.add(points as u64, &position.to_array()));
            hash(hash(digest.0, spawned.bullets.into()), spawned.enemies.into())
        }
    });
}
