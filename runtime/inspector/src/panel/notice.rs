//! The answer to the last thing that was done. It is below the pages, so that it moves nothing from under the pointer.

use ecsgen_runtime::inspect::Inspectable;
use egui::{Align, Frame, Label, Layout, RichText, ScrollArea, TextStyle, TextWrapMode, Ui, WidgetText};

use super::{Panel, egui};
use crate::Notice;
use crate::actions::Action;

const MARGIN: f32 = 6.0;
const BUTTONS_WIDTH: f32 = 140.0;

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn notice(&mut self, ui: &mut Ui) {
        // The footer takes one id, so the widgets after it have the same with a notice and without.
        let Some(notice) = &self.inspector.notice else { return ui.skip_ahead_auto_ids(1) };
        let visuals = ui.visuals();
        let (text, tint, step) = match notice {
            Notice::Refusal { why, .. } => (why.clone(), visuals.error_fg_color, None),
            Notice::Answer(answer, step) => (answer.clone(), visuals.hyperlink_color, *step),
            Notice::Dropped { step, last } => {
                let text =
                    format!("The edit at step {step} has dropped the later steps, up to {last}, from the history");
                (text, visuals.warn_fg_color, None)
            }
        };
        let text = WidgetText::from(RichText::new(text).color(visuals.strong_text_color()));
        let frame = Frame::NONE.fill(tint.gamma_multiply(0.25)).corner_radius(4).inner_margin(MARGIN);
        let width = (ui.available_width() - 2.0 * MARGIN - BUTTONS_WIDTH).max(BUTTONS_WIDTH);
        let galley = text.into_galley(ui, Some(TextWrapMode::Wrap), width, TextStyle::Body);
        let height = galley.size().y.min(ui.available_height() / 3.0).max(ui.spacing().interact_size.y);

        let footer = egui::Panel::bottom(ui.make_persistent_id("notice")).exact_size(height + 2.0 * MARGIN);
        footer.frame(frame).show_separator_line(false).resizable(false).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                if ui.button("Dismiss").clicked() {
                    self.inspector.notice = None;
                }
                if let Some(step) = step.filter(|_| ui.button("Go there").clicked()) {
                    self.act(Action::GoTo(step));
                }
                let area = ScrollArea::vertical().id_salt("notice").min_scrolled_height(0.0).auto_shrink(false);
                ui.vertical(|ui| area.show(ui, |ui| ui.add(Label::new(galley))));
            });
        });
    }
}
