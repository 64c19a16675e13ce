//! What is above the pages: pausing and stepping, and the slider over the history.

use ecsgen_runtime::inspect::{Datum, Inspectable};
use egui::{Button, Slider, SliderClamping, Ui};

use super::widgets::named;
use super::{Panel, Role, egui};
use crate::actions::Action;
use crate::draft::Field;
use crate::text::bytes;

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn controls(&mut self, ui: &mut Ui) {
        if self.world.is_client() {
            ui.label(format!(
                "step {} of a client. Its server keeps the time, and undoes edits of what it sends.",
                self.now.step
            ));
            return;
        }
        ui.horizontal(|ui| self.stepping(ui));
        ui.horizontal(|ui| self.timeline(ui));
    }

    fn stepping(&mut self, ui: &mut Ui) {
        let (step, is_paused) = (self.now.step, self.now.is_paused);
        let pause = (if is_paused { "Resume" } else { "Pause" }, Action::SetPaused(!is_paused));
        for (label, action) in [pause, ("Step", Action::Step), ("Next system", Action::NextSystem)] {
            // As wide as "Resume", so that pausing moves no button.
            if ui.add(Button::new(label).min_size([56.0, 0.0].into())).clicked() {
                self.act(action);
            }
        }
        ui.label(match self.inspector.last_work.filter(|_| self.world.is_mid_step()) {
            Some(work) => format!("step {step}, after {work}"),
            None => format!("step {step}"),
        });
    }

    fn timeline(&mut self, ui: &mut Ui) {
        let (world, now) = (self.world, self.now.step);
        let mut is_kept = world.history_bytes().is_some();
        if ui.checkbox(&mut is_kept, "History").changed() {
            self.act(Action::KeepHistory(is_kept));
        }
        let Some(steps) = world.history_steps() else {
            ui.weak(match is_kept {
                true => "empty until a step runs, or while the world is larger than its limit",
                false if self.inspector.keeps_history => "needs the schema's \"snapshot\" feature",
                false => "off",
            });
            return;
        };
        // From the middle of a step, back leads to its start.
        let back = now.saturating_sub((!world.is_mid_step()).into());
        if ui.add_enabled(steps.contains(&back), Button::new("Back")).clicked() {
            self.act(Action::GoTo(back));
        }
        let mut step = now;
        ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(60.0);
        let slider = ui.add(Slider::new(&mut step, steps.clone()).clamping(SliderClamping::Edits).show_value(false));
        named(&slider, Role::Slider, || "Time".into());
        let dragged = self.number(ui, Field::Step, &Datum::Unsigned(now.into()), "Go to step");
        step = dragged.and_then(|it| it.parse().ok()).map_or(step, |it: u64| it.max(*steps.start()));
        if step != now {
            self.act(Action::GoTo(step));
        }
        ui.weak(bytes(world.history_bytes().unwrap_or(0)));
    }
}
