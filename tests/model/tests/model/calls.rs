//! The translation of operations into calls.

use super::ecs::*;
use crate::operations::spot;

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
            Part::Task => Task($value), Part::Plan => Plan(name($value).0), Part::Lean => Lean($value),
            Part::Aim => Aim(None))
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
            Tie::Likes => Likes($value), Tie::Owns => Owns($value), Tie::Does => Does($value),
            Tie::Allied => Allied($value), Tie::Wed => Wed($value))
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
            Op::Aim(it, other) => $finish($on.insert(at(it), Aim(Some(at(other))))),
            Op::Remove(it, Part::Aim) => $finish($on.remove::<Aim>(at(it))),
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
            Op::Move(it, Axis::Duty, state) | Op::MoveWith(it, Axis::Duty, state, _) => $finish($on.move_to(at(it), Duty::ALL[state])),
            Op::Convert(it, Kind::Unit) => $finish($on.convert::<Unit>(at(it))),
            Op::Convert(it, Kind::Wall) => $finish($on.convert::<Wall>(at(it))),
            Op::Convert(it, Kind::Ghost) => $finish($on.convert::<Ghost>(at(it))),
            Op::ConvertWith(it, kind, value) => typed!(kind kind, value, |new| $finish($on.convert_with(at(it), new))),
            Op::Link(tie, a, b, value) => typed!(tie tie, value, |payload| $finish($on.link(at(a), payload, at(b)))),
            Op::LinkAndMove(tie, a, b, to) => typed!(tie tie, 0, |payload| $finish($on.link_and_move(at(a), payload, at(b), Duty::ALL[to]))),
            Op::Unlink(tie, a, b) => by_tie!(tie, R => $finish($on.unlink::<R>(at(a), at(b)))),
            Op::UnlinkAll(tie, source) => by_tie!(tie, R => $finish($on.unlink_all::<R>(at(source)))),
            Op::Retarget(source, target) => $finish($on.retarget::<Post>(at(source), at(target))),
        }
    }};
}

/// Evaluates `$action` with `$R` as the relation's type.
macro_rules! by_tie {
    ($tie:expr, $R:ident => $action:expr) => {
        by_tie!($tie, $R, $action, Parent Post Mate Likes Owns Does Allied Wed)
    };
    ($tie:expr, $R:ident, $action:expr, $($name:ident)*) => {
        match $tie { $(Tie::$name => { type $R = $name; $action })* }
    };
}

pub(super) use {by_tie, perform, typed};
