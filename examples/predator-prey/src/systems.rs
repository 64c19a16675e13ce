//! One function for each system of the schema.

use crate::ecs::*;
use crate::new_prey;

const PURSUIT_SPEED: f32 = 0.1;
/// Any nearer than this, a prey lies in no usable direction.
const MIN_DISTANCE: f32 = 1e-4;

#[inline(always)]
pub fn movement(e: movement::Row, _: &mut movement::Context) {
    e.position.x += e.velocity.dx;
    e.position.y += e.velocity.dy;
}

pub fn acquire_hunt(e: acquire_hunt::Row, cx: &mut acquire_hunt::Context) {
    if let Some(prey) = cx.all_prey.nth(cx.rng.below(cx.all_prey.len())) {
        cx.commands.link(e.id(), Hunting { ticks_left: 3 }, prey.id());
        cx.counters.hunts_begun += 1;
    }
}

#[inline(always)]
pub fn pursuit(e: pursuit::Pair, cx: &mut pursuit::Context) {
    let (dx, dy) = (e.target.position.x - e.source.position.x, e.target.position.y - e.source.position.y);
    let distance = (dx * dx + dy * dy).sqrt();
    if distance >= MIN_DISTANCE {
        *e.source.velocity = Velocity { dx: dx / distance * PURSUIT_SPEED, dy: dy / distance * PURSUIT_SPEED };
    }
    cx.counters.pursuit_calls += 1;
}

pub fn resolve_catches(world: &mut World) {
    let mut caught = std::mem::take(&mut world.resources.caught);
    let reach = world.resources.config.catch_distance;
    for (predator, prey, _) in world.pairs::<Hunting>() {
        if let (Some(a), Some(b)) = (world.get::<Position>(predator), world.get::<Position>(prey))
            && (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) <= reach * reach
        {
            caught.push(prey);
        }
    }
    for prey in caught.drain(..) {
        // A prey that two predators reach is listed twice, and dead the second time.
        if world.despawn(prey).is_ok() {
            world.resources.counters.catches += 1;
        }
    }
    world.resources.caught = caught;
}

pub fn score_hunts(cx: &mut score_hunts::Context) {
    for hunt in cx.removed.hunting {
        cx.counters.hunts_ended += 1;
        *cx.last_hunt =
            LastHunt { predator: Some(hunt.source), prey: Some(hunt.target), ticks_left: hunt.payload.ticks_left };
    }
}

pub fn respawn_prey(cx: &mut respawn_prey::Context) {
    for _ in cx.all_prey.len()..cx.config.prey_count as usize {
        cx.commands.spawn(new_prey(&mut cx.rng, cx.config.arena_size));
    }
}
