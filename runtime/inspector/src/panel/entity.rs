//! The selected entity, beside the table or the tree.

use ecsgen_runtime::inspect::{EntityEdit, Inspectable, Item, doc_of};
use ecsgen_runtime::{Entity, Kind};
use egui::{Frame, Margin, ScrollArea, Ui};

use super::widgets::{choice, hint, named};
use super::{Panel, Role, egui};
use crate::actions::Action;
use crate::draft::Field;

const WIDTH: f32 = 330.0;

impl<S: Inspectable> Panel<'_, S> {
    /// Takes the right side of `ui`, if an entity is selected.
    pub(super) fn selected_entity(&mut self, ui: &mut Ui) {
        // When a window's edge is grabbed, egui tries it at its narrowest, and the side would keep that width.
        let entity = self.inspector.selected().filter(|_| !ui.is_sizing_pass());
        let Some(entity) = entity else { return ui.skip_ahead_auto_ids(1) };
        let side = egui::Panel::right(ui.make_persistent_id("entity")).resizable(true).default_size(WIDTH);
        let frame = Frame::NONE.inner_margin(Margin { left: 8, ..Margin::ZERO });
        side.max_size((ui.available_width() - 100.0).max(100.0)).frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.entity_buttons(ui, entity));
            ScrollArea::both().id_salt("entity").auto_shrink(false).show(ui, |ui| self.entity(ui, entity));
        });
    }

    fn entity_buttons(&mut self, ui: &mut Ui, entity: Entity) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 5.0;
        ui.strong(format!("Entity {entity}"));
        let is_alive = self.world.contains(entity);
        for (label, is_enabled, action) in [
            ("Previous", self.inspector.selection.has_previous(), Action::SelectPrevious),
            ("Clone", is_alive, Action::EditEntity(EntityEdit::Clone(entity))),
            ("Despawn", is_alive, Action::EditEntity(EntityEdit::Despawn(entity))),
            ("Close", true, Action::Deselect),
        ] {
            if ui.add_enabled(is_enabled, egui::Button::new(label).small()).clicked() {
                self.act(action);
            }
        }
    }

    fn entity(&mut self, ui: &mut Ui, entity: Entity) {
        let world = self.world;
        if !world.contains(entity) {
            ui.label("It is not alive.");
            return self.question(ui, &Item::Archetype(entity).into());
        }
        let items = world.items_of(entity);
        [Item::Archetype(entity)].iter().chain(&items).for_each(|&item| self.item(ui, item));

        ui.separator();
        let lacking = world.optional_components(entity).iter();
        let mut lacking = lacking.filter(|&&it| !items.contains(&Item::Component(entity, it))).peekable();
        if lacking.peek().is_some() {
            let options = lacking.map(|&it| (it.name().to_owned(), doc_of::<S>(it.name()), it));
            if let Some(component) = choice(ui, "Add a component", "Add", options) {
                self.act(Action::EditEntity(EntityEdit::Insert(entity, component)));
            }
        }
        for relation in world.linkable_relations(entity) {
            ui.horizontal(|ui| self.linker(ui, entity, relation));
        }
    }

    fn linker(&mut self, ui: &mut Ui, source: Entity, relation: S::Relation) {
        let name = relation.name();
        hint(ui.label(format!("Link by {name} to")), || doc_of::<S>(name));
        self.text(ui, Field::Target(source, relation), "", 56.0, "handle", &format!("New {name} target of {source}"));
        let linking = &mut self.inspector.selection.linking;
        let is_picking = *linking == Some(relation);
        let pick = ui.add(egui::Button::new(if is_picking { "Click an entity" } else { "Pick" }).selected(is_picking));
        named(&pick, Role::Button, || format!("Pick a {name} target"));
        if pick.clicked() {
            *linking = (!is_picking).then_some(relation);
        }
    }
}
