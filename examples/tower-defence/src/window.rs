//! Draws the screens, and turns keys and clicks into input events.

use std::path::PathBuf;

use example_common::Summary;
use example_common::window::open;
use macroquad::prelude::*;
use tower_defence::ecs::{self, Ammo, Build, Chill, Entity, Fire, Leave, Play, Screen, World};
use tower_defence::map;

use crate::LEVELS;

const KEYS: &str = "click: build   1, 2, 3: arrow, frost, flame   space: pause   S: save   T: title";
const CAPTION_SECONDS: f64 = 1.5;

pub fn play(world: World, save: Option<PathBuf>) {
    let (mut ammo, mut last_save, mut captions) = (Ammo::Arrow, "none".to_owned(), Vec::new());
    open("Tower defence", KEYS, world, move |world, elapsed| {
        let tile_size = (screen_width() / map::SIZE.x as f32).min(screen_height() / map::SIZE.y as f32);
        while let Some(key) = get_char_pressed() {
            match (world.resources.game.screen, key.to_ascii_uppercase()) {
                (Screen::Title, '1') => world.send(Play(LEVELS[0])),
                (Screen::Title, '2') => world.send(Play(LEVELS[1])),
                (_, '1') => ammo = Ammo::Arrow,
                (_, '2') => ammo = Ammo::Frost,
                (_, '3') => ammo = Ammo::Flame,
                (_, ' ') => world.set_paused(!world.is_paused()),
                (_, 'S') => last_save = try_to_save(world, save.as_ref()),
                (_, 'T') => world.send(Leave),
                _ => {}
            }
        }
        if is_mouse_button_pressed(MouseButton::Left) {
            world.send(Build { ammo, tile: (::glam::Vec2::from(mouse_position()) / tile_size).floor().as_ivec2() });
        }
        world.update(elapsed);

        // Captions stand in for sound, so that the example needs no audio library.
        captions.retain(|&(_, since)| get_time() - since < CAPTION_SECONDS);
        captions.extend(world.drain_outgoing::<ecs::Sound>().map(|sent| (sent.event.0, get_time())));

        if world.resources.game.screen == Screen::Title {
            banner("Tower defence", "1: the meadow   2: the pass");
            return Summary::default();
        }
        draw(world, tile_size);
        for (row, (sample, _)) in captions.iter().enumerate() {
            draw_text(format!("[{sample:?}]"), screen_width() - 110.0, 24.0 + 20.0 * row as f32, 20.0, YELLOW);
        }
        if world.resources.game.screen == Screen::GameOver {
            banner("Game over", "T: title");
        }
        crate::summary(world).line("building", format!("{ammo:?}")).line("last save", &last_save)
    });
}

fn banner(title: &str, keys: &str) {
    draw_rectangle(0.0, screen_height() / 2.0 - 70.0, screen_width(), 140.0, BLACK.with_alpha(0.7));
    for (text, size, below) in [(title, 64, 0.0), (keys, 24, 44.0)] {
        let left = (screen_width() - measure_text(text, None, size, 1.0).width) / 2.0;
        draw_text(text, left, screen_height() / 2.0 + below, size.into(), WHITE);
    }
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
