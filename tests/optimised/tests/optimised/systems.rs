//! The functions of both twins. Values stay finite, so that a checksum tells any two apart.

use ecsgen_runtime::math;
use glam::{Affine2, Affine3A, Mat2, Mat3A, Mat4, Quat, Vec3};

use super::ecs::*;

/// Holds for about one in `odds` of all numbers, in no pattern that a vector's width shares.
#[inline(always)]
fn one_in(odds: u32, number: f32) -> bool {
    number.to_bits().wrapping_mul(0x9E37_79B9) < u32::MAX / odds
}

#[inline(always)]
pub fn plain(e: plain::Row, cx: &mut plain::Context) {
    e.position.x += e.velocity.x * cx.time.delta + cx.wind.x;
    e.position.y += e.velocity.y * cx.time.delta + cx.wind.y;
}

#[inline(always)]
pub fn branching(e: branching::Row, _: &mut branching::Context) {
    if one_in(3, e.position.x) {
        e.velocity.x *= -0.9;
    } else if e.position.y > 1.0 {
        e.velocity.y -= 0.3;
    }
}

#[inline(always)]
pub fn sometimes_a_float(e: sometimes_a_float::Row, _: &mut sometimes_a_float::Context) {
    if one_in(2, e.position.x) {
        e.life.0 += 0.7;
    }
}

#[inline(always)]
pub fn sometimes_an_integer(e: sometimes_an_integer::Row, _: &mut sometimes_an_integer::Context) {
    if one_in(4, e.position.y) {
        e.count.0 = e.count.0.rotate_left(7) ^ 5;
    }
}

#[inline(always)]
pub fn sometimes_each_width(e: sometimes_each_width::Row, _: &mut sometimes_each_width::Context) {
    if e.count.0 & 1 == 0 {
        e.mixed.byte = e.mixed.byte.wrapping_add(77);
        e.mixed.spin = e.mixed.spin * 0.9 + 0.1;
        e.whole.part += 0.3;
    }
    if e.count.0 & 6 == 0 {
        e.mixed.short = e.mixed.short.wrapping_sub(999);
        e.mixed.lit = !e.mixed.lit;
        e.mixed.wide += 0.1;
        e.whole.whole = e.whole.whole.wrapping_mul(3);
    }
}

#[inline(always)]
pub fn drawing(e: drawing::Row, cx: &mut drawing::Context) {
    if cx.rng.chance(0.4) {
        e.count.0 ^= u64::from(cx.rng.u32()) + u64::from(e.entity().index());
        cx.counter.0 += 1;
    }
}

#[inline(always)]
pub fn maths(e: maths::Row, _: &mut maths::Context) {
    let (sin, cos) = math::sin_cos(e.velocity.x * 3.0);
    e.velocity.x = sin + math::atan2(e.velocity.y, cos);
    e.velocity.y = math::exp(cos) - math::powf(sin.abs() + 0.5, 1.3) + math::floor(e.velocity.y * 0.3);
}

#[inline(always)]
pub fn rotating(e: rotating::Row, _: &mut rotating::Context) {
    let Velocity { x, y } = *e.velocity;
    e.turn.0 = (e.turn.0 * Quat::from_xyzw(x, 0.3, y, 1.0)).normalize();
    e.pose.0 = Affine3A::from_rotation_translation(e.turn.0, Vec3::new(x, y, 0.1)) * e.pose.0;
}

#[inline(always)]
pub fn matrices(e: matrices::Row, _: &mut matrices::Context) {
    *e.lens = *e.lens * Mat4::from(e.pose.0) * 0.1 + Mat4::IDENTITY;
    e.paint.axis = e.turn.0 * e.paint.axis + e.pose.0.translation;
    e.paint.colour = e.paint.colour.lerp(e.lens.z_axis, 0.3);
    let flat = Affine2::from_mat2_translation(Mat2::from_mat3a(e.pose.0.matrix3), e.paint.axis.truncate());
    e.paint.flat = flat * e.paint.flat;
    e.inertia.tensor = Mat3A::from_quat(e.turn.0) * e.inertia.tensor;
    if one_in(2, e.turn.0.x) {
        e.inertia.twist *= e.turn.0.as_dquat();
    }
}

