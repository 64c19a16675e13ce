//! Each table's count and memory.

use ecsgen_runtime::inspect::{Filter, Inspectable};
use ecsgen_runtime::{Kind, World};
use egui::{Grid, Ui};

use super::widgets::{bytes, headings};
use super::{Panel, egui};
use crate::Tab;

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn tables(&mut self, ui: &mut Ui, world: &mut World<S>) {
        let memory = world.tables().map(|table| table.allocated_bytes).sum();
        ui.label(format!("{} entities in {}", world.len(), bytes(memory)));
        Grid::new("tables").striped(true).show(ui, |ui| {
            headings(ui, &["Archetype", "States", "Rows", "One row", "Allocated"]);
            for table in world.tables() {
                if ui.link(table.archetype.name()).clicked() {
                    self.tab = Tab::Entities;
                    self.browser.filter = Filter { archetype: Some(table.archetype), ..Filter::default() };
                }
                for cell in [
                    table.states.join(", "),
                    table.rows.to_string(),
                    bytes(table.row_bytes),
                    bytes(table.allocated_bytes),
                ] {
                    ui.label(cell);
                }
                ui.end_row();
            }
        });
    }
}
