//! One function for each system of the schema.

use ecsgen_runtime::math;
use glam::Vec3;

use crate::ecs::*;
use crate::population::{course, meals_for, new_fish, new_meal};

const MAX_CHANGE_PER_STEP: usize = 300;
const BITE_DISTANCE: f32 = 1.0;
const GROWTH_PER_NUTRITION: f32 = 0.05;
const STARVING_COLOR: Vec3 = Vec3::new(1.0, 0.3, 0.1);
const HEALTHY_COLOR: Vec3 = Vec3::new(0.0, 0.9, 1.0);
/// The part of the way from starved to healthy at which a fish has its full colour.
const FULL_COLOR_AT: f32 = 0.7;
const SMOOTHING_RATE: f32 = 15.0;

/// Queries go through states in their declared order, so idle fish and free meals are the first to be despawned.
pub fn manage_population(cx: &mut manage_population::Context) {
    let excess = |count: usize, over: usize| count.saturating_sub(over).min(MAX_CHANGE_PER_STEP);
    let (fish, wanted_fish) = (cx.all_fish.len(), cx.controls.desired_fish as usize);
    let (meals, wanted_meals) = (cx.all_meals.len(), meals_for(wanted_fish));

    for _ in 0..excess(wanted_fish, fish) {
        cx.commands.spawn(new_fish(&mut cx.rng));
    }
    for _ in 0..excess(wanted_meals, meals) {
        cx.commands.spawn(new_meal(&mut cx.rng));
    }
    cx.all_fish.entities().take(excess(fish, wanted_fish)).for_each(|fish| cx.commands.despawn(fish));
    cx.all_meals.entities().take(excess(meals, wanted_meals)).for_each(|meal| cx.commands.despawn(meal));
}

pub fn look_for_meal(cx: &mut look_for_meal::Context) {
    for (mut fish, meal) in cx.idle_fish.iter_mut().zip(&cx.free_meals) {
        (*fish.destination, *fish.velocity, *fish.sim_rotation) =
            course(*fish.sim_position, *fish.speed, *meal.sim_position);
        cx.commands.link(fish.id(), Chasing, meal.entity());
        cx.commands.move_to(fish.id(), Appetite::Eating);
        cx.commands.move_to(meal.entity(), Appetite::Eating);
    }
}

#[inline(always)]
pub fn consume_meal(e: consume_meal::Pair, cx: &mut consume_meal::Context) {
    let (mut fish, mut meal) = (e.source, e.target);
    if (fish.destination.0 - fish.sim_position.0).with_y(0.0).length_squared() <= BITE_DISTANCE * BITE_DISTANCE {
        fish.scale.0 += GROWTH_PER_NUTRITION * meal.nutrition.0;
        // Still linked, the meal would take the fish with it.
        cx.commands.unlink::<Chasing>(fish.id(), meal.id());
        meal.despawn();
        fish.move_to(Appetite::NotEating);
        cx.tally.eaten += 1;
    }
}

#[inline(always)]
pub fn swim(e: swim::Row, cx: &mut swim::Context) {
    e.sim_position.0 += e.velocity.0 * cx.time.delta;
}

#[inline(always)]
pub fn idle_bob(e: idle_bob::Row, cx: &mut idle_bob::Context) {
    let phase = 3.0 * cx.time.elapsed as f32 + 1.618 * e.entity().index() as f32;
    e.sim_position.y = 0.3 * e.scale.0 * math::sin(phase);
}

#[inline(always)]
pub fn starvation(mut e: starvation::Row, cx: &mut starvation::Context) {
    let Settings { shrink_rate, min_scale, healthy_scale } = *cx.settings;
    e.scale.0 -= shrink_rate * cx.time.delta;
    let health = ((e.scale.0 - min_scale) / (healthy_scale - min_scale) / FULL_COLOR_AT).clamp(0.0, 1.0);
    let [r, g, b] = STARVING_COLOR.lerp(HEALTHY_COLOR, health).to_array();
    *e.color = Color { r, g, b };
    if e.scale.0 <= min_scale {
        e.despawn();
    }
}

pub fn count_lost_fish(_: count_lost_fish::Row, cx: &mut count_lost_fish::Context) {
    cx.tally.fish_lost += 1;
}

/// `slerp` varies by target, but only what is drawn depends on it.
#[inline(always)]
pub fn smooth(e: smooth::Row, cx: &mut smooth::Context) {
    let share = (SMOOTHING_RATE * cx.time.delta).clamp(0.0, 1.0);
    e.position.0 = e.position.lerp(e.sim_position.0, share);
    if let Some(simulated) = e.sim_rotation {
        e.rotation.0 = e.rotation.slerp(simulated.0, share);
    }
}
