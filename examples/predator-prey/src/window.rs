//! Draws the arena, and lets the arrow keys change its population.

use example_common::window::{open, scaled_by_keys};
use macroquad::prelude::*;
use predator_prey::ecs::{Entity, Hunting, Position, Predator, Prey, World};

const MAX_ANIMALS: u32 = 128_000;

pub fn play(world: World) {
    open("Predator and prey", "up, down: prey   right, left: predators", world, place, move |world, frame| {
        follow_keys(world);
        world.update(frame.elapsed);
        draw(world);
        crate::summary(world)
    });
}

fn follow_keys(world: &mut World) {
    let present = (world.count::<Predator>() as u32, world.resources.config.prey_count);
    let predators = scaled_by_keys(present.0, KeyCode::Right, KeyCode::Left).clamp(1, MAX_ANIMALS);
    let prey = scaled_by_keys(present.1, KeyCode::Up, KeyCode::Down).clamp(1, MAX_ANIMALS);
    if (predators, prey) != present {
        predator_prey::set_population(world, predators, prey);
    }
}

/// From the arena to the screen.
fn projection(world: &World) -> impl Fn(&Position) -> Vec2 {
    let side = screen_width().min(screen_height()) * 0.9;
    let corner = (vec2(screen_width(), screen_height()) - side) / 2.0;
    move |at| corner + vec2(at.x, at.y) * side / world.resources.config.arena_size
}

fn place(world: &World, animal: Entity) -> Option<Circle> {
    let at = projection(world)(&*world.get::<Position>(animal)?);
    Some(Circle::new(at.x, at.y, 2.0))
}

fn draw(world: &World) {
    let project = projection(world);
    let on_screen = |animal: Entity| world.get::<Position>(animal).map_or(Vec2::ZERO, |at| project(&at));
    let dot = |at: Vec2, size: f32, color| draw_rectangle(at.x - size / 2.0, at.y - size / 2.0, size, size, color);

    for (predator, prey, _) in world.pairs::<Hunting>() {
        let (from, to) = (on_screen(predator.into()), on_screen(prey.into()));
        draw_line(from.x, from.y, to.x, to.y, 1.0, Color { a: 0.12, ..ORANGE });
    }
    world.ids::<Prey>().for_each(|prey| dot(on_screen(prey.into()), 2.0, GREEN));
    world.ids::<Predator>().for_each(|predator| dot(on_screen(predator.into()), 4.0, RED));
}
