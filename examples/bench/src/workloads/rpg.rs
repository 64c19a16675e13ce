//! One op: one tick of a role-playing game, made of these passes, which must not be fused.
//!
//! 1. `chase`: each fighter looks up the position of its target, which can be of any archetype.
//! 2. `wander`, on those that do not fight.
//! 3. `walk`, on all; faster with haste.
//! 4. Each fighter that `strikes` takes `DAMAGE` from its target's health.
//! 5. `heal`, 6. `tire` and 7. `meditate`, on all that have health, stamina and mana.
//! 8. `suffer`, on the poisoned. A poison ends when `wears_off` says so.
//! 9. A haste ends when `wears_off` says so.
//! 10. Those that `catches_poison` and `gains_haste` pick get the effect for `DURATION` ticks. About 10% have each.
//! 11. Each that `falls`, which is rare, sends an event with its serial number.
//! 12. The events go to `score`.
//!
//! In ecsgen the effects are optional components. The others give every unit a count of the ticks left, which is 0 for
//! no effect, and so never move a row.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest, hash},
};
use glam::Vec2;
use std::hint::black_box;

pub const COUNT: u32 = 20_000;
pub const DAMAGE: i32 = 70;
pub const DURATION: u32 = 50;
pub const FULL_HEALTH: i32 = 500;
const DELTA: f32 = 1.0 / 60.0;
const ARENA: f32 = 200.0;
const SPEED: f32 = 4.0;
const REACH: f32 = 60.0;

components! {
    Serial(u32), Position(Vec2), Velocity(Vec2), Health(i32), Poison(u32), Haste(u32),
    Cooldown(u32), Distance(f32), Stamina(f32), Mana(f32),
}

/// The first four are fighters, which have a `Cooldown`, a `Distance` and a target.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// With stamina.
    Warrior,
    /// With stamina and mana.
    Paladin,
    /// With mana.
    Mage,
    Monster,
    /// With stamina.
    Villager,
    Critter,
}

impl Kind {
    /// Unit 0 does not fight, so that it can be every fighter's target until all are spawned.
    pub fn of(serial: u32) -> Self {
        match rng::below(serial.into(), 41, 20) {
            _ if serial == 0 => Self::Critter,
            0..4 => Self::Warrior,
            4..6 => Self::Paladin,
            6..9 => Self::Mage,
            9..15 => Self::Monster,
            15..18 => Self::Villager,
            _ => Self::Critter,
        }
    }

    pub fn fights(self) -> bool {
        !matches!(self, Self::Villager | Self::Critter)
    }

    pub fn has_stamina(self) -> bool {
        matches!(self, Self::Warrior | Self::Paladin | Self::Villager)
    }

    pub fn has_mana(self) -> bool {
        matches!(self, Self::Paladin | Self::Mage)
    }
}

pub trait Rpg: 'static {
    /// Spawns `unit(0..COUNT)`, each with what its `Kind` adds, all zero, and gives the fighters their `targets`.
    fn new() -> Self;
    /// Ticks count from 0.
    fn tick(&mut self, tick: u32);
    /// The score, and the `Digest` of `digest` over all units and of `(1, [stamina])` and `(2, [mana])`.
    fn state(&mut self) -> (u64, Digest);
}

pub fn unit(serial: u32) -> (Serial, Position, Velocity, Health, Poison, Haste) {
    let position = Vec2::from([42, 43].map(|k| rng::unit(serial.into(), k) * ARENA));
    let health = 1 + rng::below(serial.into(), 44, FULL_HEALTH as usize) as i32;
    (Serial(serial), Position(position), Velocity(Vec2::ZERO), Health(health), Poison(0), Haste(0))
}

/// The serial numbers of each fighter and its target, which is never itself.
pub fn targets() -> impl Iterator<Item = (usize, usize)> {
    let n = COUNT as usize;
    (0..n).filter(|&i| Kind::of(i as u32).fights()).map(move |i| (i, (i + 1 + rng::below(i as u64, 45, n - 1)) % n))
}

pub fn digest(digest: &mut Digest, serial: u32, position: Vec2, health: i32, poison: u32, haste: u32) {
    digest.add(serial.into(), &[position.x, position.y, health as f32, poison as f32, haste as f32]);
}

