//! One op: one tick of a battle in space, among 8,000 ships, 6,000 rocks and about 6,000 bolts. Its passes must not be
//! fused.
//!
//! 1. Each ship looks up the position of its quarry, which is a ship or a rock, and `aim`s.
//! 2. `turn`, on ships and rocks.
//! 3. `thrust`, on ships.
//! 4. `fly`, on all.
//! 5. Each bolt that `fizzles` is despawned.
//! 6. Each ship that `fires` spawns a `bolt`.
//! 7. `place`, on all that there are after those.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::{Affine3A, Quat, Vec3};
use std::hint::black_box;

pub const SHIPS: u32 = 8000;
pub const ROCKS: u32 = 6000;
const DELTA: f32 = 1.0 / 60.0;
const RELOAD: u32 = 80;

components! { Position(Vec3), Velocity(Vec3), Rotation(Quat), Spin(Vec3), Transform(Affine3A), Gun(u32), Life(u32) }

pub trait Dogfight: 'static {
    /// Spawns `body(0..SHIPS)` as ships, each with its `gun` and `quarry`, and `ROCKS` more as rocks.
    fn new() -> Self;
    fn tick(&mut self);
    /// `digest` over all entities.
    fn checksum(&mut self) -> u64;
}

pub fn body(serial: u32) -> (Position, Velocity, Rotation, Transform, Spin) {
    let random = |k: u64| Vec3::from([k, k + 1, k + 2].map(|k| rng::unit(serial.into(), k) - 0.5));
    let rotation = Quat::from_vec4(random(70).extend(0.5)).normalize();
    let (position, velocity) = (Position(random(73) * 1000.0), Velocity(random(76) * 10.0));
    (position, velocity, Rotation(rotation), Transform(Affine3A::IDENTITY), Spin(random(79)))
}

pub fn gun(ship: u32) -> Gun {
    Gun(ship % RELOAD)
}

/// The serial number of another body.
pub fn quarry(ship: usize) -> usize {
    let bodies = (SHIPS + ROCKS) as usize;
    (ship + 1 + rng::below(ship as u64, 82, bodies - 1)) % bodies
}

pub fn digest(digest: &mut Digest, transform: &Affine3A) {
    digest.add(0, &transform.to_cols_array());
}

/// The spin, about the ship's own axes, that brings its nose round to its quarry.
#[inline(always)]
pub fn aim(position: Vec3, rotation: Quat, quarry: Vec3) -> Vec3 {
    let ahead = rotation.inverse() * (quarry - position).normalize_or_zero();
    Vec3::Z.cross(ahead) * 2.0
}

#[inline(always)]
pub fn turn(rotation: &mut Quat, spin: Vec3) {
    let half = spin * (DELTA / 2.0);
    *rotation = (*rotation * Quat::from_xyzw(half.x, half.y, half.z, 1.0)).normalize();
}

#[inline(always)]
pub fn thrust(velocity: &mut Vec3, rotation: Quat) {
    *velocity = *velocity * 0.99 + rotation * Vec3::Z * (30.0 * DELTA);
}

#[inline(always)]
pub fn fly(position: &mut Vec3, velocity: Vec3) {
    *position += velocity * DELTA;
}

#[inline(always)]
pub fn fizzles(life: &mut u32) -> bool {
    *life -= 1;
    *life == 0
}

#[inline(always)]
pub fn fires(gun: &mut u32) -> bool {
    let fires = *gun == 0;
    *gun = if fires { RELOAD } else { *gun - 1 };
    fires
}

#[inline(always)]
pub fn bolt(position: Vec3, velocity: Vec3, rotation: Quat) -> (Position, Velocity, Rotation, Transform, Life) {
    let nose = rotation * Vec3::Z;
    let (position, velocity) = (Position(position + nose), Velocity(velocity + nose * 200.0));
    (position, velocity, Rotation(rotation), Transform(Affine3A::IDENTITY), Life(60))
}

#[inline(always)]
pub fn place(position: Vec3, rotation: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(rotation, position)
}

pub fn add<E: Dogfight>(suite: &mut Suite, label: &'static str) {
    suite.add("dogfight/20k".into(), label, || {
        let mut engine = E::new();
        (0..100).for_each(|_| engine.tick());
        move |clock| {
            engine.tick();
            clock.time("", 30, || black_box(&mut engine).tick());
            engine.checksum()
        }
    });
}
