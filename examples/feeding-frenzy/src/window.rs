//! Draws the sea from above, and lets the arrow keys change the number of fish.

use example_common::window::{open, scaled_by_keys};
use feeding_frenzy::FISH_RANGE;
use feeding_frenzy::ecs::{self, Fish, Meal, World};
use macroquad::prelude::*;

/// How much of the sea fits across the window.
const VIEW_WIDTH: f32 = 700.0;
/// At their true size, fish would be single pixels.
const PIXELS_PER_SCALE: f32 = 5.0;

pub fn play(world: World) {
    open("Feeding Frenzy", "up, down: double or halve the fish", world, place, move |world, frame| {
        let wanted = &mut world.resources.controls.desired_fish;
        *wanted = scaled_by_keys(*wanted, KeyCode::Up, KeyCode::Down).clamp(*FISH_RANGE.start(), *FISH_RANGE.end());
        world.update(frame.elapsed);
        draw(world);
        crate::summary(world)
    });
}

/// From the sea to the screen.
fn projection() -> impl Fn(&ecs::Position) -> Vec2 {
    let (centre, zoom) = (vec2(screen_width(), screen_height()) / 2.0, screen_width() / VIEW_WIDTH);
    move |at| centre + vec2(at.x, at.z) * zoom - Vec2::Y * at.y * PIXELS_PER_SCALE
}

fn place(world: &World, entity: ecs::Entity) -> Option<Circle> {
    let (position, scale) = (world.get::<ecs::Position>(entity)?, world.get::<ecs::Scale>(entity)?);
    let at = projection()(&position);
    Some(Circle::new(at.x, at.y, scale.0 * PIXELS_PER_SCALE))
}

fn draw(world: &World) {
    let on_screen = projection();
    let paint = |color: &ecs::Color| Color::new(color.r, color.g, color.b, 1.0);

    for (entities, meals) in world.tables_of::<Meal>() {
        for row in 0..entities.len() {
            let (at, size) = (on_screen(&meals.position[row]), meals.scale[row].0 * PIXELS_PER_SCALE);
            draw_rectangle(at.x - size / 2.0, at.y - size / 2.0, size, size, paint(&meals.color[row]));
        }
    }
    for (entities, fish) in world.tables_of::<Fish>() {
        for row in 0..entities.len() {
            let heading = fish.rotation[row].0 * ::glam::Vec3::Z;
            let ahead = vec2(heading.x, heading.z) * fish.scale[row].0 * PIXELS_PER_SCALE;
            draw_fish(on_screen(&fish.position[row]), ahead, paint(&fish.color[row]));
        }
    }
}

fn draw_fish(at: Vec2, ahead: Vec2, color: Color) {
    let side = ahead.perp() * 0.45;
    draw_triangle(at + ahead * 0.8, at + side, at - side, color);
    draw_triangle(at - ahead, at + side, at - side, color);
    draw_triangle(at - ahead * 0.7, at - ahead * 1.4 + side, at - ahead * 1.4 - side, color);
}
