//! The values in which two worlds differ.

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;
use egui::{Grid, Ui};

use super::widgets::headings;
use super::{Panel, egui};

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn differences(&mut self, ui: &mut Ui, world: &mut World<S>) {
        if world.history_steps().is_some() && ui.button("Compare with the step before").clicked() {
            match world.world_at(world.time().step.saturating_sub((!world.is_mid_step()).into())) {
                Ok(before) => self.compare(world, &before),
                Err(error) => self.refuse(error),
            }
        }
        let Some(differences) = self.differences.take() else {
            return drop(ui.weak("`Inspector::compare` shows here how two worlds differ."));
        };
        if differences.is_empty() {
            ui.label("The worlds are the same.");
        }
        Grid::new("differences").striped(true).max_col_width(200.0).show(ui, |ui| {
            headings(ui, &["Entity", "Value", "This world", "The other"]);
            for difference in &differences {
                match difference.spot.item.entity() {
                    Some(entity) => self.link(ui, world, entity),
                    None => drop(ui.label("")),
                }
                ui.label(difference.spot.label());
                for value in [&difference.ours, &difference.theirs] {
                    ui.label(value.as_ref().map_or("nothing".into(), ToString::to_string));
                }
                ui.end_row();
            }
        });
        self.differences = Some(differences);
    }
}
