//! The pages of the panel.

mod differences;
mod entities;
mod journal;
mod plot;
mod sheet;
mod systems;
mod tables;
mod tree;

use ecsgen_runtime::inspect::Inspectable;
use egui::{ScrollArea, Ui};

use super::{Panel, Role, TEXT_FIELD, egui, widgets};
use crate::Tab;
use crate::actions::Action;

const TABS: [Tab; 7] =
    [Tab::Entities, Tab::Tree, Tab::Tables, Tab::Resources, Tab::Systems, Tab::Events, Tab::Differences];

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn tabs(&mut self, ui: &mut Ui) {
        let (open, has_relations) = (self.inspector.tab, self.inspector.tree.relation.is_some());
        ui.horizontal_wrapped(|ui| {
            for tab in TABS.into_iter().filter(|&tab| tab != Tab::Tree || has_relations) {
                if ui.selectable_label(tab == open, format!("{tab:?}")).clicked() {
                    self.act(Action::Open(tab));
                }
            }
        });
        ui.separator();
        let page: fn(&mut Self, &mut Ui) = match open {
            // These two have areas of their own that scroll.
            Tab::Entities => return drop(ui.push_id(open, |ui| self.entities(ui))),
            Tab::Tree => return drop(ui.push_id(open, |ui| self.tree(ui))),
            Tab::Tables => Self::tables,
            Tab::Resources => |this, ui| this.world.resource_items().into_iter().for_each(|item| this.item(ui, item)),
            Tab::Systems => Self::systems,
            Tab::Events => Self::journal,
            Tab::Differences => Self::differences,
        };
        ui.push_id(open, |ui| ScrollArea::both().auto_shrink(false).show(ui, |ui| page(self, ui)));
    }
}
