//! The pages of the panel.

mod differences;
mod entities;
mod journal;
mod plot;
mod systems;
mod tables;

use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;
use egui::{ScrollArea, Ui};

use super::{Panel, Role, egui, values, widgets};
use crate::Tab;

impl<S: Inspectable> Panel<'_, S> {
    pub(crate) fn tabs(&mut self, ui: &mut Ui, world: &mut World<S>) {
        ui.horizontal_wrapped(|ui| {
            for tab in [Tab::Entities, Tab::Tables, Tab::Resources, Tab::Systems, Tab::Events, Tab::Differences] {
                ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
            }
        });
        ui.separator();
        let page: fn(&mut Self, &mut Ui, &mut World<S>) = match self.tab {
            // It has two areas that scroll.
            Tab::Entities => return self.entities(ui, world),
            Tab::Tables => Self::tables,
            Tab::Resources => {
                |this, ui, world| world.resource_items().into_iter().for_each(|it| this.item(ui, world, it))
            }
            Tab::Systems => Self::systems,
            Tab::Events => Self::journal,
            Tab::Differences => Self::differences,
        };
        ScrollArea::both().id_salt(self.tab).auto_shrink(false).show(ui, |ui| page(self, ui, world));
    }
}
