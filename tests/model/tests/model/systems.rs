// The systems of `items.toml`. build.rs makes a generic copy for the module.

use super::calls::{body, by_tie, name, perform, typed};
use super::ecs::*;
use crate::operations::{Note, Op, Part, Tie};

#[allow(clippy::unit_arg, reason = "a command returns nothing where the direct call returns a result")]
pub fn scripted(cx: &mut scripted::Context) {
    for op in std::mem::take(&mut cx.script.commands) {
        perform!(op, cx.commands, cx.script.handles, |()| true);
    }
}

pub fn wither(mut e: wither::Row, _: &mut wither::Context) {
    if e.body.whole % 23 == 1 {
        e.despawn();
    }
}

#[inline(always)]
pub fn grow(mut e: grow::Row, _: &mut grow::Context) {
    let old = e.body.whole;
    *e.body = body(if old.is_multiple_of(4) { old } else { old + 6 });
    if old % 23 == 1 {
        e.despawn();
    }
    if old % 5 == 2 {
        e.move_to(Work::Away);
    }
    if old % 3 == 1 {
        e.move_to(work::Away { task: Task(old) });
    }
}

pub fn announce(e: announce::Row, cx: &mut announce::Context) {
    cx.grown.send(Grown(e.entity()));
}

pub fn support(e: support::Pair, _: &mut support::Context) {
    e.target.shield.0 += e.payload.0 % 2;
}

#[inline(always)]
pub fn weigh(e: weigh::Row, cx: &mut weigh::Context) {
    cx.weight.0 += e.body.whole + e.shield.map_or(0, |shield| shield.0);
    if e.body.whole == 7 {
        cx.grown.send(Grown(e.entity()));
    }
}

#[inline(always)]
pub fn weigh_posts(e: weigh_posts::Pair, cx: &mut weigh_posts::Context) {
    cx.weight.0 += e.target.shield.0 * e.source.shield.map_or(1, |shield| shield.0);
}

#[inline(always)]
pub fn weigh_neighbours(e: weigh_neighbours::Pair, cx: &mut weigh_neighbours::Context) {
    cx.weight.0 += e.source.body.whole ^ e.target.body.whole;
}

#[inline(always)]
pub fn weigh_sights(e: weigh_sights::Pair, cx: &mut weigh_sights::Context) {
    cx.weight.0 += (e.offset[0] * 3 + e.offset[1] + 9) as u32;
}

#[inline(always)]
pub fn weigh_walls(e: weigh_walls::Pair, cx: &mut weigh_walls::Context) {
    cx.weight.0 += e.source.body.whole & e.target.shield.0;
}

pub fn report(cx: &mut report::Context) {
    cx.weighed.send(Weighed(cx.weight.0));
    cx.late.notes.push(Note::Weight(std::mem::take(&mut cx.weight.0)));
}

pub fn watch_parents(e: watch_parents::Pair, cx: &mut watch_parents::Context) {
    cx.late.notes.push(Note::ParentChanged(e.source.entity()));
}

pub fn watch_early(e: watch_early::Row, cx: &mut watch_early::Context) {
    cx.early.notes.push(Note::ChangedEarly(e.entity()));
}

pub fn hear(cx: &mut hear::Context) {
    cx.early.notes.extend(cx.grown.iter().map(|grown| Note::Heard(grown.0)));
    cx.early.notes.extend(cx.pressed.iter().map(|key| Note::Pressed(key.0)));
}

pub fn wake_for_shields(e: wake_for_shields::Row, cx: &mut wake_for_shields::Context) {
    cx.late.notes.push(Note::Woken(e.entity(), Part::Shield));
}

pub fn wake_for_tasks(e: wake_for_tasks::Row, cx: &mut wake_for_tasks::Context) {
    cx.late.notes.push(Note::Woken(e.entity(), Part::Task));
}

pub fn watch_late(e: watch_late::Row, cx: &mut watch_late::Context) {
    cx.late.notes.push(Note::ChangedLate(e.entity()));
}

pub fn watch_pairs(e: watch_pairs::Pair, cx: &mut watch_pairs::Context) {
    cx.late.notes.push(Note::ChangedPair(e.source.entity(), e.target.entity()));
}

pub fn mourn(e: mourn::Row, cx: &mut mourn::Context) {
    cx.late.notes.push(Note::Mourned(e.entity(), e.shield.0));
}

pub fn watch_sides(e: watch_sides::Row, cx: &mut watch_sides::Context) {
    cx.late.notes.push(Note::ChangedSide(e.entity()));
}

pub fn turn_left(e: turn_left::Row, cx: &mut turn_left::Context) {
    cx.late.notes.push(Note::Entered(e.entity(), e.lean.0));
}

pub fn turn_away(e: turn_away::Row, cx: &mut turn_away::Context) {
    cx.late.notes.push(Note::Exited(e.entity(), e.lean.0));
}

pub fn collect(cx: &mut collect::Context) {
    fn unlinked(tie: Tie, source: impl Into<Entity>, target: impl Into<Entity>, payload: u32) -> Note<Entity> {
        Note::Unlinked(tie, source.into(), target.into(), payload)
    }

    let (removed, notes) = (&cx.removed, &mut cx.late.notes);
    notes.extend(removed.body.iter().map(|it| Note::Removed(it.entity, Part::Body, it.value.whole)));
    notes.extend(removed.name.iter().map(|it| Note::Removed(it.entity, Part::Name, it.value.len() as u32)));
    notes.extend(removed.shield.iter().map(|it| Note::Removed(it.entity, Part::Shield, it.value.0)));
    notes.extend(removed.mark.iter().map(|it| Note::Removed(it.entity, Part::Mark, 0)));
    notes.extend(removed.task.iter().map(|it| Note::Removed(it.entity, Part::Task, it.value.0)));
    notes.extend(removed.plan.iter().map(|it| Note::Removed(it.entity, Part::Plan, it.value.len() as u32)));
    notes.extend(removed.lean.iter().map(|it| Note::Removed(it.entity, Part::Lean, it.value.0)));
    notes.extend(removed.unit.iter().map(|it| Note::NoLongerUnit(it.entity)));
    notes.extend(removed.parent.iter().map(|it| unlinked(Tie::Parent, it.source, it.target, it.payload.0)));
    notes.extend(removed.post.iter().map(|it| unlinked(Tie::Post, it.source, it.target, it.payload.0)));
    notes.extend(removed.mate.iter().map(|it| unlinked(Tie::Mate, it.source, it.target, it.payload.0)));
    notes.extend(removed.likes.iter().map(|it| unlinked(Tie::Likes, it.source, it.target, it.payload.0)));
    notes.extend(removed.owns.iter().map(|it| unlinked(Tie::Owns, it.source, it.target, it.payload.0)));
}

pub fn collect_links(cx: &mut collect_links::Context) {
    let (removed, notes) = (&cx.removed, &mut cx.late.notes);
    notes.extend(removed.does.iter().map(|it| Note::Unlinked(Tie::Does, it.source, it.target, it.payload.0)));
    notes.extend(removed.allied.iter().map(|it| Note::Unlinked(Tie::Allied, it.source, it.target, it.payload.0)));
    notes.extend(removed.wed.iter().map(|it| Note::Unlinked(Tie::Wed, it.source, it.target, it.payload.0)));
}

pub fn watch_allies(e: watch_allies::Pair, cx: &mut watch_allies::Context) {
    cx.late.notes.push(Note::ChangedAlliance(e.source.entity(), e.target.entity()));
}