#[inline(always)]
pub fn writing_a_map(mut e: writing_a_map::Row, cx: &mut writing_a_map::Context) {
    let tile = &mut cx.tiles.0[e.position.x as usize % 16][e.position.y as usize % 16];
    *tile = tile.wrapping_mul(3) ^ e.entity().index();
    e.life.0 += (*tile & 3) as f32 * 0.01;
    if *tile & 15 == 0 {
        e.move_to(Age::Old);
    }
}

#[inline(always)]
pub fn holding(e: holding::Row, cx: &mut holding::Context) {
    e.shield.strength = e.shield.strength * 0.5 + cx.rng.f32();
    e.life.0 += e.shield.strength;
}

#[inline(always)]
pub fn holding_one(e: holding_one::Row, _: &mut holding_one::Context) {
    e.shield.hits = (e.shield.hits + e.entity().index() as u16 % 3) % 7;
}

#[inline(always)]
pub fn holding_watched(e: holding_watched::Row, cx: &mut holding_watched::Context) {
    e.heat.0 += f32::from(e.shield.hits & 1);
    if cx.rng.chance(0.2) {
        cx.commands.remove::<Shield>(e.entity());
    }
}

#[inline(always)]
pub fn watched(e: watched::Row, _: &mut watched::Context) {
    // Writing the same value again is no change.
    e.heat.0 += if one_in(5, e.position.x) { 0.25 } else { 0.0 };
}

#[inline(always)]
pub fn watched_beside_unwatched(e: watched_beside_unwatched::Row, _: &mut watched_beside_unwatched::Context) {
    match e.count.0 & 15 {
        0 => e.tint.red = e.tint.red.wrapping_add(1),
        1 => e.tint.glow += 0.1,
        2..8 => e.count.0 = e.count.0.wrapping_mul(0x9E37_79B9) >> 3,
        _ => {}
    }
}

#[inline(always)]
pub fn watching(e: watching::Row, _: &mut watching::Context) {
    e.seen.0 = e.seen.0.wrapping_mul(3).wrapping_add(1);
}

#[inline(always)]
pub fn masked(e: masked::Row, _: &mut masked::Context) {
    e.velocity.x *= 0.9;
    if one_in(4, e.velocity.y) {
        e.heat.0 += 1.0;
    }
}

#[inline(always)]
pub fn masked_twice(e: masked_twice::Row, _: &mut masked_twice::Context) {
    e.life.0 = e.life.0 * 0.9 + 0.01;
}

#[inline(always)]
pub fn maybe(e: maybe::Row, _: &mut maybe::Context) {
    if let Some(shield) = e.shield {
        e.life.0 += shield.strength * f32::from(shield.hits);
    } else if e.frozen {
        e.life.0 *= 0.5;
    }
}

#[inline(always)]
pub fn maybe_of_states(e: maybe_of_states::Row, _: &mut maybe_of_states::Context) {
    e.count.0 ^= u64::from(e.stun.map_or(9, |stun| stun.0)) + (u64::from(e.venom.map_or(1, |venom| venom.0)) << 8);
}

#[inline(always)]
pub fn following(e: following::Row, _: &mut following::Context) {
    match e.quarry_position {
        Some(position) => e.velocity.x += position.y * 0.01,
        None => e.velocity.y += 0.1,
    }
}

#[inline(always)]
pub fn folding(e: folding::Row, cx: &mut folding::Context) {
    cx.total.narrow += e.velocity.x * 0.37;
    cx.total.wide += f64::from(e.velocity.y) * 0.37;
    cx.total.whole = e.whole.whole as u32;
    cx.least = Least { odd: e.odd.0, whole: e.whole.whole };
    if e.velocity.x > 0.0 {
        cx.most = Most { odd: e.odd.0, whole: e.whole.whole };
    }
}

