//! Draws what a client has around its runner, and steers that with the arrow keys.

use arena::ecs::{Collected, Player, Position, World};
use arena::{ClientFrame, SIGHT, SIZE};
use example_common::fail;
use example_common::window::open;
use macroquad::prelude::*;

pub fn play(world: World, mut frame: impl ClientFrame + 'static) {
    let (mut heading, mut glow) = (::glam::Vec2::ZERO, 0.0_f32);
    open("Arena", "arrows: run", world, move |world, elapsed| {
        let axis = |more, less| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let held = ::glam::vec2(axis(KeyCode::Right, KeyCode::Left), axis(KeyCode::Down, KeyCode::Up));
        let turn = (std::mem::replace(&mut heading, held) != held).then_some(held);
        frame(world, elapsed, turn).unwrap_or_else(|error| fail(error));
        glow = if world.drain_outgoing::<Collected>().count() > 0 {
            1.0
        } else {
            (glow - get_frame_time() * 3.0).max(0.0)
        };
        draw(world, glow);
        crate::summary(world)
    });
}

fn draw(world: &World, glow: f32) {
    let shown = |entity| world.blended::<Position>(entity).map(|it| vec2(it.x, it.y));
    let Some(centre) = world.resources.me.and_then(shown) else { return };
    let (middle, scale) = (vec2(screen_width(), screen_height()) / 2.0, screen_height() / 2.2 / SIGHT);
    let corner = middle - centre * scale;
    draw_circle(middle.x, middle.y, SIGHT * scale, Color::from_hex(0x12293f));
    draw_rectangle_lines(corner.x, corner.y, SIZE * scale, SIZE * scale, 4.0, GRAY);
    for (entity, place) in world.entities().filter_map(|it| Some((it, corner + shown(it)? * scale))) {
        let (radius, color) = match world.get::<Player>(entity).map(|player| player.0) {
            None => (0.5, GOLD),
            Some(0) => (1.0, GRAY),
            Some(_) if world.resources.me.0 == Some(entity) => (1.0 + glow * 0.5, SKYBLUE),
            Some(_) => (1.0, ORANGE),
        };
        draw_circle(place.x, place.y, radius * scale, color);
    }
}
