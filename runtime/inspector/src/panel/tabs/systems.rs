//! Each system's switch, time, rows and loop.

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::{Inspectable, Looping, Work};
use egui::{Grid, Sense, Ui};

use super::plot::{color, plot};
use super::widgets::headings;
use super::{Panel, egui};

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn systems(&mut self, ui: &mut Ui, world: &mut World<S>) {
        let Some(profile) = world.profile() else { return };
        plot(ui, profile);
        let mut switched = None;
        Grid::new("systems").striped(true).min_col_width(0.0).spacing([12.0, 3.0]).show(ui, |ui| {
            headings(ui, &["", "System", "Mean µs", "Longest µs", "Rows", "Loop"]);
            for (position, figures) in profile.iter().enumerate() {
                let (swatch, _) = ui.allocate_exact_size([10.0, 10.0].into(), Sense::hover());
                ui.painter().rect_filled(swatch, 2.0, color(position));
                let mut name = egui::RichText::new(figures.work.to_string());
                if world.is_mid_step() && self.last_work == Some(figures.work) {
                    name = name.strong().underline();
                }
                if let Work::System(system) = figures.work {
                    let mut is_on = world.is_enabled(system);
                    switched = switched.or(ui.checkbox(&mut is_on, name).changed().then_some((system, is_on)));
                } else {
                    ui.label(name.italics());
                }
                for time in [figures.mean_time(), figures.longest_time()] {
                    ui.monospace(format!("{:8.1}", time.as_secs_f64() * 1e6));
                }
                ui.monospace(format!("{:7}", figures.rows()));
                let looping = ui.label(figures.looping.to_string());
                if let Looping::Scalar(why) = figures.looping {
                    looping.on_hover_text(format!("Not vectorised, because {why}"));
                }
                ui.end_row();
            }
        });
        if let Some((system, is_on)) = switched {
            world.set_enabled(system, is_on);
            self.switches.retain(|(other, _)| *other != system);
            self.switches.push((system, is_on));
        }
    }
}
