//! Small widgets that know of no schema.

use std::cell::Cell;

use egui::{ComboBox, DragValue, Key, Response, TextEdit, Ui, WidgetInfo};

use super::{NUMBER_FIELD, Role, TEXT_FIELD, egui};
/// Above this, an `f64` does not hold every integer.
const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Names a widget for screen readers and tests.
pub fn named(response: &Response, kind: Role, name: impl Fn() -> String) {
    response.widget_info(|| WidgetInfo::labeled(kind, true, name()));
}

pub fn bytes(count: usize) -> String {
    match count {
        0..0x400 => format!("{count} B"),
        0x400..0x10_0000 => format!("{:.1} KiB", count as f64 / 1024.0),
        _ => format!("{:.1} MiB", count as f64 / 1024.0 / 1024.0),
    }
}

/// A number to drag or type over. What is typed is returned as it stands, so that the world can refuse it, and a
/// 64-bit integer does not pass through a float.
pub fn number(ui: &mut Ui, shown: &str, is_whole: bool, name: impl Fn() -> String) -> Option<String> {
    let (before, typed) = (shown.parse::<f64>().unwrap_or_default(), Cell::new(None));
    let mut value = before;
    let speed =
        if is_whole { 0.25 } else { 0.01 } * if before.is_finite() { before.abs().sqrt().max(1.0) } else { 1.0 };
    let drag = DragValue::new(&mut value).speed(speed).clamp_existing_to_range(false).update_while_editing(false);
    let drag = drag.custom_formatter(|_, _| shown.to_owned()).custom_parser(|text| {
        typed.set(Some(text.to_owned()));
        None
    });
    let response = ui.add(if is_whole { drag.max_decimals(0) } else { drag });
    named(&response, NUMBER_FIELD, name);

    // A field that is entered and left must not put back a value that the game has changed meanwhile.
    let known = response.id.with("known");
    if response.gained_focus() {
        ui.data_mut(|data| data.insert_temp(known, shown.to_owned()));
    }
    match typed.take() {
        Some(text) => {
            let last = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(known), text.clone()));
            (text != last).then_some(text)
        }
        None if value.to_bits() == before.to_bits() || is_whole && before.abs() >= EXACT => None,
        None => Some(if is_whole { value.round() + 0.0 } else { value }.to_string()),
    }
}

/// A text that is returned once it has been changed and left.
pub fn text(ui: &mut Ui, shown: &str, width: f32, hint: &str, name: impl Fn() -> String) -> Option<String> {
    let id = ui.next_auto_id().with("draft");
    let draft: Option<String> = ui.data(|data| data.get_temp(id));
    let mut text = draft.clone().unwrap_or_else(|| shown.to_owned());
    let response = ui.add(TextEdit::singleline(&mut text).desired_width(width).hint_text(hint));
    named(&response, TEXT_FIELD, name);
    let is_changed = draft.is_some() || response.changed();
    if response.has_focus() {
        if is_changed {
            ui.data_mut(|data| data.insert_temp(id, text));
        }
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (is_changed && response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// A drop-down list. It returns the option that has just been picked.
pub fn choice<T>(ui: &mut Ui, name: &str, shown: &str, options: impl Iterator<Item = (String, T)>) -> Option<T> {
    let list = ComboBox::from_id_salt(name)
        .selected_text(shown)
        .show_ui(ui, |ui| options.filter(|(label, _)| ui.selectable_label(label == shown, label).clicked()).last());
    named(&list.response, Role::ComboBox, || name.into());
    list.inner.flatten().map(|(_, option)| option)
}

/// The first row of a grid.
pub fn headings(ui: &mut Ui, headings: &[&str]) {
    headings.iter().for_each(|heading| drop(ui.strong(*heading)));
    ui.end_row();
}
