//! One function for each system of the schema.

use crate::LOOTED;
use crate::ecs::*;
use crate::terrain::SIDE;

const TURN_CHANCE: f32 = 0.05;
const BURN_PER_SECOND: f32 = 3.0;
const HEALING_PER_SECOND: f32 = 2.0;
const REST_PER_SECOND: f32 = 3.0;

#[inline(always)]
pub fn wander(e: wander::Row, cx: &mut wander::Context) {
    if cx.rng.chance(TURN_CHANCE) {
        *e.stride = Stride { x: cx.rng.range(-1.0..1.0) * e.speed.0, z: cx.rng.range(-1.0..1.0) * e.speed.0 };
    }
}

#[inline(always)]
pub fn walk(chunk: walk::Chunk, cx: &mut walk::Context) {
    for (creature, (position, stride)) in chunk.entities().zip(chunk.position.iter_mut().zip(chunk.stride)) {
        let before = cx.terrain.block_at(*position);
        position.x = (position.x + stride.x * cx.time.delta).rem_euclid(SIDE);
        position.z = (position.z + stride.z * cx.time.delta).rem_euclid(SIDE);
        match cx.terrain.block_at(*position) {
            Block::Lava => cx.commands.insert(creature, Burning::default()),
            Block::Water => cx.commands.remove::<Burning>(creature),
            // One that arrives on a portal must step off it before it can go back.
            Block::Portal if before != Block::Portal => cx.commands.insert(creature, Departing),
            Block::Portal | Block::Grass => {}
        }
    }
}

pub fn tire(e: tire::Row, cx: &mut tire::Context) {
    e.stamina.add(-cx.time.delta);
    if e.stamina.current == 0.0 {
        cx.commands.insert(e.entity(), Exhausted);
    }
}

pub fn rest(e: rest::Row, cx: &mut rest::Context) {
    e.stamina.add(REST_PER_SECOND * cx.time.delta);
    if e.stamina.current >= e.stamina.max {
        cx.commands.remove::<Exhausted>(e.entity());
    }
}

pub fn burn(e: burn::Row, cx: &mut burn::Context) {
    e.health.add(-BURN_PER_SECOND * cx.time.delta);
}

pub fn cool(e: cool::Row, cx: &mut cool::Context) {
    e.burning.ticks_left = e.burning.ticks_left.saturating_sub(1);
    if e.burning.ticks_left == 0 {
        cx.commands.remove::<Burning>(e.entity());
    }
}

/// Turns mana into health, and loses the stat with the last of it.
pub fn heal(e: heal::Row, cx: &mut heal::Context) {
    let amount = (HEALING_PER_SECOND * cx.time.delta).min(e.health.max - e.health.current).min(e.mana.current);
    e.health.add(amount);
    e.mana.add(-amount);
    if e.mana.current == 0.0 {
        cx.commands.remove::<Mana>(e.entity());
    }
}

pub fn die(mut e: die::Row, _: &mut die::Context) {
    if e.health.current <= 0.0 {
        e.despawn();
    }
}

pub fn note_arrival(e: note_arrival::Row, cx: &mut note_arrival::Context) {
    match e.reason() {
        LOOTED => cx.ledger.looted += 1,
        Reason::Transferred => cx.ledger.arrived += 1,
        _ => cx.ledger.placed += 1,
    }
}

pub fn note_departure(e: note_departure::Row, cx: &mut note_departure::Context) {
    if e.reason() == Reason::TakenOut {
        cx.ledger.departed += 1;
        return;
    }
    cx.ledger.died += 1;
    cx.ledger.last_dead = Some(e.entity());
    cx.drops.extend(e.loot.map(|loot| Dropped { prefab: loot.0.clone(), x: e.position.x, z: e.position.z }));
}

impl Stat {
    /// Unlike `clamp`, this does not panic on a prefab's negative maximum.
    fn add(&mut self, amount: f32) {
        self.current = (self.current + amount).min(self.max).max(0.0);
    }
}
