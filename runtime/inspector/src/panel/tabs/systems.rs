//! Each system's switch, share of the step, time, rows and loop.

use std::time::Duration;

use ecsgen_runtime::inspect::{Figures, Inspectable, Looping, Mean, Work};
use egui::{Grid, Response, RichText, Sense, Ui};

use super::plot::{color, plot};
use super::widgets::{hint, right_cell};
use super::{Panel, egui};
use crate::actions::Action;

const NUMBERS: [(&str, f32); 4] = [("Share", 48.0), ("Mean µs", 78.0), ("Longest µs", 70.0), ("Rows", 58.0)];

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn systems(&mut self, ui: &mut Ui) {
        let Some(profile) = self.world.profile() else { return };
        plot(ui, profile);
        let (shares, clock_step) = (profile.by_share(), profile.clock_step());
        if let Some(step) = clock_step.filter(|step| step.as_micros() > 0) {
            let step = step.as_secs_f64() * 1e6;
            ui.weak(format!("The clock has steps of {step:.0} µs. Means marked ~ settle as more steps run."));
        }
        let now = self.now;
        let ranked = || (Vec::from_iter(shares.iter().map(|(figures, _)| figures.work)), now);
        let (order, sorted) = self.inspector.ranking.take().unwrap_or_else(ranked);
        let mut is_pointed_at = false;
        Grid::new("systems").striped(true).min_col_width(0.0).spacing([10.0, 2.0]).show(ui, |ui| {
            ui.label("");
            ui.strong("System");
            NUMBERS.iter().for_each(|&(name, width)| drop(right_cell(ui, width, RichText::new(name).strong())));
            ui.strong("Loop");
            ui.end_row();
            for &(figures, share) in order.iter().filter_map(|&work| shares.iter().find(|(it, _)| it.work == work)) {
                let position = profile.iter().position(|it| it.work == figures.work).unwrap_or(0);
                let (swatch, _) = ui.allocate_exact_size([10.0, 10.0].into(), Sense::hover());
                ui.painter().rect_filled(swatch, 2.0, color(position));
                is_pointed_at |= self.switch(ui, figures.work).contains_pointer();
                let numbers = match figures.work {
                    Work::System(system) if !self.world.is_enabled(system) => ["", "off", "", ""].map(String::from),
                    _ => numbers(figures, share, clock_step),
                };
                for (text, (_, width)) in numbers.into_iter().zip(NUMBERS) {
                    right_cell(ui, width, RichText::new(text).monospace());
                }
                hint(ui.label(figures.looping.to_string()), || match figures.looping {
                    Looping::Scalar(why) => Some(format!("Not vectorised, because {why}")),
                    _ => None,
                });
                ui.end_row();
            }
        });
        // A switch must not move from under the pointer.
        self.inspector.ranking = Some(if !is_pointed_at && now.outdates(sorted) { ranked() } else { (order, sorted) });
    }

    fn switch(&mut self, ui: &mut Ui, work: Work<S>) -> Response {
        let mut name = RichText::new(work.to_string());
        if self.world.is_mid_step() && self.inspector.last_work == Some(work) {
            name = name.strong().underline();
        }
        let Work::System(system) = work else { return hint(ui.label(name.italics()), || work.doc()) };
        let mut is_on = self.world.is_enabled(system);
        let response = hint(ui.checkbox(&mut is_on, name), || work.doc());
        if response.changed() {
            self.act(Action::Switch(system, is_on));
        }
        response
    }
}

/// The cells under [`NUMBERS`]. None says 0.0 for what is merely small or unknown.
fn numbers<S: Inspectable>(figures: &Figures<S>, share: Option<f64>, clock_step: Option<Duration>) -> [String; 4] {
    let tenths = |value: f64| if value < 0.05 { "<0.1".into() } else { format!("{value:.1}") };
    let micros = |time: Duration| tenths(time.as_secs_f64() * 1e6);
    let mean = match figures.mean() {
        Mean::Measured(time) => micros(time),
        Mean::Rough(time) => format!("~{}", micros(time)),
        Mean::BelowClock => "too short".into(),
        _ => "no samples".into(),
    };
    let share = share.filter(|share| *share > 0.0).map(|share| format!("{}%", tenths(share * 100.0)));
    // One step of a coarse clock tells only that it moved during the run.
    let longest = Some(figures.longest_time()).filter(|&time| time > clock_step.unwrap_or_default() * 3 / 2);
    let rows = (!figures.is_idle()).then(|| figures.rows().to_string());
    [share, Some(mean), longest.map(micros), rows].map(Option::unwrap_or_default)
}
