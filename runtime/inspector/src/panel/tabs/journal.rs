//! Recent events, and commands that were skipped.

use ecsgen_runtime::inspect::Inspectable;
use ecsgen_runtime::{Kind, World};
use egui::{CollapsingHeader, Ui};

use super::{Panel, egui};

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn journal(&mut self, ui: &mut Ui, world: &mut World<S>) {
        let Some(journal) = world.journal() else { return };
        let skipped = journal
            .skipped()
            .iter()
            .map(|it| format!("step {}: {} of `{}`, because {}", it.step, it.count, it.system.name(), it.reason));
        section(ui, "Skipped commands", skipped);
        for (name, events) in journal.events() {
            section(ui, name, events.iter().map(|event| format!("step {}: {}", event.step, event.value)));
        }
    }
}

/// Lists the newest first.
fn section(ui: &mut Ui, name: &str, lines: impl DoubleEndedIterator<Item = String> + ExactSizeIterator) {
    CollapsingHeader::new(name).default_open(true).show(ui, |ui| {
        if lines.len() == 0 {
            ui.weak("none so far");
        }
        let area = egui::ScrollArea::vertical().id_salt(name).max_height(120.0).auto_shrink([false, true]);
        area.show(ui, |ui| lines.rev().for_each(|line| drop(ui.label(line))));
    });
}
