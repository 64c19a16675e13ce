//! Which input is the panel's, and which is left for the game under it.

#[cfg(test)]
mod tests;

use egui::{Context, Event, FullOutput, Key, OutputCommand, PointerButton, Popup, Pos2, RawInput};

/// How near a click must come to the middle of an entity that is drawn smaller than this, in points.
const LEAST_REACH: f32 = 8.0;

/// Runs egui, and keeps track of what it takes.
#[derive(Default)]
pub struct Router {
    pub context: Context,
    /// Whether the press that began the present drag was the panel's.
    has_drag: bool,
    /// The key that took the focus from the panel, such as Enter, for as long as it is held.
    parting_key: Option<Key>,
    /// Whether the mouse was the panel's at some time in this frame.
    pub has_pointer: bool,
    /// Whether the keys were.
    pub has_keyboard: bool,
    /// Where the primary button went down on the game's picture in this frame.
    click: Option<Pos2>,
}

impl Router {
    /// Runs a frame of an open panel.
    pub fn run(&mut self, mut input: RawInput, mut panel: impl FnMut(&Context)) -> FullOutput {
        (self.has_pointer, self.has_keyboard, self.click) = (self.has_drag, false, None);
        // egui answers only for the pointer's last position, so each press and release ends a pass.
        let events = std::mem::take(&mut input.events);
        let mut passes = events.split_inclusive(|event| matches!(event, Event::PointerButton { .. }));
        let mut pass = |events: &[Event]| self.pass(input.clone(), events, &mut panel);
        let mut output = pass(passes.next().unwrap_or_default());
        passes.for_each(|events| output.append(pass(events)));
        output
    }

    fn pass(&mut self, input: RawInput, events: &[Event], panel: &mut impl FnMut(&Context)) -> FullOutput {
        let (had_list, had_keys) = (Popup::is_any_open(&self.context), self.wants_keys());
        let output = self.context.run_pass(RawInput { events: events.to_vec(), ..input }, panel);
        let is_on_panel = self.context.is_pointer_over_egui() || self.context.egui_is_using_pointer();
        let has_copied = output.platform_output.commands.iter().any(|it| matches!(it, OutputCommand::CopyText(_)));
        self.has_keyboard |= had_keys || self.wants_keys() || has_copied || self.parting_key.is_some();

        for event in events {
            match *event {
                Event::Key { key, pressed: true, .. } if self.parting_key != Some(key) => {
                    self.parting_key = (had_keys && !self.wants_keys()).then_some(key);
                }
                Event::Key { key, pressed: false, .. } if self.parting_key == Some(key) => self.parting_key = None,
                Event::WindowFocused(false) => self.parting_key = None,
                Event::PointerButton { pos, button, pressed: true, .. } => {
                    // A click elsewhere closes a list or ends an edit.
                    self.has_drag = is_on_panel || had_keys;
                    if button == PointerButton::Primary && !is_on_panel && !had_list {
                        self.click = Some(pos);
                    }
                }
                _ => {}
            }
        }
        let (is_down, was_released) = self.context.input(|it| (it.pointer.any_down(), it.pointer.any_released()));
        self.has_pointer |= self.has_drag || is_on_panel && !is_down && !was_released;
        self.has_drag &= is_down;
        output
    }

    fn wants_keys(&self) -> bool {
        self.context.egui_wants_keyboard_input() || Popup::is_any_open(&self.context)
    }

    /// Runs the panel's last frame before it is hidden. That ends the edit or the drag that is under way.
    pub fn close(&mut self, input: RawInput, mut panel: impl FnMut(&Context)) -> FullOutput {
        let mut output = self.run(input.clone(), &mut panel);
        let (pos, modifiers) = self.context.input(|it| (it.pointer.latest_pos().unwrap_or_default(), it.modifiers));
        let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
        let held = buttons.into_iter().filter(|&button| self.context.input(|it| it.pointer.button_down(button)));
        let releases = held.map(|button| Event::PointerButton { pos, button, pressed: false, modifiers });
        let events = releases.chain([Event::PointerGone]).collect();
        output.append(self.context.run_pass(RawInput { events, ..input }, |context| {
            context.memory_mut(|memory| memory.stop_text_input());
            Popup::close_all(context);
            panel(context);
        }));
        self.rest();
        output
    }

    /// Leaves all input to the game.
    pub fn rest(&mut self) {
        *self = Self { context: self.context.clone(), ..Self::default() };
    }

    /// If this frame's click is on any of these discs, takes it from the game and returns the nearest of them.
    pub fn pick<T>(&mut self, discs: impl Iterator<Item = (T, Pos2, f32)>) -> Option<T> {
        let click = self.click.take()?;
        let hits = discs.map(|(item, centre, radius)| (item, centre.distance(click), radius.max(LEAST_REACH)));
        let (item, ..) = hits.filter(|&(_, distance, reach)| distance <= reach).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (self.has_pointer, self.has_drag) = (true, self.context.input(|input| input.pointer.any_down()));
        Some(item)
    }
}
