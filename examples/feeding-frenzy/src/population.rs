//! What new fish and meals are like, and how a fish sets out.

use std::f32::consts::TAU;

use ecsgen_runtime::{Rng, math};
use glam::{Quat, Vec3};

use crate::ecs::*;

const SPREAD: f32 = 200.0;
const MEAL_COLOR: Color = Color { r: 0.55, g: 0.85, b: 0.3 };

pub fn meals_for(fish: usize) -> usize {
    fish * 3 / 4
}

/// The bigger a fish, the slower it swims.
pub fn new_fish(rng: &mut Rng) -> Fish {
    let (size, at) = (rng.f32(), somewhere(rng));
    Fish {
        sim_position: SimPosition(at),
        position: Position(at),
        scale: Scale(0.5 + size),
        speed: Speed(8.0 - 5.0 * size),
        ..Fish::default()
    }
}

pub fn new_meal(rng: &mut Rng) -> Meal {
    let (nutrition, at) = (Nutrition(0.5 + rng.f32()), somewhere(rng));
    Meal { sim_position: SimPosition(at), position: Position(at), nutrition, color: MEAL_COLOR, ..Meal::default() }
}

/// It is level, so that the height at which bobbing left a fish never makes it miss its meal.
pub fn course(from: SimPosition, speed: Speed, to: SimPosition) -> (Destination, Velocity, SimRotation) {
    let heading = (to.0 - from.0).with_y(0.0).normalize_or_zero();
    // `Quat::from_rotation_y` would call the platform's `sin_cos`.
    let (sin, cos) = math::sin_cos(0.5 * math::atan2(heading.x, heading.z));
    (Destination(to.0), Velocity(heading * speed.0), SimRotation(Quat::from_xyzw(0.0, sin, 0.0, cos)))
}

/// A point on the surface, normally distributed around the centre.
fn somewhere(rng: &mut Rng) -> Vec3 {
    let (sin, cos) = math::sin_cos(rng.range(0.0..TAU));
    Vec3::new(cos, 0.0, sin) * SPREAD * (-math::ln(1.0 - rng.f32())).sqrt()
}
