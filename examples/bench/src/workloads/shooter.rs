//! One op: one tick of a bullet-hell shooter, made of these passes, which must not be fused.
//!
//! 1. `weave`, on cruising ships, and 2. `flee`, on fleeing ones.
//! 3. Ships, bullets and loot add their velocity to their position.
//! 4. Each turret takes the position of its ship, plus its offset.
//! 5. A bullet that `touches` the player scores its damage. It is then despawned, as is one that is `outside`.
//! 6. Loot that `touches` the player scores its worth, and is despawned likewise. The rest is `attract`ed.
//! 7. Each turret that `fires` spawns a `bullet`.
//! 8. `burn`, on ships. 9. A cruising ship that is `afraid` starts to flee.
//! 10. A ship without health sends an event. It is then despawned with its turrets, as is one that is `outside`.
//! 11. Each event scores a kill, and spawns `loot`.
//! 12. The tick's `launches` are spawned, each a `ship` with its `turrets`.
//!
//! In ecsgen, fleeing is a state and turrets are mounted by a relation. The others keep a flag, and handles at both
//! ends, and so never move a row.

use crate::{
    components::components,
    harness::Suite,
    rng::{self, Digest, hash},
};
use glam::Vec2;
use std::{
    hint::{black_box, select_unpredictable},
    ops::Range,
};

const ARENA: f32 = 1000.0;
const RELOAD: u32 = 60;

components! {
    Position(Vec2), Velocity(Vec2), Health(i32), Lane(f32), Fleeing(bool),
    Offset(Vec2), Reload(u32), Damage(u32), Worth(u32),
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub damage: u32,
    pub worth: u32,
    pub kills: u32,
}

pub trait Shooter: Default + 'static {
    /// Ticks count from 0.
    fn tick(&mut self, tick: u32, player: Vec2);
    /// The score, and the position of every entity.
    fn state(&mut self) -> (Score, Vec<Vec2>);
}

pub fn launches(tick: u32) -> Range<u32> {
    tick * 8..(tick + 1) * 8
}

pub fn ship(serial: u32) -> (Position, Velocity, Health, Lane, Fleeing) {
    let [x, lane, speed, health] = [71, 72, 73, 74].map(|k| rng::unit(serial.into(), k));
    let (position, velocity) = (Vec2::new(x * ARENA, ARENA), Vec2::new(0.0, -2.0 - speed));
    let lane = Lane(position.x + (lane - 0.5) * 200.0);
    (Position(position), Velocity(velocity), Health(30 + (health * 80.0) as i32), lane, Fleeing(false))
}

pub fn turrets(serial: u32, ship: Vec2) -> [(Position, Offset, Reload); 3] {
    [0, 1, 2].map(|k| {
        let offset = Vec2::new(k as f32 * 8.0 - 8.0, -4.0);
        (Position(ship + offset), Offset(offset), Reload(rng::below(serial.into(), 75 + k, RELOAD as usize) as u32))
    })
}

#[inline(always)]
pub fn bullet(from: Vec2, player: Vec2) -> (Position, Velocity, Damage) {
    (Position(from), Velocity((player - from).normalize_or(Vec2::NEG_Y) * 4.0), Damage(3))
}

pub fn loot(wreck: Vec2) -> [(Position, Velocity, Worth); 4] {
    [1, 2, 3, 4].map(|k| (Position(wreck), Velocity(Vec2::new(k as f32 - 2.5, -1.0)), Worth(k)))
}

#[inline(always)]
pub fn weave(velocity: &mut Vec2, position: Vec2, lane: f32) {
    velocity.x += (lane - position.x) * 0.001;
}

#[inline(always)]
pub fn flee(velocity: &mut Vec2) {
    *velocity += (Vec2::new(0.0, 4.0) - *velocity) * 0.02;
}

/// Pass 1, for a flag. It selects, because a branch on the flag would be mispredicted.
#[inline(always)]
pub fn weave_flagged(velocity: &mut Vec2, position: Vec2, lane: f32, fleeing: bool) {
    let mut new = *velocity;
    weave(&mut new, position, lane);
    *velocity = select_unpredictable(fleeing, *velocity, new);
}

/// Pass 2, for a flag.
#[inline(always)]
pub fn flee_flagged(velocity: &mut Vec2, fleeing: bool) {
    let mut new = *velocity;
    flee(&mut new);
    *velocity = select_unpredictable(fleeing, new, *velocity);
}

#[inline(always)]
pub fn touches(position: Vec2, player: Vec2) -> bool {
    position.distance_squared(player) < 400.0
}

#[inline(always)]
pub fn outside(position: Vec2) -> bool {
    (position - ARENA / 2.0).abs().max_element() > ARENA / 2.0 + 50.0
}

#[inline(always)]
pub fn attract(velocity: &mut Vec2, position: Vec2, player: Vec2) {
    *velocity = *velocity * 0.98 + Vec2::new((player.x - position.x) * 0.0002, -0.06);
}

#[inline(always)]
pub fn fires(reload: &mut u32) -> bool {
    let fires = *reload == 0;
    *reload = if fires { RELOAD } else { *reload - 1 };
    fires
}

/// The player's beam points straight up.
#[inline(always)]
pub fn burn(health: &mut i32, position: Vec2, player: Vec2) {
    *health -= if (position.x - player.x).abs() < 60.0 { 2 } else { 0 };
}

#[inline(always)]
pub fn afraid(health: i32) -> bool {
    health < 25
}

pub fn add<E: Shooter>(suite: &mut Suite, label: &'static str) {
    const SETTLING_TICKS: u32 = 800;
    suite.add("shooter/37k".into(), label, move || {
        let play = |engine: &mut E, tick: &mut u32| {
            engine.tick(*tick, Vec2::new((*tick * 8 % 2000).abs_diff(1000) as f32, 100.0));
            *tick += 1;
        };
        let (mut engine, mut tick) = (E::default(), 0);
        (0..SETTLING_TICKS).for_each(|_| play(&mut engine, &mut tick));
        move |clock| {
            // One sweep of the player, so that every round has the same mix of work.
            clock.time("", 125, || play(black_box(&mut engine), &mut tick));
            let ((score, positions), mut digest) = (engine.state(), Digest::default());
            assert!((35_000..39_000).contains(&positions.len()), "{} entities in {label}", positions.len());
            assert!(score.damage > 0 && score.worth > 0 && score.kills > 0, "a score is 0 in {label}");
            positions.iter().for_each(|position| digest.add(0, &position.to_array()));
            [score.damage, score.worth, score.kills].into_iter().fold(digest.0, |sum, part| hash(sum, part.into()))
        }
    });
}
