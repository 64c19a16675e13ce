//! One function for each system of the schema.

use std::f32::consts::TAU;

use convoy_shared::course;

use crate::ecs::*;

const AMBUSH_DISTANCE: f32 = 40.0;
const RAMMING_DISTANCE: f32 = 2.0;
const RAMMING_DAMAGE_PER_SECOND: f32 = 120.0;

pub fn ambush<W: Host>(cx: &mut ambush::Context<W>) {
    if let Some(lead) = cx.merchants.nth(0) {
        let heading = Global { angle: cx.rng.range(0.0..TAU), ..*lead.global };
        let global = heading.place(Local { x: -AMBUSH_DISTANCE, ..Local::default() });
        let local = Local { x: global.x, y: global.y, angle: global.angle };
        cx.commands.spawn(Raider { local, global, ..Raider::default() });
    }
}

pub fn prowl<W: Host>(mut e: prowl::Row<W>, cx: &mut prowl::Context<W>) {
    if let Some(prey) = cx.merchants.nth(cx.rng.below(cx.merchants.len())) {
        e.move_to(tactic::Chasing { prey: Prey(prey.id()) });
    }
}

pub fn chase<W: Host>(mut e: chase::Row<W>, cx: &mut chase::Context<W>) {
    let Some(prey) = e.prey_global else { return e.move_to(tactic::Prowling) };
    let (distance, angle) = course(e.global, prey);
    e.local.angle = angle;
    if distance < RAMMING_DISTANCE {
        cx.damage.send(Damage { victim: e.prey.0, amount: RAMMING_DAMAGE_PER_SECOND * cx.time.delta });
    }
}
