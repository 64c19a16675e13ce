#![cfg_attr(any(), rustfmt::skip)]

use crate::ecs::*;

#[inline(always)]
pub fn crowd(e: crowd::Pair, _: &mut crowd::Context) { e.source.tally.near += e.target.energy.0; }

#[inline(always)]
pub fn compare(e: compare::Pair, _: &mut compare::Context) { e.source.tally.all = e.source.tally.all.wrapping_mul(3).wrapping_add(e.target.energy.0); }

#[inline(always)]
pub fn meet(e: meet::Pair, _: &mut meet::Context) {
    e.source.tally.met += 1;
    e.target.tally.met += 100;
}

#[inline(always)]
pub fn track(e: track::Row, _: &mut track::Context) {
    let quarry: Option<&Position> = e.quarry_position;
    e.tally.seen = quarry.map_or(-1.0, |at| at.x) + e.shield.map_or(0.0, |shield| shield.0 as f32);
}

#[inline(always)]
pub fn descend(e: descend::Pair, _: &mut descend::Context) { e.source.depth.0 = e.target.depth.0 + e.payload.0; }

#[inline(always)]
pub fn measure(e: measure::Row, cx: &mut measure::Context) {
    cx.total.0 += e.energy.0;
    cx.least.0 = cx.least.0.min(e.position.y);
    cx.most.0 = cx.most.0.max(e.position.y);
}

#[inline(always)]
pub fn tire(mut e: tire::Row, cx: &mut tire::Context) {
    e.energy.0 -= 1;
    if e.energy.0 == 0 {
        cx.cry.send(Cry(e.entity().index()));
        e.move_to(mood::Asleep { nap: Nap(5) });
    }
}

#[inline(always)]
pub fn jump(mut e: jump::Row, cx: &mut jump::Context) {
    if !cx.jump.is_empty() {
        e.position.y += 8.0;
        e.skip_blending();
    }
}

pub fn roll_call(e: roll_call::Row, cx: &mut roll_call::Context) {
    cx.count.calls += 1;
    let near: Vec<_> = cx.around.within(e.position, 1.5).map(|other| other.label.0.clone()).collect();
    cx.notes.push(format!("call {}: {} of {} near {near:?}", cx.count.calls, e.entity(), cx.everyone.len()));
    cx.cry.send(Cry(cx.count.calls));
    cx.commands.skip_blending(e.entity());
}

pub fn wither(e: wither::Row, cx: &mut wither::Context) {
    if e.entity().index() == 0 {
        cx.commands.convert::<Husk>(e.entity());
    } else {
        cx.commands.convert_with(e.entity(), Husk { position: Position { x: -1.0, y: -1.0 }, label: Label("husk".into()) });
    }
}

pub fn doze(e: doze::Row, cx: &mut doze::Context) { cx.notes.push(format!("{} dozes for {}: {:?}", e.entity(), e.nap.0, e.reason())); }
pub fn rouse(e: rouse::Row, cx: &mut rouse::Context) { cx.notes.push(format!("{} stirs with {}: {:?}", e.entity(), e.nap.0, e.reason())); }
pub fn dry(e: dry::Row, cx: &mut dry::Context) { cx.notes.push(format!("{} dries: {:?}", e.entity(), e.reason())); }

pub fn mourn(e: mourn::Row, cx: &mut mourn::Context) {
    let mut pairs: Vec<_> = cx.removed.child_of.iter().map(|it| format!("{} {} {}", it.source, it.target, it.payload.0)).collect();
    pairs.sort();
    cx.notes.push(format!("{} had {pairs:?}", e.entity()));
}

pub fn mend(cx: &mut mend::Context) {
    let sorted = |entities: &[Entity]| { let mut list = entities.to_vec(); list.sort(); list };
    let (vanished, returned) = (sorted(cx.restored.vanished()), sorted(cx.restored.returned()));
    assert!(returned.iter().all(|&entity| cx.restored.has_returned(entity)));
    cx.bodies.push(format!("vanished {vanished:?}, returned {returned:?}"));
}
