//! One op: one tick of a fountain, made of these passes, which must not be fused.
//!
//! 1. Each particle that has `expired`, about 1%, is despawned, and its `successor` is spawned.
//! 2. `wobble`, 3. `fly` and 4. `fade`, on all.
//! 5. The `energy` of all is summed.
//!
//! The last bits of a sine, and the order of a sum, are an engine's own. So the checksum leaves out the x axis and the
//! energy, and `Audit` checks those within a tolerance.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::{Vec3, Vec4};
use std::hint::black_box;

pub const COUNT: u32 = 100_000;
const DELTA: f32 = 1.0 / 60.0;
const LONGEST_LIFE: f32 = 200.0 * DELTA;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);
const DRAG: f32 = 0.99;
const YOUNG: Vec4 = Vec4::new(1.0, 0.9, 0.3, 1.0);
const OLD: Vec4 = Vec4::new(0.4, 0.1, 0.1, 0.0);

components! { Position(Vec3), Velocity(Vec3), Colour(Vec4), Age(f32), Lifetime(f32), Phase(f32), Seed(u32) }

pub type Particle = (Position, Velocity, Colour, Age, Lifetime, Phase, Seed);

pub trait Particles: 'static {
    /// Spawns `particle(0..COUNT)`.
    fn new() -> Self;
    /// Returns the sum of the energies.
    fn tick(&mut self) -> f32;
    /// Shows every particle to `audit`.
    fn inspect(&mut self, audit: &mut Audit);
}

#[inline]
pub fn particle(seed: u32) -> Particle {
    let unit = |k| rng::unit(seed.into(), k);
    // The first generation gets what would be left of a life, so that the death rate is steady from the start.
    let share = if seed < COUNT { 1.0 - unit(1).sqrt() } else { unit(1) };
    let velocity = Vec3::new(unit(2) * 4.0 - 2.0, unit(3) * 5.0 + 5.0, unit(4) * 4.0 - 2.0);
    let (lifetime, phase) = (Lifetime(share * LONGEST_LIFE), Phase(unit(5) * std::f32::consts::TAU));
    (Position(Vec3::ZERO), Velocity(velocity), Colour(YOUNG), Age(0.0), lifetime, phase, Seed(seed))
}

#[inline(always)]
pub fn expired(age: f32, lifetime: f32) -> bool {
    age > lifetime
}

#[inline]
pub fn successor(seed: u32) -> Particle {
    particle(seed + COUNT)
}

#[inline(always)]
pub fn wobble(velocity: &mut Vec3, age: f32, phase: f32) {
    wobble_by(f32::sin, velocity, age, phase);
}

#[inline(always)]
pub fn wobble_by(sin: impl Fn(f32) -> f32, velocity: &mut Vec3, age: f32, phase: f32) {
    velocity.x += sin(age * 6.0 + phase) * (3.0 * DELTA);
}

#[inline(always)]
pub fn fly(position: &mut Vec3, velocity: &mut Vec3) {
    *velocity = (*velocity + GRAVITY * DELTA) * DRAG;
    *position += *velocity * DELTA;
}

#[inline(always)]
pub fn fade(colour: &mut Vec4, age: &mut f32, lifetime: f32) {
    *age += DELTA;
    *colour = YOUNG.lerp(OLD, *age / (lifetime + DELTA));
}

#[inline(always)]
pub fn energy(velocity: Vec3) -> f32 {
    0.5 * velocity.length_squared()
}

/// Sums in lanes, so that no addition waits for the last.
pub fn total_energy(velocities: &[Velocity]) -> f32 {
    let (blocks, rest) = velocities.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for block in blocks {
        lanes.iter_mut().zip(block).for_each(|(lane, v)| *lane += energy(v.0));
    }
    lanes.into_iter().chain(rest.iter().map(|v| energy(v.0))).sum()
}

#[derive(Default)]
pub struct Audit {
    digest: Digest,
    energy: f64,
}

impl Audit {
    pub fn add(&mut self, seed: u32, Vec3 { x, y, z }: Vec3, velocity: Vec3, colour: Vec4, age: f32) {
        self.digest.add(seed.into(), &[y, z, velocity.y, velocity.z, colour.x, colour.y, colour.z, colour.w, age]);
        self.energy += f64::from(energy(velocity));
        if seed.is_multiple_of(101) {
            let (mut p, mut v, mut c, mut a, lifetime, phase, _) = particle(seed);
            while a.0 < age {
                wobble(&mut v.0, a.0, phase.0);
                fly(&mut p.0, &mut v.0);
                fade(&mut c.0, &mut a.0, lifetime.0);
            }
            assert!((x - p.0.x).abs() < 1e-3, "particle {seed} is at x = {x}, not {}", p.0.x);
        }
    }
}

pub fn add<E: Particles>(suite: &mut Suite, label: &'static str) {
    suite.add("particles/100k".into(), label, move || {
        let mut engine = E::new();
        // Until deaths have mixed the rows.
        (0..60).for_each(|_| _ = engine.tick());
        move |clock| {
            let mut energy = engine.tick();
            clock.time("", 10, || energy = black_box(&mut engine).tick());
            let mut audit = Audit::default();
            engine.inspect(&mut audit);
            let error = f64::from(energy) / audit.energy - 1.0;
            assert!(error.abs() < 1e-3, "{label} sums the energy to {energy}, not {}", audit.energy);
            audit.digest.0
        }
    });
}