#[inline(always)]
pub fn chase(from: Vec2, to: Vec2, velocity: &mut Vec2, distance: &mut f32) {
    *distance = from.distance(to);
    *velocity = if *distance > 1.0 { (to - from) * (SPEED / *distance) } else { Vec2::ZERO };
}

#[inline(always)]
pub fn wander(serial: u32, tick: u32, velocity: &mut Vec2) {
    if (serial + tick).is_multiple_of(64) {
        *velocity = Vec2::from([0, 1].map(|k| (rng::unit(serial.into(), (tick * 2 + k).into()) - 0.5) * SPEED));
    }
}

#[inline(always)]
pub fn walk(position: &mut Vec2, velocity: Vec2, hasted: bool) {
    let step = if hasted { 1.5 * DELTA } else { DELTA };
    *position = (*position + velocity * step).clamp(Vec2::ZERO, Vec2::splat(ARENA));
}

#[inline(always)]
pub fn strikes(cooldown: &mut u32, distance: f32) -> bool {
    let strikes = *cooldown == 0 && distance < REACH;
    *cooldown = if strikes { 60 } else { cooldown.saturating_sub(1) };
    strikes
}

#[inline(always)]
pub fn heal(health: &mut i32) {
    *health = (*health + 1).min(FULL_HEALTH);
}

#[inline(always)]
pub fn tire(stamina: &mut f32, velocity: Vec2) {
    *stamina = (*stamina + (17.0 - velocity.length_squared()) * DELTA).clamp(0.0, 1000.0);
}

#[inline(always)]
pub fn meditate(mana: &mut f32) {
    *mana += (100.0 - *mana) * (0.1 * DELTA);
}

#[inline(always)]
pub fn suffer(health: &mut i32) {
    *health -= 5;
}

#[inline(always)]
pub fn wears_off(ticks_left: &mut u32) -> bool {
    *ticks_left -= 1;
    *ticks_left == 0
}

/// Pass 8, for a count that is 0 without poison. It has no branch, so it vectorises.
#[inline(always)]
pub fn poison_counted(ticks_left: &mut u32, health: &mut i32) {
    let mut hurt = *health;
    suffer(&mut hurt);
    *health = if *ticks_left > 0 { hurt } else { *health };
    *ticks_left = ticks_left.saturating_sub(1);
}

/// Pass 9, for a count that is 0 without haste.
#[inline(always)]
pub fn haste_counted(ticks_left: &mut u32) {
    *ticks_left = ticks_left.saturating_sub(1);
}

#[inline(always)]
pub fn catches_poison(serial: u32, tick: u32) -> bool {
    serial.wrapping_mul(0x9E37_79B1) >> 23 == tick % 512
}

#[inline(always)]
pub fn gains_haste(serial: u32, tick: u32) -> bool {
    serial.wrapping_mul(0x85EB_CA6B) >> 23 == tick % 512
}

/// Pass 10, for counts.
#[inline(always)]
pub fn afflict_counted(serial: u32, tick: u32, poison: &mut u32, haste: &mut u32) {
    *poison = if catches_poison(serial, tick) { DURATION } else { *poison };
    *haste = if gains_haste(serial, tick) { DURATION } else { *haste };
}

/// One that falls gets up again with full health.
#[inline(always)]
pub fn falls(health: &mut i32) -> bool {
    let fallen = *health <= 0;
    if fallen {
        *health = FULL_HEALTH;
    }
    fallen
}

#[inline(always)]
pub fn score(total: &mut u64, fallen: u32) {
    *total += u64::from(fallen) + 1;
}

pub fn add<E: Rpg>(suite: &mut Suite, label: &'static str) {
    const SETTLING_TICKS: u32 = 100;
    suite.add("rpg/20k".into(), label, move || {
        let mut engine = E::new();
        (0..SETTLING_TICKS).for_each(|tick| engine.tick(tick));
        let mut tick = SETTLING_TICKS;
        move |clock| {
            let mut op = || {
                black_box(&mut engine).tick(tick);
                tick += 1;
            };
            op();
            clock.time("", 50, op);
            let (score, digest) = engine.state();
            assert!(score > 0, "no unit has fallen in {label}");
            hash(score, digest.0)
        }
    });
}
