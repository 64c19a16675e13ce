//! No system looks for lost jobs: a hauler's state holds its pairs, and ends when one of them does.

use glam::vec2;

use crate::ecs::*;

const SWEEP_RADIUS: f32 = 6.0;

pub fn fit_chute(e: fit_chute::Row, cx: &mut fit_chute::Context) {
    cx.commands.spawn(Chute { position: Position(e.position.0 + vec2(3.5, 0.0)), from: From(e.id()) });
}

/// Where two haulers want one load, the second stays idle and tries again.
pub fn claim(e: claim::Row, cx: &mut claim::Context) {
    if let Some(load) = cx.open_loads.nearest(e.position) {
        cx.commands.link_and_move(e.id(), Claims, load.id(), Activity::Fetching);
    }
}

/// A machine is visited only when it has finished, or has been given something.
#[inline(always)]
pub fn craft(e: craft::Row, cx: &mut craft::Context) {
    if e.crafting.has_run_out(cx.time) {
        e.crafting.stop();
        e.output.0 += 1;
        cx.tally.made += 1;
    }
    if e.crafting.is_stopped() && e.stock.0 >= e.recipe.amount {
        e.stock.0 -= e.recipe.amount;
        e.crafting.start(e.recipe.seconds);
    }
}

/// A chute is visited only when its machine's output has changed.
pub fn unload(e: unload::Row, cx: &mut unload::Context) {
    let Some(mut machine) = cx.outputs.get_mut(e.from.0) else { return };
    let ware = cx.wares.of(machine.recipe.output);
    for _ in 0..std::mem::take(&mut machine.output.0) {
        if ware.price > 0 {
            cx.tally.coins = cx.tally.coins.saturating_add(ware.price);
            continue;
        }
        cx.commands.spawn(Load {
            position: Position(e.position.0 + vec2(1.0 + 3.0 * cx.rng.f32(), 4.0 * cx.rng.f32() - 2.0)),
            contents: Contents(ware.good),
            freshness: Freshness::seconds(ware.shelf_life),
        });
    }
}

/// A load goes to the machine that has the least of it, counting what is on its way.
pub fn fetch(e: fetch::Pair, cx: &mut fetch::Context) {
    if walk(e.source.position, e.target.position, e.source.legs.speed * cx.time.delta) {
        let consumers = cx.consumers.with_key(Some(e.target.contents.0));
        if let Some(machine) = consumers.min_by_key(|it| it.stock.0 as usize + cx.supplies.source_count(it.id())) {
            cx.commands.link_and_move(e.source.id(), Supplies, machine.id(), Activity::Delivering);
        }
    }
}

pub fn deliver(e: deliver::Pair, cx: &mut deliver::Context) {
    let (Some(load), Some(good)) = (cx.claims.target(e.source.id()), e.target.recipe.input) else { return };
    let speed = e.source.legs.speed / (1.0 + cx.wares.of(good).weight);
    if walk(e.source.position, e.target.position, speed * cx.time.delta) {
        e.target.stock.0 += 1;
        cx.tally.delivered += 1;
        cx.commands.despawn(load);
    }
}

pub fn carry(e: carry::Pair, _: &mut carry::Context) {
    *e.target.position = *e.source.position;
}

#[inline(always)]
pub fn spoil(mut e: spoil::Row, cx: &mut spoil::Context) {
    cx.tally.lost += 1;
    e.despawn();
}

pub fn sweep(cx: &mut sweep::Context) {
    for Sweep(centre) in cx.sweep {
        for load in cx.loads.iter().filter(|load| load.position.distance(*centre) < SWEEP_RADIUS) {
            cx.tally.lost += 1;
            cx.commands.despawn(load.id());
        }
    }
}

/// A tired hauler drops its load where it stands, for another to claim.
#[inline(always)]
pub fn tire(mut e: tire::Row, _: &mut tire::Context) {
    e.move_to(Activity::Resting);
}

#[inline(always)]
pub fn wake(mut e: wake::Row, _: &mut wake::Context) {
    e.shift.start(e.legs.stamina);
    e.move_to(Activity::Idle);
}

/// Returns whether it has arrived.
fn walk(position: &mut Position, goal: &Position, distance: f32) -> bool {
    position.0 = position.move_towards(goal.0, distance);
    position == goal
}
