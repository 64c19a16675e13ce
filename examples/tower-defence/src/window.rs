//! Draws the screens, and hands keys and clicks to the controls.

use std::path::PathBuf;

use example_common::Summary;
use example_common::window::open;
use macroquad::prelude::*;
use tower_defence::controls::{Controls, LEVELS, start};
use tower_defence::ecs::{self, Ammo, Chill, Entity, Fire, Screen, World};
use tower_defence::map;

const CAPTION_SECONDS: f64 = 1.5;

pub fn play(world: World, save: Option<PathBuf>) {
    let (mut controls, mut captions) = (Controls::new(save), Vec::new());
    open("Tower defence", &controls.keys(), world, place, move |world, frame| {
        while let Some(key) = get_char_pressed() {
            controls.press(world, key);
        }
        if is_mouse_button_pressed(MouseButton::Left) {
            click(world, &controls);
        }
        world.update(frame.elapsed);

        // Captions stand in for sound, so that the example needs no audio library.
        captions.retain(|&(_, since)| get_time() - since < CAPTION_SECONDS);
        captions.extend(world.drain_outgoing::<ecs::Sound>().map(|sent| (sent.event.0, get_time())));

        if world.resources.game.screen == Screen::Title {
            draw_title();
            return Summary::default();
        }
        draw(world, tile_size());
        for (row, (sample, _)) in captions.iter().enumerate() {
            draw_text(format!("[{sample:?}]"), screen_width() - 110.0, 24.0 + 20.0 * row as f32, 20.0, YELLOW);
        }
        if world.resources.game.screen == Screen::GameOver {
            draw_rectangle(0.0, screen_height() / 2.0 - 70.0, screen_width(), 140.0, BLACK.with_alpha(0.7));
            draw_centred("Game over", middle(), 64);
            draw_centred("T: title", middle() + vec2(0.0, 44.0), 24);
        }
        let summary = crate::summary(world).line("building", format!("{:?}", controls.ammo));
        controls.last_save.iter().fold(summary, |summary, outcome| summary.line("last save", outcome))
    });
}

fn click(world: &mut World, controls: &Controls) {
    let at = Vec2::from(mouse_position());
    if world.resources.game.screen != Screen::Title {
        controls.build(world, ::glam::Vec2::from((at / tile_size()).to_array()).floor().as_ivec2());
    } else if let Some(index) = (0..LEVELS.len()).find(|&index| level_button(index).contains(at)) {
        start(world, LEVELS[index]);
    }
}

fn tile_size() -> f32 {
    (screen_width() / map::SIZE.x as f32).min(screen_height() / map::SIZE.y as f32)
}

fn middle() -> Vec2 {
    vec2(screen_width(), screen_height()) / 2.0
}

fn place(world: &World, entity: Entity) -> Option<Circle> {
    // The title hides what the last game left.
    let at = world.blended::<ecs::Position>(entity).filter(|_| world.resources.game.screen != Screen::Title)?;
    let radius = match world.archetype_of(entity)? {
        ecs::Archetype::Tower | ecs::Archetype::Rock => 0.6,
        ecs::Archetype::Creep => 0.34,
        _ => 0.15,
    };
    Some(Circle::new(at.x * tile_size(), at.y * tile_size(), radius * tile_size()))
}

fn level_button(index: usize) -> Rect {
    Rect::new(middle().x - 130.0, middle().y + 56.0 * index as f32, 260.0, 44.0)
}

fn draw_title() {
    draw_centred("Tower defence", middle() - vec2(0.0, 40.0), 64);
    for (index, level) in LEVELS.iter().enumerate() {
        let button = level_button(index);
        let color = if button.contains(mouse_position().into()) { 0x2f6b45 } else { 0x1f4a30 };
        draw_rectangle(button.x, button.y, button.w, button.h, Color::from_hex(color));
        draw_centred(&format!("{}: {level:?}", index + 1), button.center() + vec2(0.0, 8.0), 32);
    }
}

fn draw_centred(text: &str, baseline: Vec2, size: u16) {
    let left = baseline.x - measure_text(text, None, size, 1.0).width / 2.0;
    draw_text(text, left.round(), baseline.y.round(), size.into(), WHITE);
}

fn draw(world: &World, tile_size: f32) {
    let block = |centre: ::glam::Vec2, width: f32, height: f32, color| {
        let corner = (centre - ::glam::vec2(width, height) / 2.0) * tile_size;
        draw_rectangle(corner.x, corner.y, width * tile_size, height * tile_size, color);
    };
    let at = |entity: Entity| world.blended::<ecs::Position>(entity).unwrap_or_default().0;
    let disc = |entity, radius: f32, color| {
        let centre = at(entity) * tile_size;
        draw_circle(centre.x, centre.y, radius * tile_size, color);
    };

    for tile in map::tiles() {
        let color = if world.resources.road.crosses(tile) { 0x6b5b45 } else { 0x16301f };
        block(map::centre(tile), 0.97, 0.97, Color::from_hex(color));
    }
    for rock in world.ids::<ecs::Rock>() {
        disc(rock.into(), 0.45, GRAY);
    }
    for (corpse, _) in world.each::<ecs::Decay>() {
        disc(corpse, 0.2, DARKGRAY);
    }
    for (tower, weapon) in world.each::<ecs::Weapon>() {
        block(at(tower), 0.7, 0.7, color_of(weapon.ammo));
    }
    for (creep, _) in world.each::<ecs::Health>() {
        if world.state(creep) == Some(Fire::Burning) {
            disc(creep, 0.34, color_of(Ammo::Flame));
        }
        disc(creep, 0.26, if world.state(creep) == Some(Chill::Slowed) { color_of(Ammo::Frost) } else { PURPLE });
    }
    for (bar, fill) in world.each::<ecs::Fill>() {
        block(at(bar), 0.7, 0.1, BLACK);
        block(at(bar), 0.7 * fill.0, 0.1, GREEN);
    }
    for (projectile, warhead) in world.each::<ecs::Warhead>() {
        disc(projectile, 0.09, color_of(warhead.0));
    }
}

fn color_of(ammo: Ammo) -> Color {
    match ammo {
        Ammo::Arrow => LIGHTGRAY,
        Ammo::Frost => SKYBLUE,
        Ammo::Flame => ORANGE,
    }
}