#[inline(always)]
pub fn folding_masked(e: folding_masked::Row, cx: &mut folding_masked::Context) {
    cx.total.narrow += e.position.x * 0.37;
    cx.total.whole += 1;
}

#[inline(always)]
pub fn moving(mut e: moving::Row, _: &mut moving::Context) {
    if one_in(9, e.position.x) {
        e.move_to(Age::Old);
    }
    if one_in(11, e.position.y) {
        e.move_to(Age::Young);
        e.move_to(Mode::Dazed);
    }
    if one_in(7, e.position.x + e.position.y) {
        e.move_to(Mode::Awake);
    }
}

#[inline(always)]
pub fn moving_with_values(mut e: moving_with_values::Row, _: &mut moving_with_values::Context) {
    let Position { x, y } = *e.position;
    if one_in(6, x) {
        e.move_to(duty::Charging { charge: Charge { x, far: f64::from(y) * 0.1, by: e.quarry.0 } });
    }
    if one_in(6, y) {
        e.move_to(duty::Stunned { stun: Stun(x.to_bits() & 3) });
    }
    if one_in(5, x - y) {
        e.move_to(blood::Poisoned { venom: Venom(y.to_bits() as u16) });
    }
}

#[inline(always)]
pub fn moving_masked(mut e: moving_masked::Row, _: &mut moving_masked::Context) {
    match e.stun.0 {
        0 => e.move_to(Duty::Idle),
        1 if e.entity().index() & 1 == 0 => e.move_to(duty::Talking { speech: Speech(e.entity().to_string()) }),
        _ => e.stun.0 -= 1,
    }
}

#[inline(always)]
pub fn watching_states(e: watching_states::Row, _: &mut watching_states::Context) {
    e.seen.0 = e.seen.0.wrapping_add(100);
}

#[inline(always)]
pub fn despawning(mut e: despawning::Row, _: &mut despawning::Context) {
    e.life.0 *= 0.99;
    if one_in(30, e.life.0) {
        e.despawn();
    }
}

#[inline(always)]
pub fn rare(mut e: rare::Row, cx: &mut rare::Context) {
    e.count.0 = e.count.0.wrapping_add(1);
    cx.total.narrow += 0.37;
    if cx.rng.chance(0.05) {
        e.heat.0 += 1.0;
        let wreck = cx.commands.spawn(Wreck { life: Life(cx.rng.f32()), ..Wreck::default() });
        cx.bang.send(Bang { who: wreck.entity(), roll: cx.rng.u32() });
        e.count.0 ^= u64::from(wreck.entity().index());
    }
    if cx.rng.chance(0.03) {
        e.move_to(Duty::Idle);
    }
}

#[inline(always)]
pub fn rare_masked(e: rare_masked::Row, cx: &mut rare_masked::Context) {
    e.seen.0 ^= 0x5555;
    if cx.rng.chance(0.1) {
        cx.commands.insert(e.entity(), Shield { hits: e.seen.0 as u16 & 7, strength: 0.1 });
    }
}

#[inline(always)]
pub fn threaded(mut e: threaded::Row, cx: &mut threaded::Context) {
    e.velocity.x += cx.rng.f32() * e.shield.map_or(0.1, |shield| shield.strength);
    cx.total.narrow += e.velocity.x;
    if one_in(6, e.velocity.x) {
        e.tint.glow += 0.1;
    }
    if one_in(20, e.velocity.y) {
        e.move_to(Mode::Asleep);
    }
}

#[inline(always)]
pub fn threaded_rare(e: threaded_rare::Row, cx: &mut threaded_rare::Context) {
    e.count.0 = e.count.0.wrapping_add(3);
    if cx.rng.chance(0.05) {
        cx.bang.send(Bang { who: e.entity(), roll: cx.rng.u32() });
        cx.commands.remove::<Shield>(e.entity());
    }
}

#[inline(always)]
pub fn chunk(e: chunk::Chunk, _: &mut chunk::Context) {
    for (x, whole) in e.sliced.x.iter_mut().zip(e.whole) {
        *x += whole.part * 0.1;
        if one_in(2, *x) {
            whole.whole ^= 9;
        }
    }
}

