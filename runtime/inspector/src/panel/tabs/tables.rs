//! Each table's count and memory.

use ecsgen_runtime::Kind;
use ecsgen_runtime::inspect::{Filter, Inspectable, doc_of};
use egui::{Grid, RichText, Ui};

use super::widgets::{hint, right_cell};
use super::{Panel, egui};
use crate::Tab;
use crate::actions::Action;
use crate::text::bytes;

const NUMBER_WIDTH: f32 = 80.0;

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn tables(&mut self, ui: &mut Ui) {
        let world = self.world;
        let memory = world.tables().map(|table| table.allocated_bytes).sum();
        ui.label(format!("{} entities in {}", world.len(), bytes(memory)));
        Grid::new("tables").striped(true).show(ui, |ui| {
            ui.strong("Archetype");
            ui.strong("States");
            for heading in ["Rows", "One row", "Allocated"] {
                right_cell(ui, NUMBER_WIDTH, RichText::new(heading).strong());
            }
            ui.end_row();
            for table in world.tables() {
                let name = table.archetype.name();
                if hint(ui.link(name), || doc_of::<S>(name)).clicked() {
                    self.inspector.table.query.filter =
                        Filter { archetype: Some(table.archetype), ..Filter::default() };
                    self.act(Action::Open(Tab::Entities));
                }
                ui.label(table.states.join(", "));
                for number in [table.rows.to_string(), bytes(table.row_bytes), bytes(table.allocated_bytes)] {
                    right_cell(ui, NUMBER_WIDTH, RichText::new(number).monospace());
                }
                ui.end_row();
            }
        });
    }
}
