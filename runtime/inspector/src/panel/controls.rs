//! What is around the pages: pausing and stepping, the slider over the history, and the last answer.

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;
use egui::{Frame, Margin, ScrollArea, Slider, SliderClamping, Ui};

use super::widgets::{bytes, named};
use super::{Panel, Role, egui};
use crate::Notice;

/// Two lines.
const FOOTER_HEIGHT: f32 = 48.0;

impl<S: Inspectable> Panel<'_, S> {
    pub(crate) fn controls(&mut self, ui: &mut Ui, world: &mut World<S>) {
        ui.horizontal(|ui| self.stepping(ui, world));
        ui.horizontal(|ui| self.timeline(ui, world));
        // It is below the pages and always there, so that a notice moves nothing from under the pointer.
        let footer = egui::Panel::bottom(ui.make_persistent_id("notice")).exact_size(FOOTER_HEIGHT);
        footer.frame(Frame::NONE.inner_margin(Margin::symmetric(0, 4))).show(ui, |ui| {
            let area = ScrollArea::vertical().id_salt("notice").min_scrolled_height(0.0).auto_shrink(false);
            area.show(ui, |ui| ui.horizontal_wrapped(|ui| self.show_notice(ui, world)));
        });
    }

    fn stepping(&mut self, ui: &mut Ui, world: &mut World<S>) {
        if ui.button(if world.is_paused() { "Resume" } else { "Pause" }).clicked() {
            world.set_paused(!world.is_paused());
        }
        if ui.button("Step").clicked() {
            world.set_paused(true);
            world.tick();
        }
        if ui.button("Next system").clicked() {
            world.set_paused(true);
            self.last_work = world.step_system();
        }
        let step = world.time().step;
        ui.label(match self.last_work.filter(|_| world.is_mid_step()) {
            Some(work) => format!("step {step}, after {work}"),
            None => format!("step {step}"),
        });
    }

    fn timeline(&mut self, ui: &mut Ui, world: &mut World<S>) {
        let mut is_kept = world.history_bytes().is_some();
        if ui.checkbox(&mut is_kept, "History").changed() {
            self.keeps_history = is_kept;
            world.drop_history();
            if is_kept && let Err(error) = world.keep_history(self.limits) {
                self.refuse(error);
            }
        }
        let Some(steps) = world.history_steps() else {
            ui.weak(match is_kept {
                true => "empty: no step has run, or the world is larger than its limit",
                false if self.keeps_history => "needs the schema's \"snapshot\" feature",
                false => "off",
            });
            return;
        };
        let now = world.time().step;
        let mut step = now;
        // From the middle of a step, back leads to its start.
        let back = now.saturating_sub((!world.is_mid_step()).into());
        let mut wanted = (ui.add_enabled(steps.contains(&back), egui::Button::new("Back")).clicked()).then_some(back);
        ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(60.0);
        let slider = ui.add(Slider::new(&mut step, steps).clamping(SliderClamping::Edits));
        named(&slider, Role::Slider, || "Time".into());
        wanted = wanted.or((step != now).then_some(step));
        ui.weak(bytes(world.history_bytes().unwrap_or(0)));
        if let Some(step) = wanted {
            self.go_to(world, step);
        }
    }

    fn go_to(&mut self, world: &mut World<S>, step: u64) {
        if let Err(error) = world.go_to_step(step) {
            return self.refuse(error);
        }
        world.set_paused(true);
        self.switches.iter().for_each(|&(system, is_on)| world.set_enabled(system, is_on));
    }

    fn show_notice(&mut self, ui: &mut Ui, world: &mut World<S>) {
        let step = match &self.notice {
            None => return,
            Some(Notice::Refusal(why)) => {
                ui.colored_label(ui.visuals().error_fg_color, why);
                None
            }
            Some(Notice::Answer(answer, step)) => {
                ui.strong(answer);
                *step
            }
        };
        if let Some(step) = step.filter(|_| ui.small_button("Go there").clicked()) {
            self.go_to(world, step);
        }
        if ui.small_button("Dismiss").clicked() {
            self.notice = None;
        }
    }
}