#[inline(always)]
pub fn threaded_chunk(e: threaded_chunk::Chunk, cx: &mut threaded_chunk::Context) {
    for (x, y) in e.sliced.x.iter().zip(e.sliced.y) {
        *y = y.wrapping_mul(5) ^ x.to_bits();
        cx.most.whole = cx.most.whole.max(*y as i32);
    }
}

#[inline(always)]
pub fn linked(e: linked::Pair, _: &mut linked::Context) {
    if one_in(2, e.source.velocity.y) {
        e.source.velocity.x += e.target.position.x * e.payload.0 * 0.01;
    }
}

#[inline(always)]
pub fn linked_filtered(mut e: linked_filtered::Pair, cx: &mut linked_filtered::Context) {
    e.source.life.0 += e.target.position.y * 0.01;
    cx.total.narrow += e.target.position.x;
    if one_in(4, e.source.life.0) {
        e.source.heat.0 += 0.5;
        e.source.move_to(Age::Old);
    }
    if one_in(60, e.source.life.0 + 1.0) {
        e.target.move_to(Mode::Asleep);
    }
}

#[inline(always)]
pub fn linked_across_tables(e: linked_across_tables::Pair, _: &mut linked_across_tables::Context) {
    e.source.life.0 += e.target.position.x * 0.01;
}

#[inline(always)]
pub fn linked_at_both_ends(e: linked_at_both_ends::Pair, cx: &mut linked_at_both_ends::Context) {
    e.source.position.x += (e.target.position.x - e.source.position.x) * 0.1;
    if one_in(25, e.source.position.x) {
        cx.bang.send(Bang { who: e.target.entity(), roll: e.source.entity().index() });
    }
}

#[inline(always)]
pub fn all_pairs(e: all_pairs::Pair, _: &mut all_pairs::Context) {
    let dx = e.target.position.x - e.source.position.x;
    e.source.force.x += dx / (dx * dx + 1.0);
    if dx > 0.0 {
        e.source.force.met = e.source.force.met.wrapping_mul(3) ^ e.target.entity().index();
    }
}

#[inline(always)]
pub fn all_pairs_masked(mut e: all_pairs_masked::Pair, cx: &mut all_pairs_masked::Context) {
    e.source.force.y = e.source.force.y * 0.9 + e.target.position.y;
    cx.total.narrow += e.source.force.y * 0.01;
    if one_in(200, e.source.force.y) {
        e.source.heat.0 += 0.1;
        e.source.move_to(Age::Old);
    }
}

#[inline(always)]
pub fn near_pairs(e: near_pairs::Pair, _: &mut near_pairs::Context) {
    e.source.force.x = e.source.force.x * 0.9 + (e.target.position.x - e.source.position.x) * e.target.heat.0;
    if e.target.position.y > e.source.position.y {
        e.source.force.met = e.source.force.met.wrapping_mul(3) ^ e.target.entity().index();
    }
}

#[inline(always)]
pub fn near_pairs_rare(mut e: near_pairs_rare::Pair, cx: &mut near_pairs_rare::Context) {
    e.source.force.y = e.source.force.y * 0.9 + e.target.position.y;
    cx.total.narrow += e.source.force.y * 0.01;
    if one_in(150, e.source.force.y) {
        e.source.heat.0 += 0.1;
        e.source.move_to(Age::Young);
        cx.bang.send(Bang { who: e.target.entity(), roll: cx.rng.u32() });
    }
}

/// Turns the events and their order into a value.
#[inline(always)]
pub fn hearing(e: hearing::Row, cx: &mut hearing::Context) {
    e.position.y += 0.1;
    for bang in cx.bang {
        cx.heard.0 = cx.heard.0.wrapping_mul(31) ^ bang.who.to_bits() ^ u64::from(bang.roll);
    }
}

#[inline(always)]
pub fn blending(e: blending::Row, _: &mut blending::Context) {
    e.velocity.y += e.blended_position().x * 0.01;
}
