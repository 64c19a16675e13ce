//! macroquad's input, as egui's.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, ViewportId, pos2, vec2};
use macroquad::input::is_mouse_button_down;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::window::clipboard_get;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::time::get_time;
use macroquad::window::{screen_dpi_scale, screen_height, screen_width};

/// The points that one unit of the wheel scrolls. X11 counts notches, Windows 120 to a notch, and the others pixels.
const WHEEL: f32 = if cfg!(target_os = "linux") {
    40.0
} else if cfg!(windows) {
    40.0 / 120.0
} else {
    1.0
};

pub struct Input {
    subscriber: usize,
    events: Vec<Event>,
    modifiers: Modifiers,
}

impl Input {
    pub fn new() -> Self {
        Self { subscriber: register_input_subscriber(), events: Vec::new(), modifiers: Modifiers::NONE }
    }

    /// All that has happened since the last call.
    pub fn take(&mut self) -> RawInput {
        // egui has missed the changes while the panel was closed.
        self.events.push(Event::ModifiersChanged(self.modifiers));
        repeat_all_miniquad_input(self, self.subscriber);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(screen_width(), screen_height()))),
            time: Some(get_time()),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(screen_dpi_scale());
        input
    }

    fn button(&mut self, button: MouseButton, x: f32, y: f32, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle | MouseButton::Unknown => PointerButton::Middle,
        };
        self.events.push(Event::PointerButton { pos: point(x, y), button, pressed, modifiers: self.modifiers });
    }

    fn key(&mut self, code: KeyCode, KeyMods { shift, ctrl, alt, logo }: KeyMods, pressed: bool) {
        // The state that comes with a modifier's own key may be that from before it.
        let held = |state, keys: [KeyCode; 2]| if keys.contains(&code) { pressed } else { state };
        let shift = held(shift, [KeyCode::LeftShift, KeyCode::RightShift]);
        let ctrl = held(ctrl, [KeyCode::LeftControl, KeyCode::RightControl]);
        let logo = held(logo, [KeyCode::LeftSuper, KeyCode::RightSuper]);
        self.modifiers = Modifiers { alt, ctrl, shift, mac_cmd: logo, command: ctrl || logo };
        self.events.push(Event::ModifiersChanged(self.modifiers));
        // The keys that a text field needs have the same names on both sides.
        let key = if code == KeyCode::KpEnter { Some(Key::Enter) } else { Key::from_name(&format!("{code:?}")) };
        let modifiers = self.modifiers;
        self.events.extend(key.map(|key| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }));
        // Windows reports AltGr as Control and Alt.
        if pressed && modifiers.command && !alt {
            self.events.extend(match code {
                KeyCode::C => Some(Event::Copy),
                KeyCode::X => Some(Event::Cut),
                KeyCode::V => Some(Event::Paste(String::new())),
                _ => None,
            });
        }
    }
}

/// Gives each paste its text. Reading the clipboard waits for another program, so it is done only for an open panel.
pub fn read_clipboard(input: &mut RawInput) {
    for event in &mut input.events {
        if let Event::Paste(text) = event {
            *text = clipboard_get().unwrap_or_default();
        }
    }
}

fn point(x: f32, y: f32) -> Pos2 {
    pos2(x, y) / screen_dpi_scale()
}

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(Event::PointerMoved(point(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        let (unit, delta, modifiers) = (MouseWheelUnit::Point, vec2(x, y) * WHEEL, self.modifiers);
        self.events.push(Event::MouseWheel {
            unit,
            delta,
            modifiers,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
        });
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button != MouseButton::Unknown {
            self.button(button, x, y, true);
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        // macroquad also reports a release when the pointer enters the window: of the button that is still down, or
        // of an unknown one.
        if button != MouseButton::Unknown && !is_mouse_button_down(button) {
            self.button(button, x, y, false);
        }
    }

    fn window_minimized_event(&mut self) {
        // This is any loss of focus, after which no release will come.
        self.modifiers = Modifiers::NONE;
        self.events.extend([Event::ModifiersChanged(self.modifiers), Event::WindowFocused(false)]);
    }

    fn window_restored_event(&mut self) {
        self.events.push(Event::WindowFocused(true));
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        // macOS gives its function keys characters of the private use area.
        let is_text = !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character);
        if is_text && (!self.modifiers.command || self.modifiers.alt) {
            self.events.push(Event::Text(character.into()));
        }
    }

    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, _: bool) {
        self.key(code, modifiers, true);
    }

    fn key_up_event(&mut self, code: KeyCode, modifiers: KeyMods) {
        self.key(code, modifiers, false);
    }
}
