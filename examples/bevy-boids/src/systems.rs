//! One function for each system of the schema. None of them knows of Bevy.

#[path = "../../boids/src/systems.rs"]
mod flight;

pub use flight::*;
use glam::Vec2;

use crate::ecs::*;

pub const SKY: Vec2 = Vec2::new(112.0, 70.0);
const BOIDS: usize = 2000;
const HAWKS: usize = 3;
const EARSHOT: f32 = 14.0;

pub fn hatch(cx: &mut hatch::Context) {
    cx.sky.size = SKY;
    for number in 0..HAWKS + BOIDS {
        let position = Position(Vec2::new(cx.rng.f32(), cx.rng.f32()) * SKY);
        let velocity = Velocity(Vec2::from_angle(cx.rng.f32() * std::f32::consts::TAU) * TOP_SPEED);
        if number < HAWKS {
            cx.commands.spawn(Hawk { position, velocity });
        } else {
            cx.commands.spawn(Boid { position, velocity, ..Boid::default() });
        }
    }
}

#[inline(always)]
pub fn scatter(e: scatter::Row, cx: &mut scatter::Context) {
    for clap in cx.clap.iter() {
        let away = e.position.0 - clap.0;
        if away.length() < EARSHOT {
            e.velocity.0 = away.normalize_or_zero() * TOP_SPEED;
        }
    }
}

pub fn announce_catch(e: announce_catch::Row, cx: &mut announce_catch::Context) {
    cx.catch.send(Catch(e.position.0));
}
