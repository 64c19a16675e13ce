//! The systems of `schema.toml`, and the translation of operations into calls.

use super::ecs::*;
use crate::operations::{Note, Op, Part, Tie, spot};

pub type Notes = Vec<Note<Entity>>;

#[derive(Default)]
pub struct Script {
    pub commands: Vec<Op>,
    /// By serial.
    pub handles: Vec<Entity>,
}

pub fn body(value: u32) -> Body {
    Body { whole: value, half: value as f32 / 2.0, spot: spot(value) }
}

pub fn name(value: u32) -> Name {
    Name("n".repeat(value as usize))
}

/// Evaluates `$action` with `$made` bound to what the first arguments describe.
macro_rules! typed {
    (part $part:expr, $value:expr, |$made:ident| $action:expr) => {
        typed!(@ $part, $made, $action,
            Part::Body => body($value), Part::Name => name($value), Part::Shield => Shield($value), Part::Mark => Mark,
            Part::Task => Task($value), Part::Plan => Plan(name($value).0), Part::Lean => Lean($value))
    };
    (kind $kind:expr, $value:expr, |$made:ident| $action:expr) => {
        typed!(@ $kind, $made, $action,
            Kind::Unit => Unit { body: body($value), name: name($value) },
            Kind::Wall => Wall { body: body($value), shield: Shield($value) },
            Kind::Ghost => Ghost::default())
    };
    (work $state:expr, $value:expr, |$made:ident| $action:expr) => {
        typed!(@ $state, $made, $action,
            0 => work::Idle,
            1 => work::Busy { task: Task($value), plan: Plan(name($value).0) },
            _ => work::Away { task: Task($value) })
    };
    (tie $tie:expr, $value:expr, |$made:ident| $action:expr) => {
        typed!(@ $tie, $made, $action,
            Tie::Parent => Parent($value), Tie::Post => Post($value), Tie::Mate => Mate($value),
            Tie::Likes => Likes($value), Tie::Owns => Owns($value))
    };
    (@ $choice:expr, $made:ident, $action:expr, $($pattern:pat => $value:expr),*) => {
        match $choice { $($pattern => { let $made = $value; $action })* }
    };
}

/// Makes one call on a world or on commands, which have the same methods, and gives its result to `$finish`.
macro_rules! perform {
    ($op:expr, $on:expr, $handles:expr, $finish:expr) => {{
        use $crate::operations::{Axis, Kind};
        let at = |serial: usize| $handles[serial];
        match $op {
            Op::Spawn(kind, value) => {
                let entity = typed!(kind kind, value, |bundle| $on.spawn(bundle).entity());
                $handles.push(entity);
                true
            }
            Op::SpawnIn(state, value) => {
                let unit = Unit { body: body(value), name: name(value) }.in_state(work::Busy::default());
                let entity = typed!(work state, value, |state| $on.spawn(unit.in_state(state)).entity());
                $handles.push(entity);
                true
            }
            Op::Despawn(it) => $finish($on.despawn(at(it))),
            Op::Insert(it, part, value) => typed!(part part, value, |part| $finish($on.insert(at(it), part))),
            Op::Remove(it, Part::Body) => $finish($on.remove::<Body>(at(it))),
            Op::Remove(it, Part::Name) => $finish($on.remove::<Name>(at(it))),
            Op::Remove(it, Part::Shield) => $finish($on.remove::<Shield>(at(it))),
            Op::Remove(it, Part::Mark) => $finish($on.remove::<Mark>(at(it))),
            Op::Remove(it, Part::Task) => $finish($on.remove::<Task>(at(it))),
            Op::Remove(it, Part::Plan) => $finish($on.remove::<Plan>(at(it))),
            Op::Remove(it, Part::Lean) => $finish($on.remove::<Lean>(at(it))),
            Op::MoveWith(it, Axis::Work, state, value) => typed!(work state, value, |to| $finish($on.move_to(at(it), to))),
            Op::MoveWith(it, Axis::Side, 0, value) => $finish($on.move_to(at(it), side::Left { lean: Lean(value) })),
            Op::MoveWith(it, Axis::Side, ..) => $finish($on.move_to(at(it), side::Right)),
            Op::Move(it, Axis::Work, state) => $finish($on.move_to(at(it), Work::ALL[state])),
            Op::Move(it, Axis::Side, state) => $finish($on.move_to(at(it), Side::ALL[state])),
            Op::Convert(it, Kind::Unit) => $finish($on.convert::<Unit>(at(it))),
            Op::Convert(it, Kind::Wall) => $finish($on.convert::<Wall>(at(it))),
            Op::Convert(it, Kind::Ghost) => $finish($on.convert::<Ghost>(at(it))),
            Op::ConvertWith(it, kind, value) => typed!(kind kind, value, |new| $finish($on.convert_with(at(it), new))),
            Op::Link(tie, a, b, value) => typed!(tie tie, value, |payload| $finish($on.link(at(a), payload, at(b)))),
            Op::Unlink(tie, a, b) => by_tie!(tie, R => $finish($on.unlink::<R>(at(a), at(b)))),
            Op::UnlinkAll(tie, source) => by_tie!(tie, R => $finish($on.unlink_all::<R>(at(source)))),
            Op::Retarget(source, target) => $finish($on.retarget::<Post>(at(source), at(target))),
        }
    }};
}

/// Evaluates `$action` with `$R` as the relation's type.
macro_rules! by_tie {
    ($tie:expr, $R:ident => $action:expr) => {
        by_tie!($tie, $R, $action, Parent Post Mate Likes Owns)
    };
    ($tie:expr, $R:ident, $action:expr, $($name:ident)*) => {
        match $tie { $(Tie::$name => { type $R = $name; $action })* }
    };
}

pub(super) use {by_tie, perform, typed};

#[allow(clippy::unit_arg, reason = "a command returns nothing where the direct call returns a result")]
pub fn scripted(cx: &mut scripted::Context) {
    for op in std::mem::take(&mut cx.script.commands) {
        perform!(op, cx.commands, cx.script.handles, |()| true);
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
pub fn weigh_walls(e: weigh_walls::Pair, cx: &mut weigh_walls::Context) {
    cx.weight.0 += e.source.body.whole & e.target.shield.0;
}

pub fn report(cx: &mut report::Context) {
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
