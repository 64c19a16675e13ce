//! One function for each system of the schema.

use std::f32::consts::TAU;

use crate::ecs::*;

const RADIANS_PER_SECOND: f32 = 1.0;
const REGENERATION: f32 = 1.0;

#[inline(always)]
pub fn spin(e: spin::Row, cx: &mut spin::Context) {
    e.local.angle += RADIANS_PER_SECOND * cx.time.delta;
}

pub fn afflict(e: afflict::Row, cx: &mut afflict::Context) {
    let amount = match e.affliction.element {
        Element::Fire => 1.0,
        Element::Frost => 0.5,
    };
    cx.damage.send(Damage { victim: e.entity(), amount });
    e.affliction.ticks_left = e.affliction.ticks_left.saturating_sub(1);
    if e.affliction.ticks_left == 0 {
        cx.commands.remove::<Affliction>(e.entity());
    }
}

pub fn take_damage(cx: &mut take_damage::Context) {
    for damage in cx.damage {
        if let Some(mut victim) = cx.living.get_mut(damage.victim) {
            victim.health.current -= damage.amount;
            if victim.health.current <= 0.0 {
                cx.commands.despawn(damage.victim);
            }
        }
    }
}

pub fn regenerate(e: regenerate::Row, _: &mut regenerate::Context) {
    e.health.current = (e.health.current + REGENERATION).min(e.health.max);
}

#[inline(always)]
pub fn wrap_angles(chunk: wrap_angles::Chunk, _: &mut wrap_angles::Context) {
    for local in chunk.local {
        local.angle -= if local.angle >= TAU { TAU } else { 0.0 };
    }
}
