//! What egui asks of the window: the clipboard and the cursor.

use egui::{CursorIcon, OutputCommand, PlatformOutput};
use macroquad::input::{KeyCode, is_key_down};
use macroquad::miniquad::CursorIcon as Shape;
use macroquad::miniquad::window::{clipboard_set, set_mouse_cursor};

#[derive(Default)]
pub struct Output {
    cursor: CursorIcon,
    /// What the keys that are down have copied.
    copied: Option<String>,
}

impl Output {
    pub fn apply(&mut self, output: &PlatformOutput) {
        for command in &output.commands {
            if let OutputCommand::CopyText(text) = command {
                // miniquad panics on a NUL.
                self.copied = Some(text.replace('\0', ""));
            }
        }
        // macroquad's own widgets empty the clipboard at the start of each frame in which Ctrl+C or Ctrl+X is down.
        if let Some(text) = &self.copied {
            clipboard_set(text);
        }
        self.copied.take_if(|_| !is_key_down(KeyCode::C) && !is_key_down(KeyCode::X));
        // Only a change is passed on, since the game may have a cursor of its own.
        if std::mem::replace(&mut self.cursor, output.cursor_icon) != output.cursor_icon {
            set_mouse_cursor(shape(output.cursor_icon));
        }
    }
}

fn shape(icon: CursorIcon) -> Shape {
    use CursorIcon::*;
    match icon {
        Text => Shape::Text,
        PointingHand => Shape::Pointer,
        ResizeHorizontal | ResizeColumn | ResizeEast | ResizeWest => Shape::EWResize,
        ResizeVertical | ResizeRow | ResizeNorth | ResizeSouth => Shape::NSResize,
        ResizeNeSw | ResizeNorthEast | ResizeSouthWest => Shape::NESWResize,
        ResizeNwSe | ResizeNorthWest | ResizeSouthEast => Shape::NWSEResize,
        _ => Shape::Default,
    }
}
