//! The Entities page, and what chooses the rows and columns of its table.

use ecsgen_runtime::Kind;
use ecsgen_runtime::inspect::{EntityEdit, Inspectable, doc_of, state_names};
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Key, PopupCloseBehavior, ScrollArea, TextEdit, Ui};

use super::widgets::{choice, hint, named};
use super::{Panel, TEXT_FIELD, egui};
use crate::actions::Action;

const SEARCH_HELP: &str = "Words, handles such as 12v1, and comparisons such as Health.current < 5. All must hold.";

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn entities(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            self.filters(ui);
            self.columns_menu(ui);
            if let Some(archetype) = choice(ui, "Spawn an entity", "Spawn", kinds::<S, S::Archetype>()) {
                self.act(Action::EditEntity(EntityEdit::Spawn(archetype)));
            }
        });
        ui.horizontal(|ui| {
            self.search(ui);
            let table = &mut self.inspector.table;
            table.refresh(self.world, self.now);
            if table.is_scanning() {
                ui.ctx().request_repaint();
            }
            let status = match (&table.complaint, table.percent_done()) {
                (Some(complaint), _) => egui::RichText::new(complaint).color(ui.visuals().warn_fg_color),
                (None, Some(percent)) => format!("{percent}% done").into(),
                (None, None) => format!("{} of {} entities", table.len(), table.total).into(),
            };
            ui.add(egui::Label::new(status).truncate());
        });
        self.selected_entity(ui);
        ui.push_id("sheet", |ui| self.sheet(ui));
    }

    fn filters(&mut self, ui: &mut Ui) {
        let filter = &mut self.inspector.table.query.filter;
        pick(ui, "archetype", &mut filter.archetype, kinds::<S, _>());
        let states = S::Partition::ALL.iter().flat_map(|&partition| {
            state_names::<S>(partition).iter().map(move |&it| (format!("{}.{it}", partition.name()), (partition, it)))
        });
        pick(ui, "state", &mut filter.state, states.map(|(name, state)| (name.clone(), doc_of::<S>(&name), state)));
        pick(ui, "component", &mut filter.component, kinds::<S, _>());
    }

    fn columns_menu(&mut self, ui: &mut Ui) {
        let query = &mut self.inspector.table.query;
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Columns").config(config).ui(ui, |ui| {
            let attributes = self.world.attributes(query.filter);
            ui.horizontal(|ui| {
                if ui.button("All").clicked() {
                    query.hidden.clear();
                }
                if ui.button("None").clicked() {
                    query.hidden.clone_from(&attributes);
                }
            });
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                for attribute in attributes {
                    let mut is_shown = !query.hidden.contains(&attribute);
                    if hint(ui.checkbox(&mut is_shown, attribute.name()), || doc_of::<S>(attribute.name())).changed() {
                        query.hidden.retain(|other| *other != attribute);
                        query.hidden.extend((!is_shown).then_some(attribute));
                    }
                }
            });
        });
    }

    /// Enter on a handle selects its entity.
    fn search(&mut self, ui: &mut Ui) {
        let text = &mut self.inspector.table.query.search;
        let response = ui.add(TextEdit::singleline(text).desired_width(240.0).hint_text("Search, as in 12v1 or x < 5"));
        named(&response, TEXT_FIELD, || "Search".into());
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        response.on_hover_text(SEARCH_HELP);
        if is_entered && let Ok(entity) = self.world.parse_entity(text) {
            self.act(Action::Select(entity));
        }
    }
}

/// Each of a schema's items of one kind, as an option of a drop-down list.
pub fn kinds<S: Inspectable, K: Kind>() -> impl Iterator<Item = (String, Option<&'static str>, K)> + Clone {
    K::ALL.iter().map(|&kind| (kind.name().to_owned(), doc_of::<S>(kind.name()), kind))
}

fn pick<T: PartialEq>(
    ui: &mut Ui,
    what: &str,
    value: &mut Option<T>,
    all: impl Iterator<Item = (String, Option<&'static str>, T)> + Clone,
) {
    let any = format!("any {what}");
    let chosen = value.as_ref().and_then(|value| all.clone().find(|(.., option)| option == value));
    let shown = chosen.map_or(any.clone(), |(label, ..)| label);
    let options = [(any, None, None)].into_iter().chain(all.map(|(label, doc, option)| (label, doc, Some(option))));
    if let Some(picked) = choice(ui, &format!("Filter by {what}"), &shown, options) {
        *value = picked;
    }
}
