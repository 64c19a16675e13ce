//! One function for each system of the schema.

use glam::Vec2;

use crate::ecs::*;

pub const TOP_SPEED: f32 = 9.0;
const LEAST_SPEED: f32 = 4.0;
const HAWK_SPEED: f32 = 11.0;
const COHESION: f32 = 2.0;
const ALIGNMENT: f32 = 3.0;
const SEPARATION: f32 = 40.0;
const FEAR: f32 = 12.0;
const FEAR_RANGE: f32 = 6.0;
const PURSUIT: f32 = 14.0;
const CATCH_RANGE: f32 = 0.3;
const HOMING: f32 = 6.0;

#[inline(always)]
pub fn flock(e: flock::Pair, _: &mut flock::Context) {
    let (mates, offset) = (e.source.flockmates, e.target.position.0 - e.source.position.0);
    mates.count += 1.0;
    mates.offsets += offset;
    mates.velocities += e.target.velocity.0;
    mates.crowding += offset * (1.0 - offset.length_squared()).max(0.0);
}

#[inline(always)]
pub fn flee(e: flee::Pair, cx: &mut flee::Context) {
    let away = e.source.position.0 - e.target.position.0;
    let fright = (1.0 - away.length_squared() / (FEAR_RANGE * FEAR_RANGE)).max(0.0);
    e.source.velocity.0 += away * (fright * FEAR * cx.time.delta);
}

#[inline(always)]
pub fn steer(e: steer::Row, cx: &mut steer::Context) {
    let Flockmates { count, offsets, velocities, crowding } = std::mem::take(e.flockmates);
    let together = (offsets * COHESION + (velocities - e.velocity.0 * count) * ALIGNMENT) / count.max(1.0);
    let wanted = e.velocity.0 + (together - crowding * SEPARATION) * cx.time.delta;
    let speed = wanted.length().max(f32::EPSILON);
    e.velocity.0 = wanted * (speed.clamp(LEAST_SPEED, TOP_SPEED) / speed);
}

pub fn hunt(e: hunt::Row, cx: &mut hunt::Context) {
    let Some(boid) = cx.prey.nearest(e.position) else { return };
    let offset = boid.position.0 - e.position.0;
    if offset.length() < CATCH_RANGE {
        cx.commands.despawn(boid.id());
        cx.caught.0 += 1;
    }
    e.velocity.0 = (e.velocity.0 + offset.normalize_or_zero() * PURSUIT * cx.time.delta).clamp_length_max(HAWK_SPEED);
}

#[inline(always)]
pub fn fly(e: fly::Row, cx: &mut fly::Context) {
    let homeward = e.position.max(Vec2::ZERO).min(cx.sky.size) - e.position.0;
    e.velocity.0 += homeward * HOMING * cx.time.delta;
    e.position.0 += e.velocity.0 * cx.time.delta;
}
