//! A macroquad window with a summary in its corner, and the inspector on F1.

use std::time::Duration;

use ecsgen_inspector::Overlay;
use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;
use macroquad::prelude::*;

use crate::{Summary, fail};

const LINE_HEIGHT: f32 = 16.0;

/// Calls `frame` with each frame's length until the window is closed, and draws the summary that it returns. It does
/// not see the clicks and key presses that the inspector takes.
pub fn open<S: Inspectable>(
    title: &str,
    keys: &str,
    mut world: World<S>,
    mut frame: impl FnMut(&mut World<S>, Duration) -> Summary + 'static,
) {
    // Without this check, macroquad panics.
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        fail("there is no display to open a window on; pass `--ticks N` to run without one");
    }
    let config = Conf { window_title: title.to_owned(), window_width: 960, window_height: 600, ..Conf::default() };
    let keys = format!("{keys}   F1: inspector");
    macroquad::Window::from_config(config, async move {
        let mut overlay = Overlay::default();
        loop {
            overlay.update(&mut world);
            // A page has nothing to close to.
            if is_key_pressed(KeyCode::Escape) && !cfg!(target_family = "wasm") {
                break;
            }
            clear_background(Color::from_hex(0x0b1c2c));
            let summary = frame(&mut world, Duration::try_from_secs_f32(get_frame_time()).unwrap_or_default());
            for (row, line) in summary.to_string().lines().enumerate() {
                draw_text(line, 12.0, 24.0 + row as f32 * LINE_HEIGHT, LINE_HEIGHT, WHITE);
            }
            draw_text(&keys, 12.0, screen_height() - 12.0, LINE_HEIGHT, LIGHTGRAY);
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
