//! Draws the sky, and lets the arrow keys change how far a boid sees.

use boids::ecs::{Archetype, Boid, Entity, Hawk, Position, Velocity, World};
use example_common::window::open;
use macroquad::prelude::*;

/// How much more than the sky fits in the window.
const MARGIN: f32 = 1.15;

pub fn play(world: World) {
    open("Boids", "up, down: see farther or less far", world, place, move |world, frame| {
        let steps = f32::from(is_key_pressed(KeyCode::Up)) - f32::from(is_key_pressed(KeyCode::Down));
        world.resources.sky.sight = (world.resources.sky.sight + steps * 0.5).clamp(0.0, 6.0);
        world.update(frame.elapsed);
        world.ids::<Boid>().for_each(|boid| draw_bird(world, boid.entity(), SKYBLUE));
        world.ids::<Hawk>().for_each(|hawk| draw_bird(world, hawk.entity(), ORANGE));
        crate::summary(world)
    });
}

fn place(world: &World, bird: Entity) -> Option<Circle> {
    let position = world.blended::<Position>(bird)?;
    let (screen, sky) = (vec2(screen_width(), screen_height()), Vec2::from(world.resources.sky.size.to_array()));
    let at = screen / 2.0 + (vec2(position.x, position.y) - sky / 2.0) * (screen / sky).min_element() / MARGIN;
    Some(Circle::new(at.x, at.y, if world.archetype_of(bird)? == Archetype::Hawk { 11.0 } else { 4.0 }))
}

fn draw_bird(world: &World, bird: Entity, color: Color) {
    let (Some(circle), Some(velocity)) = (place(world, bird), world.get::<Velocity>(bird)) else { return };
    let (at, ahead) = (circle.point(), vec2(velocity.x, velocity.y).normalize_or_zero() * circle.r);
    draw_triangle(at + ahead, at - ahead + ahead.perp() * 0.6, at - ahead - ahead.perp() * 0.6, color);
}
