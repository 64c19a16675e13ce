//! The values in which two worlds differ.

use ecsgen_runtime::inspect::{Difference, Inspectable};
use egui::{Grid, RichText, Ui};

use super::widgets::{hint, right_cell};
use super::{Panel, egui};
use crate::comparison::{Comparison, DIFFERENCES};

const VALUE_WIDTH: f32 = 140.0;

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn differences(&mut self, ui: &mut Ui) {
        if self.world.history_steps().is_some() && ui.button("Compare with the step before").clicked() {
            self.inspector.comparison = Some(Comparison::with_step_before(self.world, self.now));
        }
        let Some(mut comparison) = self.inspector.comparison.take() else {
            return drop(ui.weak("`Inspector::compare` shows here how two worlds differ."));
        };
        comparison.follow(self.world, self.now);
        match &comparison.differences {
            Err(error) => drop(ui.label(format!("Cannot compare: {error}"))),
            Ok(differences) => self.list_differences(ui, &comparison.headings, differences),
        }
        self.inspector.comparison = Some(comparison);
    }

    /// With every digit, since two values may differ only in the last.
    fn list_differences(&mut self, ui: &mut Ui, headings: &[String; 2], differences: &[Difference<S>]) {
        Grid::new("differences").striped(true).show(ui, |ui| {
            ui.strong("Entity");
            ui.strong("Value");
            headings.iter().for_each(|heading| drop(right_cell(ui, VALUE_WIDTH, RichText::new(heading).strong())));
            ui.end_row();
            for difference in differences {
                match difference.spot.item.entity() {
                    Some(entity) => self.link(ui, entity),
                    None => drop(ui.label("")),
                }
                hint(ui.label(difference.spot.label()), || self.world.spot_doc(&difference.spot));
                for value in [&difference.ours, &difference.theirs] {
                    let text = value.as_ref().map_or("nothing".into(), ToString::to_string);
                    hint(right_cell(ui, VALUE_WIDTH, RichText::new(&text).monospace()), || Some(text));
                }
                ui.end_row();
            }
        });
        match differences.len() {
            0 => drop(ui.label("The worlds are the same.")),
            DIFFERENCES => drop(ui.weak(format!("These are the first {DIFFERENCES}."))),
            _ => {}
        }
    }
}
