//! Draws the field, and lets the player build.

use std::path::PathBuf;

use example_common::window::open;
use macroquad::prelude::*;
use tower_defence::building::build;
use tower_defence::ecs::{self, Ammo, Entity, World};
use tower_defence::map;

const KEYS: &str = "click: build   1, 2, 3: arrow, frost, flame   space: pause   S: save";

pub fn play(world: World, save: Option<PathBuf>) {
    let (mut ammo, mut last_save) = (Ammo::Arrow, "none".to_owned());
    open("Tower defence", KEYS, world, move |world, elapsed| {
        let tile_size = (screen_width() / map::SIZE.x as f32).min(screen_height() / map::SIZE.y as f32);
        while let Some(key) = get_char_pressed() {
            match key {
                '1' => ammo = Ammo::Arrow,
                '2' => ammo = Ammo::Frost,
                '3' => ammo = Ammo::Flame,
                ' ' => world.set_paused(!world.is_paused()),
                's' | 'S' => last_save = try_to_save(world, save.as_ref()),
                _ => {}
            }
        }
        if is_mouse_button_pressed(MouseButton::Left) {
            build(world, ammo, (::glam::Vec2::from(mouse_position()) / tile_size).floor().as_ivec2());
        }
        world.update(elapsed);
        draw(world, tile_size);
        crate::summary(world).line("building", format!("{ammo:?}")).line("last save", &last_save)
    });
}

fn try_to_save(world: &World, path: Option<&PathBuf>) -> String {
    match path.map(|path| world.save_to(path)) {
        Some(Ok(())) => format!("at tick {}", world.time().step),
        Some(Err(error)) => error.to_string(),
        None => "start with --save FILE".to_owned(),
    }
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
        block(map::centre(tile), 0.97, 0.97, Color::from_hex(if map::is_road(tile) { 0x6b5b45 } else { 0x16301f }));
    }
    for (corpse, _) in world.each::<ecs::Decay>() {
        disc(corpse, 0.2, DARKGRAY);
    }
    for (tower, weapon) in world.each::<ecs::Weapon>() {
        block(at(tower), 0.7, 0.7, color_of(weapon.ammo));
    }
    for (creep, _) in world.each::<ecs::Health>() {
        if world.has::<ecs::Burning>(creep) {
            disc(creep, 0.34, color_of(Ammo::Flame));
        }
        disc(creep, 0.26, if world.has::<ecs::Slowed>(creep) { color_of(Ammo::Frost) } else { PURPLE });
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
