//! Fields to type in, and numbers to drag. What is typed goes to the world as it stands, so that the world can refuse
//! it and a 64-bit integer does not pass through a float.

use ecsgen_runtime::inspect::{Datum, Inspectable};
use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, CursorIcon, Event, Id, Response, Sense, SurrenderFocusOn, TextEdit, TextStyle, TextWrapMode, Ui,
    WidgetInfo, WidgetText, vec2,
};

use super::widgets::named;
use super::{NUMBER_FIELD, Panel, TEXT_FIELD, egui};
use crate::draft::Field;
use crate::drag::Drag;
use crate::text::brief;

const NUMBER_WIDTH: f32 = 64.0;
const PADDING: f32 = 3.0;

impl<S: Inspectable> Panel<'_, S> {
    /// The keyboard and a drag do not pass to another entity that has come by the same handle.
    fn field_id(&self, ui: &Ui, field: &Field<S>, name: &str) -> Id {
        ui.make_persistent_id((name, field.owner(self.world)))
    }

    /// A field that shows `shown` until it is typed in.
    pub(super) fn text(&mut self, ui: &mut Ui, field: Field<S>, shown: &str, width: f32, hint: &str, name: &str) {
        let id = self.field_id(ui, &field, name);
        let had_focus = ui.memory(|memory| memory.has_focus(id));
        let mut text = self.inspector.typing.text_of(self.world, &field).unwrap_or(shown).to_owned();
        // egui would take the keyboard away before the field has the keys that came in the same frame as a click.
        let swap = |ui: &Ui, rule| {
            ui.ctx().options_mut(|options| std::mem::replace(&mut options.input_options.surrender_focus_on, rule))
        };
        let rule = swap(ui, SurrenderFocusOn::Never);
        let response = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(width).hint_text(hint));
        swap(ui, rule);
        named(&response, TEXT_FIELD, || name.into());

        let is_outside = |event: &Event| matches!(event, Event::PointerButton { pos, pressed: true, .. } if !response.rect.contains(*pos));
        if !response.is_pointer_button_down_on()
            && !response.clicked()
            && ui.input(|it| it.events.iter().any(is_outside))
        {
            response.surrender_focus();
        }
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        if had_focus || has_focus {
            self.inspector.typing.set(self.world, field, text, response.changed());
            self.typing_in = has_focus.then_some(id);
        }
    }

    /// A number to click and type over. It returns the value that it has just been dragged to.
    pub(super) fn number(&mut self, ui: &mut Ui, field: Field<S>, datum: &Datum, name: &str) -> Option<String> {
        let id = self.field_id(ui, &field, name);
        if ui.memory(|memory| memory.has_focus(id)) {
            let exact = datum.to_string();
            if self.inspector.typing.text_of(self.world, &field).is_none() {
                select_all(ui, id, &exact);
            }
            let width = (exact.len() as f32 * 7.5).max(NUMBER_WIDTH);
            self.text(ui, field, &exact, width, "", name);
            return None;
        }
        let shown = brief(datum);
        let galley = WidgetText::from(&shown).into_galley(ui, Some(TextWrapMode::Extend), 0.0, TextStyle::Monospace);
        let size = vec2((galley.size().x + 2.0 * PADDING).max(NUMBER_WIDTH), ui.spacing().interact_size.y);
        let rect = ui.allocate_space(size).1;
        let response = ui.interact(rect, id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
        let current_text_value = Some(shown);
        response.widget_info(|| WidgetInfo {
            current_text_value: current_text_value.clone(),
            ..WidgetInfo::labeled(NUMBER_FIELD, ui.is_enabled(), name)
        });
        let visuals = ui.style().interact(&response);
        ui.painter().rect_filled(rect, visuals.corner_radius, visuals.weak_bg_fill);
        let place = Align2::RIGHT_CENTER.align_size_within_rect(galley.size(), rect.shrink2(vec2(PADDING, 0.0)));
        ui.painter().galley(place.min, galley, visuals.text_color());
        if response.clicked() {
            response.request_focus();
        }
        dragged(ui, &response, datum)
    }
}

fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::default(), CCursor::new(text.chars().count()))));
    state.clear_undoer();
    state.store(ui.ctx(), id);
}

/// Shift makes it ten times slower.
fn dragged(ui: &Ui, response: &Response, datum: &Datum) -> Option<String> {
    if response.drag_started() {
        ui.data_mut(|data| data.insert_temp(Id::NULL, Drag::from(datum.clone())));
    }
    let delta = response.dragged().then(|| response.drag_delta())?;
    let points = f64::from(delta.x - delta.y) * if ui.input(|input| input.modifiers.shift) { 0.1 } else { 1.0 };
    ui.data_mut(|data| data.get_temp_mut_or_insert_with(Id::NULL, || Drag::from(datum.clone())).advance(points))
}
