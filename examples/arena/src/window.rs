//! Draws what a client has around its runner, and steers that with the arrow keys.

use arena::ecs::{Collected, Entity, Player, Position, World};
use arena::{ClientFrame, SIGHT, SIZE};
use example_common::fail;
use example_common::window::open;
use macroquad::prelude::*;

pub fn play(world: World, mut frame: impl ClientFrame + 'static) {
    let (mut heading, mut glow) = (::glam::Vec2::ZERO, 0.0_f32);
    open("Arena", "arrows: run", world, place, move |world, window| {
        // A client follows its server, so the inspector cannot pause it.
        world.set_paused(false);
        let axis = |more, less| f32::from(window.is_key_down(more)) - f32::from(window.is_key_down(less));
        let held = ::glam::vec2(axis(KeyCode::Right, KeyCode::Left), axis(KeyCode::Down, KeyCode::Up));
        let turn = (std::mem::replace(&mut heading, held) != held).then_some(held);
        frame(world, window.elapsed, turn).unwrap_or_else(|error| fail(error));
        glow = if world.drain_outgoing::<Collected>().count() > 0 {
            1.0
        } else {
            (glow - get_frame_time() * 3.0).max(0.0)
        };
        draw(world, glow);
        crate::summary(world)
    });
}

fn scale() -> f32 {
    screen_height() / 2.2 / SIGHT
}

fn middle() -> Vec2 {
    vec2(screen_width(), screen_height()) / 2.0
}

/// Where the arena's corner is on the screen, once the client has a runner to follow.
fn corner(world: &World) -> Option<Vec2> {
    let me = world.blended::<Position>(world.resources.me.0?)?;
    Some(middle() - vec2(me.x, me.y) * scale())
}

fn place(world: &World, entity: Entity) -> Option<Circle> {
    let at = world.blended::<Position>(entity)?;
    let at = corner(world)? + vec2(at.x, at.y) * scale();
    let radius = if world.get::<Player>(entity).is_some() { 1.0 } else { 0.5 };
    Some(Circle::new(at.x, at.y, radius * scale()))
}

fn draw(world: &World, glow: f32) {
    let Some(corner) = corner(world) else { return };
    draw_circle(middle().x, middle().y, SIGHT * scale(), Color::from_hex(0x12293f));
    draw_rectangle_lines(corner.x, corner.y, SIZE * scale(), SIZE * scale(), 4.0, GRAY);
    for (entity, circle) in world.entities().filter_map(|it| Some((it, place(world, it)?))) {
        let (growth, color) = match world.get::<Player>(entity).map(|player| player.0) {
            None => (1.0, GOLD),
            Some(0) => (1.0, GRAY),
            Some(_) if world.resources.me.0 == Some(entity) => (1.0 + glow * 0.5, SKYBLUE),
            Some(_) => (1.0, ORANGE),
        };
        draw_circle(circle.x, circle.y, circle.r * growth, color);
    }
}
