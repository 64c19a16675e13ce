//! Recent events, and commands that were skipped.

use ecsgen_runtime::Kind;
use ecsgen_runtime::inspect::{Inspectable, doc_of};
use egui::{CollapsingHeader, Ui};

use super::widgets::hint;
use super::{Panel, egui};

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn journal(&mut self, ui: &mut Ui) {
        let Some(journal) = self.world.journal() else { return };
        let skipped = journal
            .skipped()
            .iter()
            .map(|it| format!("step {}: {} of `{}`, because {}", it.step, it.count, it.system.name(), it.reason));
        section(ui, "Skipped commands", None, skipped);
        for (name, events) in journal.events() {
            section(
                ui,
                name,
                doc_of::<S>(name),
                events.iter().map(|event| format!("step {}: {}", event.step, event.value)),
            );
        }
    }
}

/// Lists the newest first.
fn section(
    ui: &mut Ui,
    name: &str,
    doc: Option<&str>,
    lines: impl DoubleEndedIterator<Item = String> + ExactSizeIterator,
) {
    let section = CollapsingHeader::new(name).default_open(true).show(ui, |ui| {
        if lines.len() == 0 {
            ui.weak("none so far");
        }
        let area = egui::ScrollArea::vertical().id_salt(name).max_height(120.0).auto_shrink([false, true]);
        area.show(ui, |ui| lines.rev().for_each(|line| drop(ui.label(line))));
    });
    hint(section.header_response, || doc);
}
