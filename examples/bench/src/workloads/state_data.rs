//! One op: one tick of enemies that roam, charge and lie stunned in turn. Each state has data of its own and lasts
//! about 50 ticks, so 2% of them move in each tick, with new values. An enemy takes one step a tick.
//!
//! A peer can give an enemy one component for each state and exchange them, or keep a `Mode` enum and `match` on it.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest},
};
use glam::Vec2;
use std::hint::black_box;

pub const COUNT: u32 = 100_000;

/// The heading or the goal, and the ticks that are left.
pub type Aim = (Vec2, u32);

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Roaming(Aim),
    Charging(Aim),
    Stunned(u32),
}

components! { Position(Vec2), Seed(u32), Roam(Aim), Charge(Aim), Stun(u32), Brain(Mode) }

pub trait StateData: 'static {
    /// Spawns `enemy(0..COUNT)`.
    fn new() -> Self;
    fn tick(&mut self);
    /// Shows every enemy's seed, position and mode.
    fn inspect(&mut self, see: &mut dyn FnMut(u32, Vec2, Mode));
}

#[inline(always)]
fn duration(seed: u32, salt: u32) -> u32 {
    18 + (seed.wrapping_mul(0x9E37_79B9).wrapping_mul(salt) >> 26)
}

pub fn enemy(seed: u32) -> (Position, Seed, Mode) {
    let position = Vec2::new(rng::unit(seed.into(), 1), rng::unit(seed.into(), 2)) * 100.0;
    let left = 1 + rng::below(seed.into(), 3, 50) as u32;
    let modes = [Mode::Roaming((Vec2::X, left)), Mode::Charging((Vec2::ZERO, left)), Mode::Stunned(left)];
    (Position(position), Seed(seed), modes[rng::below(seed.into(), 4, 3)])
}

/// Returns the data of its charge, once that is due.
#[inline(always)]
pub fn roam(position: &mut Vec2, seed: u32, heading: Vec2, left: &mut u32) -> Option<Aim> {
    (*position, *left) = (*position + heading * 0.1, *left - 1);
    (*left == 0).then_some((position.perp(), duration(seed, 1)))
}

/// Returns how long it is stunned, once it is.
#[inline(always)]
pub fn charge(position: &mut Vec2, seed: u32, at: Vec2, left: &mut u32) -> Option<u32> {
    (*position, *left) = (*position + (at - *position) * 0.02, *left - 1);
    (*left == 0).then_some(duration(seed, 3))
}

/// Returns the data of its roaming, once it wakes.
#[inline(always)]
pub fn recover(seed: u32, left: &mut u32) -> Option<Aim> {
    *left -= 1;
    (*left == 0).then_some((Vec2::new((seed & 7) as f32 - 3.5, 1.0), duration(seed, 5)))
}

/// All three, for an engine that keeps an enum.
#[inline(always)]
pub fn think(position: &mut Vec2, seed: u32, mode: &mut Mode) {
    let next = match mode {
        Mode::Roaming((heading, left)) => roam(position, seed, *heading, left).map(Mode::Charging),
        Mode::Charging((at, left)) => charge(position, seed, *at, left).map(Mode::Stunned),
        Mode::Stunned(left) => recover(seed, left).map(Mode::Roaming),
    };
    if let Some(next) = next {
        *mode = next;
    }
}

/// That of an enemy with one of the three components.
pub fn mode_of(roam: Option<&Roam>, charge: Option<&Charge>, stun: Option<&Stun>) -> Mode {
    match (roam, charge, stun) {
        (Some(roam), None, None) => Mode::Roaming(roam.0),
        (None, Some(charge), None) => Mode::Charging(charge.0),
        (None, None, Some(stun)) => Mode::Stunned(stun.0),
        _ => panic!("an enemy is not in one state"),
    }
}

/// The moves of one tick, for an engine that makes them after its loops.
pub struct Moves<R, C = R, S = R> {
    pub charges: Vec<(R, Aim)>,
    pub stuns: Vec<(C, u32)>,
    pub roams: Vec<(S, Aim)>,
}

impl<R, C, S> Default for Moves<R, C, S> {
    fn default() -> Self {
        Self { charges: Vec::new(), stuns: Vec::new(), roams: Vec::new() }
    }
}

pub fn add<E: StateData>(suite: &mut Suite, label: &'static str) {
    suite.add("state_data/100k".into(), label, move || {
        let mut engine = E::new();
        // Until moves have mixed the rows.
        (0..150).for_each(|_| engine.tick());
        move |clock| {
            engine.tick();
            clock.time("tick", 20, || black_box(&mut engine).tick());
            let mut digest = Digest::default();
            engine.inspect(&mut |seed, position, mode| {
                let (state, (aim, left)) = match mode {
                    Mode::Roaming(aim) => (0.0, aim),
                    Mode::Charging(aim) => (1.0, aim),
                    Mode::Stunned(left) => (2.0, (Vec2::ZERO, left)),
                };
                digest.add(seed.into(), &[position.x, position.y, state, aim.x, aim.y, left as f32]);
            });
            digest.0
        }
    });
}
