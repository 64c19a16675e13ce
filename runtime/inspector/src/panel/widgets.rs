//! Small widgets that know of no schema.

use std::ops::Range;

use egui::{
    Align, Align2, ComboBox, Rect, Response, RichText, ScrollArea, Sense, Shape, Stroke, TextStyle, TextWrapMode, Ui,
    Vec2, WidgetInfo, WidgetText, vec2,
};

use super::{Role, egui};

pub const ROW_HEIGHT: f32 = 18.0;

/// Names a widget for screen readers and tests.
pub fn named(response: &Response, role: Role, name: impl Fn() -> String) {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), name()));
}

/// Shows a text on hover, if there is one. It is looked up only then.
pub fn hint<T: Into<WidgetText>>(response: Response, text: impl FnOnce() -> Option<T>) -> Response {
    match response.hovered().then(text).flatten() {
        Some(text) => response.on_hover_text(text),
        None => response,
    }
}

/// A small button whose name says more than its sign.
pub fn sign_button(ui: &mut Ui, sign: &str, name: impl Fn() -> String) -> bool {
    let response = hint(ui.small_button(sign), || Some(name()));
    named(&response, Role::Button, name);
    response.clicked()
}

/// A drop-down list of options, each with a label and perhaps a doc. It returns the one that has just been picked.
pub fn choice<T>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    options: impl Iterator<Item = (String, Option<&'static str>, T)>,
) -> Option<T> {
    let list = ComboBox::from_id_salt(name).selected_text(shown).width(0.0).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        options.filter(|(label, doc, _)| hint(ui.selectable_label(label == shown, label), || *doc).clicked()).last()
    });
    named(&list.response, Role::ComboBox, || name.into());
    list.inner.flatten().map(|(.., option)| option)
}

/// One line of text at one side of a rectangle, cut to fit. The response has the rectangle of the text.
pub fn text_in(ui: &mut Ui, rect: Rect, side: Align, text: impl Into<WidgetText>) -> Response {
    let galley = text.into().into_galley(ui, Some(TextWrapMode::Truncate), rect.width(), TextStyle::Body);
    let place = Align2([side, Align::Center]).align_size_within_rect(galley.size(), rect);
    let response = ui.interact(place, ui.next_auto_id().with("text"), Sense::hover());
    ui.skip_ahead_auto_ids(1);
    named(&response, Role::Label, || galley.text().into());
    ui.painter().galley(place.min, galley, ui.visuals().text_color());
    response
}

/// A cell of a column of numbers, or its heading. All end at the same edge.
pub fn right_cell(ui: &mut Ui, width: f32, text: RichText) -> Response {
    let rect = ui.allocate_space(vec2(width, ROW_HEIGHT)).1;
    text_in(ui, rect, Align::Max, text)
}

/// Points along `direction`. The default fonts have no arrows.
pub fn triangle(ui: &Ui, rect: Rect, direction: Vec2) {
    let (centre, along) = (rect.center(), direction * 3.5);
    let corners = vec![centre + along, centre - along + along.rot90(), centre - along - along.rot90()];
    ui.painter().add(Shape::convex_polygon(corners, ui.visuals().text_color(), Stroke::NONE));
}

/// Rows that scroll both ways, of which `show` gets those in view. Returns how far they have been scrolled sideways.
pub fn rows(ui: &mut Ui, count: usize, reveal: Option<usize>, show: impl FnOnce(&mut Ui, Range<usize>)) -> f32 {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (mut area, height) = (ScrollArea::both().id_salt("rows").auto_shrink(false), ui.available_height());
    let id = ui.make_persistent_id("scrolled to");
    let scrolled: f32 = ui.data(|data| data.get_temp(id)).unwrap_or(0.0);
    let top = reveal.map(|row| row as f32 * ROW_HEIGHT);
    if let Some(top) = top.filter(|top| !(scrolled..scrolled + height).contains(top)) {
        area = area.vertical_scroll_offset((top - height / 2.0).max(0.0));
    }
    let (left, mut sideways) = (ui.cursor().left(), 0.0);
    area.show_rows(ui, ROW_HEIGHT, count, |ui, positions| {
        ui.data_mut(|data| data.insert_temp(id, positions.start as f32 * ROW_HEIGHT));
        sideways = left - ui.max_rect().left();
        show(ui, positions);
    });
    sideways
}

/// The background of one of those rows, which can be clicked. It returns the whole row, and the response of the
/// part in view.
pub fn row(ui: &mut Ui, width: f32, position: usize, is_selected: bool, name: &str) -> (Rect, Response) {
    let (id, rect) = ui.allocate_space(vec2(width.max(ui.available_width()), ROW_HEIGHT));
    let in_view = Rect::from_x_y_ranges(rect.x_range().intersection(ui.clip_rect().x_range()), rect.y_range());
    let response = ui.interact(in_view, id, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, name));
    let visuals = ui.visuals();
    let fills = [
        (is_selected, visuals.selection.bg_fill.gamma_multiply(0.6)),
        (response.hovered(), visuals.widgets.hovered.weak_bg_fill),
        (position % 2 == 1, visuals.faint_bg_color),
    ];
    if let Some((_, fill)) = fills.into_iter().find(|(applies, _)| *applies) {
        ui.painter().rect_filled(rect, 0.0, fill);
    }
    (rect, response)
}

/// The name of such a row, which its background has told to screen readers.
pub fn row_name(ui: &Ui, rect: Rect, name: &str) {
    let galley = WidgetText::from(name).into_galley(ui, Some(TextWrapMode::Truncate), rect.width(), TextStyle::Body);
    let place = Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, ui.visuals().widgets.inactive.text_color());
}
