//! Draws the colony, and turns clicks into input events.

use colony::SIZE;
use colony::ecs::{self, Activity, Claims, Contents, Crafting, Good, Hauler, Machine, Recipe, Stock, Sweep, World};
use example_common::window::open;
use macroquad::prelude::*;

pub fn play(world: World) {
    open("Colony", "click: sweep loads away   space: pause", world, place, |world, frame| {
        // An event that is sent in a pause would wait for its end.
        if is_mouse_button_pressed(MouseButton::Left) && !world.is_paused() {
            world.send(Sweep(::glam::Vec2::from(mouse_position()) / scale()));
        }
        if is_key_pressed(KeyCode::Space) {
            world.set_paused(!world.is_paused());
        }
        world.update(frame.elapsed);
        draw(world, scale());
        crate::summary(world)
    });
}

fn scale() -> f32 {
    (screen_width() / SIZE.x).min(screen_height() / SIZE.y)
}

fn place(world: &World, entity: ecs::Entity) -> Option<Circle> {
    let at = world.blended::<ecs::Position>(entity)?.0 * scale();
    let radius = if world.get::<Recipe>(entity).is_some() { 2.8 } else { 0.7 };
    Some(Circle::new(at.x, at.y, radius * scale()))
}

fn draw(world: &World, scale: f32) {
    let on_screen = |entity: ecs::Entity| world.blended::<ecs::Position>(entity).unwrap_or_default().0 * scale;
    for machine in world.ids::<Machine>() {
        let (at, size) = (on_screen(machine.into()) - 2.0 * scale, 4.0 * scale);
        let (Some(recipe), Some(stock)) = (world.get::<Recipe>(machine), world.get::<Stock>(machine)) else { continue };
        let progress = world.get::<Crafting>(machine).map_or(0.0, |timer| timer.progress(world.time()));
        draw_rectangle(
            at.x,
            at.y + size * (1.0 - progress),
            size,
            size * progress,
            color(recipe.output).with_alpha(0.5),
        );
        draw_rectangle_lines(at.x, at.y, size, size, 3.0, color(recipe.output));
        let input = recipe.input.map_or(String::new(), |good| format!(" ({} {good:?})", stock.0));
        draw_text(format!("{:?}{input}", recipe.output), at.x, at.y - 5.0, 16.0, LIGHTGRAY);
    }
    for (chute, _) in world.each::<ecs::From>() {
        let at = on_screen(chute);
        draw_poly(at.x - scale, at.y, 3, scale, 0.0, GRAY);
    }
    for (hauler, load, _) in world.pairs::<Claims>() {
        let (from, to) = (on_screen(hauler.into()), on_screen(load.into()));
        draw_line(from.x, from.y, to.x, to.y, 1.0, WHITE.with_alpha(0.15));
    }
    for hauler in world.ids::<Hauler>() {
        let color = match world.state(hauler) {
            Some(Activity::Fetching | Activity::Delivering) => WHITE,
            Some(Activity::Resting) => DARKBLUE,
            _ => GRAY,
        };
        let at = on_screen(hauler.into());
        draw_circle(at.x, at.y, 0.7 * scale, color);
    }
    for (load, contents) in world.each::<Contents>() {
        let at = on_screen(load) - 0.4 * scale;
        draw_rectangle(at.x, at.y, 0.8 * scale, 0.8 * scale, color(contents.0));
    }
}

fn color(good: Good) -> Color {
    match good {
        Good::Ore => ORANGE,
        Good::Wood => GREEN,
        Good::Plate => BLUE,
        Good::Tool => GOLD,
        Good::Chair => PINK,
    }
}
