//! One function for each system of the schema.

use convoy_shared::course;

use crate::ecs::*;

const RANGE: f32 = 30.0;
const RELOAD_SECONDS: f32 = 1.0;
const BLAST_RADIUS: f32 = 2.0;
const SHELL_DAMAGE: f32 = 10.0;

pub fn fire<W: Host>(e: fire::Row<W>, cx: &mut fire::Context<W>) {
    e.reload.0 -= cx.time.delta;
    let courses = cx.hostiles.iter().map(|hostile| course(e.global, &hostile.global));
    let nearest = courses.filter(|(distance, _)| *distance < RANGE).min_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((_, angle)) = nearest.filter(|_| e.reload.0 <= 0.0) {
        cx.commands.spawn(Shell { local: Local { x: e.global.x, y: e.global.y, angle }, ..Shell::default() });
        e.reload.0 = RELOAD_SECONDS;
    }
}

pub fn strike<W: Host>(mut e: strike::Row<W>, cx: &mut strike::Context<W>) {
    e.fuse.0 -= cx.time.delta;
    if let Some(hit) = cx.hostiles.iter().find(|hostile| course(e.global, &hostile.global).0 < BLAST_RADIUS) {
        cx.damage.send(Damage { victim: hit.id(), amount: SHELL_DAMAGE });
        e.despawn();
    } else if e.fuse.0 <= 0.0 {
        e.despawn();
    }
}

pub fn take_damage<W: Host>(cx: &mut take_damage::Context<W>) {
    for damage in cx.damage {
        if let Some(mut victim) = cx.hulls.get_mut(damage.victim) {
            victim.hull.0 -= damage.amount;
        }
    }
}

#[inline(always)]
pub fn sink<W: Host>(mut e: sink::Row<W>, cx: &mut sink::Context<W>) {
    if e.hull.0 <= 0.0 {
        *if e.hostile { &mut cx.losses.hostile } else { &mut cx.losses.friendly } += 1;
        e.despawn();
    }
}
