//! The inspector over a macroquad game.
//!
//! The `egui-macroquad` crate needs an older egui, and brings dozens of crates with it in order to open
//! links. This needs only input and textured triangles.

mod input;
mod paint;

use std::time::Duration;

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;
use egui::Event;
use macroquad::input::{KeyCode, clear_input_queue, is_key_pressed};

use crate::Inspector;

/// An [`Inspector`] that opens and closes on F1. Make it inside macroquad's main function.
pub struct Overlay<S: Inspectable> {
    /// The panel.
    pub inspector: Inspector<S>,
    /// Whether it is shown.
    pub is_open: bool,
    context: egui::Context,
    input: input::Input,
    painter: paint::Painter,
}

impl<S: Inspectable> Default for Overlay<S> {
    fn default() -> Self {
        Self::new(Inspector::default())
    }
}

impl<S: Inspectable> Overlay<S> {
    /// A closed one.
    pub fn new(mut inspector: Inspector<S>) -> Self {
        if cfg!(target_family = "wasm") {
            inspector.clock.get_or_insert(|| Duration::from_secs_f64(macroquad::miniquad::date::now()));
        }
        let (context, input, painter) = (egui::Context::default(), input::Input::new(), paint::Painter::default());
        Self { inspector, is_open: false, context, input, painter }
    }

    /// Call this first in each frame. The clicks and key presses that the panel takes are then hidden from the game.
    pub fn update(&mut self, world: &mut World<S>) {
        self.is_open ^= is_key_pressed(KeyCode::F1);
        let input = self.input.take();
        if !self.is_open {
            return self.inspector.watch(world);
        }
        // egui forgets the events if it lays a frame out twice.
        let is_pressed = input.events.iter().any(|event| matches!(event, Event::PointerButton { pressed: true, .. }));
        let had_keyboard = self.has_keyboard();
        let output = self.context.run_ui(input, |ui| self.inspector.window(ui, world));
        if is_pressed && self.context.is_pointer_over_egui() || had_keyboard || self.has_keyboard() {
            clear_input_queue();
        }
        self.painter.prepare(&self.context, output);
    }

    /// Whether the player is typing in the panel. `is_key_down` still reports those keys.
    pub fn has_keyboard(&self) -> bool {
        self.is_open && self.context.egui_wants_keyboard_input()
    }

    /// Call this last in each frame. It draws with the default camera.
    pub fn draw(&self) {
        if self.is_open {
            self.painter.draw();
        }
    }
}
