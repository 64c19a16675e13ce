use std::hint::black_box;

use ecs::*;

mod ecs;

pub fn tick(world: &mut World) {
    world.tick();
}

#[inline(always)]
fn plain(mut e: plain::Row, cx: &mut plain::Context) {
    e.life.0 -= cx.time.delta;
    if e.life.0 < 0.0 {
        e.despawn();
    }
}

// At the baseline, this is unrolled until no vector loop is left.
#[inline(always)]
fn short(e: short::Row, cx: &mut short::Context) {
    e.place.x += e.place.y * cx.time.delta;
}

#[inline(never)]
fn outlined(e: outlined::Row, _: &mut outlined::Context) {
    e.life.0 *= 0.5;
}

#[inline(always)]
fn helped(e: helped::Row, _: &mut helped::Context) {
    e.life.0 = helper(e.life.0);
}

#[inline(never)]
fn helper(x: f32) -> f32 {
    x * x + 1.0
}

// LLVM makes a vector loop of this, and then calls `sinf` for each lane.
#[inline(always)]
fn std_sin(e: std_sin::Row, _: &mut std_sin::Context) {
    e.life.0 = e.life.0.sin();
}

#[inline(always)]
fn masked_exp(e: masked_exp::Row, _: &mut masked_exp::Context) {
    e.life.0 = e.life.0.exp();
}

#[inline(always)]
fn own_sin(e: own_sin::Row, _: &mut own_sin::Context) {
    e.life.0 = ecsgen_runtime::math::sin(e.life.0);
}

#[inline(always)]
fn float_sum(e: float_sum::Row, cx: &mut float_sum::Context) {
    cx.total.0 += e.life.0;
}

#[inline(always)]
fn declared_sum(e: declared_sum::Row, cx: &mut declared_sum::Context) {
    cx.total.0 += e.life.0 * 2.0;
}

#[inline(always)]
fn commanding(e: commanding::Row, cx: &mut commanding::Context) {
    e.life.0 -= 1.0;
    if e.life.0 < 0.0 {
        cx.commands.despawn(e.entity());
    }
}

#[inline(always)]
fn rare(e: rare::Row, cx: &mut rare::Context) {
    e.life.0 -= 1.0;
    if e.life.0 < 0.0 {
        cx.commands.despawn(e.entity());
    }
}

#[inline(always)]
fn indexing(e: indexing::Row, cx: &mut indexing::Context) {
    e.life.0 += cx.speeds.0[e.kind.0 as usize];
}

// The inner loop is packed, and the one over rows is not.
#[inline(always)]
fn inner_loop(e: inner_loop::Row, cx: &mut inner_loop::Context) {
    e.kind.0 = cx.speeds.0.iter().fold(0, |bits, speed| bits ^ speed.to_bits().wrapping_add(e.kind.0));
}

#[inline(always)]
fn dividing(e: dividing::Row, _: &mut dividing::Context) {
    e.kind.0 = 1000 / (e.kind.0 | 1);
}

// The four products are one instruction, and the loops that clear and scan the flags of `Heat` are packed.
#[inline(always)]
fn within_a_row(e: within_a_row::Row, _: &mut within_a_row::Context) {
    let Colour { r, g, b, a } = *e.colour;
    *e.colour = Colour { r: r * 0.9, g: g * 0.8, b: b * 0.7, a: a * 0.6 };
    e.heat.0 = black_box(e.heat.0);
}

fn label(mut e: label::Row, _: &mut label::Context) {
    e.label.0.clear();
}

#[inline(always)]
fn pair(e: pair::Pair, _: &mut pair::Context) {
    e.source.life.0 += e.target.place.x;
}

#[inline(always)]
fn opaque_pair(e: opaque_pair::Pair, _: &mut opaque_pair::Context) {
    e.source.life.0 += black_box(e.target.place.x);
}

#[inline(always)]
fn near(e: near::Pair, _: &mut near::Context) {
    e.source.life.0 += (e.target.place.x - e.source.place.x) / (1.0 + e.source.place.y.abs().sqrt());
}

#[inline(always)]
fn opaque_near(e: opaque_near::Pair, _: &mut opaque_near::Context) {
    e.source.life.0 += std::hint::black_box(e.target.place.x);
}

#[inline(always)]
fn all(e: all::Pair, _: &mut all::Context) {
    e.source.life.0 += e.target.place.x;
}

#[inline(always)]
fn chunk(e: chunk::Chunk, _: &mut chunk::Context) {
    e.life.iter_mut().for_each(|life| life.0 *= 0.5);
}

fn once(_: &mut once::Context) {}
