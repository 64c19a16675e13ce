//! A macroquad window with a summary in its corner, and the inspector on F1.

use std::time::Duration;

use ecsgen_inspector::Overlay;
use ecsgen_runtime::inspect::Inspectable;
use ecsgen_runtime::{Entity, World};
use macroquad::prelude::*;

use crate::{Summary, fail};

const LINE_HEIGHT: f32 = 16.0;
/// In points, each of which is two pixels on a 2x display.
const SIZE: Vec2 = vec2(960.0, 600.0);

/// What a game needs to know of one frame.
pub struct Frame {
    /// How long the last one took.
    pub elapsed: Duration,
    is_typing: bool,
}

impl Frame {
    /// Whether the player holds a key, other than to type in the inspector.
    pub fn is_key_down(&self, key: KeyCode) -> bool {
        is_key_down(key) && !self.is_typing
    }
}

/// Calls `frame` until the window is closed, and draws the summary that it returns. It does not see the clicks and key
/// presses that the inspector takes. `place` tells where an entity is drawn, so that a click can select it.
pub fn open<S: Inspectable>(
    title: &str,
    keys: &str,
    mut world: World<S>,
    place: fn(&World<S>, Entity) -> Option<Circle>,
    mut frame: impl FnMut(&mut World<S>, Frame) -> Summary + 'static,
) {
    // Without this check, macroquad panics.
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        fail("there is no display to open a window on; pass `--ticks N` to run without one");
    }
    let (window_width, window_height) = SIZE.as_ivec2().into();
    let config =
        Conf { window_title: title.to_owned(), window_width, window_height, high_dpi: true, ..Conf::default() };
    let keys = format!("{keys}   F1: inspector");
    macroquad::Window::from_config(config, async move {
        // Some systems take the size in `Conf` for pixels.
        if screen_width() < SIZE.x {
            request_new_screen_size(SIZE.x, SIZE.y);
        }
        let mut overlay = Overlay::default();
        loop {
            overlay.update(&mut world);
            overlay.pick(&world, place);
            // A page has nothing to close to.
            if is_key_pressed(KeyCode::Escape) && !cfg!(target_family = "wasm") {
                break;
            }
            clear_background(Color::from_hex(0x0b1c2c));
            let elapsed = Duration::try_from_secs_f32(get_frame_time()).unwrap_or_default();
            let summary = frame(&mut world, Frame { elapsed, is_typing: overlay.has_keyboard() });
            overlay.mark(&world, place);
            for (row, line) in summary.to_string().lines().enumerate() {
                draw_text(line, 12.0, 24.0 + row as f32 * LINE_HEIGHT, LINE_HEIGHT, WHITE);
            }
            draw_text(&keys, 12.0, screen_height() - 12.0, LINE_HEIGHT, LIGHTGRAY);
            if world.is_paused() {
                draw_rectangle(12.0, screen_height() - 68.0, 108.0, 34.0, GOLD);
                draw_text("Paused", 24.0, screen_height() - 43.0, 2.0 * LINE_HEIGHT, BLACK);
            }
            overlay.draw();
            next_frame().await;
        }
    });
}

/// The number, doubled if `more` was pressed in this frame and halved if `fewer` was.
pub fn scaled_by_keys(number: u32, more: KeyCode, fewer: KeyCode) -> u32 {
    match (is_key_pressed(more), is_key_pressed(fewer)) {
        (true, false) => number.saturating_mul(2),
        (false, true) => number / 2,
        _ => number,
    }
}
