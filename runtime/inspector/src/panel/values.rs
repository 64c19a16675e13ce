//! A value of any type, as a tree of widgets that edit it in place.

use ecsgen_runtime::Entity;
use ecsgen_runtime::inspect::{Datum, Edit, EntityEdit, Inspectable, Item, Key, Spot};
use egui::collapsing_header::CollapsingState;
use egui::{DragValue, Label, RichText, Ui, WidgetInfo};

use super::widgets::{choice, hint, named, sign_button};
use super::{CHECK_BOX, NUMBER_FIELD, Panel, egui};
use crate::actions::Action;
use crate::draft::Field;
use crate::text::{is_number, title};

/// How many items of a list are shown at a time.
const PAGE: usize = 16;
/// How far from the left of an item its editors start, where the labels leave room.
const LABEL_WIDTH: f32 = 112.0;

/// The parts of a value that takes one row: up to four numbers with no names, or with names of one letter.
fn small_vector(datum: &Datum) -> Option<Vec<(Key, &Datum)>> {
    let parts = match datum {
        Datum::Record(fields) if fields.iter().all(|(name, _)| name.len() == 1) => {
            Vec::from_iter(fields.iter().map(|(name, field)| (Key::Field(name), field)))
        }
        Datum::List { items, is_resizable: false, .. } => Vec::from_iter((0..).map(Key::Index).zip(items)),
        _ => return None,
    };
    ((2..=4).contains(&parts.len()) && parts.iter().all(|(_, part)| is_number(part))).then_some(parts)
}

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn item(&mut self, ui: &mut Ui, item: Item<S>) {
        let (spot, editors_at) = (Spot::from(item), ui.cursor().left() + LABEL_WIDTH);
        if let Some(datum) = self.world.read_spot(&spot) {
            ui.push_id(spot.to_string(), |ui| self.value(ui, editors_at, &item.label(), &spot, &datum));
        }
    }

    fn value(&mut self, ui: &mut Ui, editors_at: f32, label: &str, spot: &Spot<S>, datum: &Datum) {
        let world = self.world;
        let has_parts = match datum {
            _ if small_vector(datum).is_some() => false,
            Datum::Record(fields) | Datum::Variant { fields, .. } => !fields.is_empty(),
            Datum::List { len, .. } => *len > 0,
            _ => false,
        };
        let header = |this: &mut Self, ui: &mut Ui| {
            let label = if spot.path.is_empty() { RichText::new(label).strong() } else { RichText::new(label) };
            hint(ui.label(label), || world.spot_doc(spot));
            ui.add_space((editors_at - ui.cursor().left()).max(0.0));
            ui.spacing_mut().item_spacing.x = 4.0;
            if world.is_constant(spot.item) {
                ui.add_enabled_ui(false, |ui| this.editor(ui, spot, datum));
            } else {
                this.editor(ui, spot, datum);
            }
            this.question(ui, spot);
            this.remover(ui, spot, datum);
        };
        if !has_parts {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                header(self, ui);
            });
            return;
        }
        let state =
            CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id("parts"), spot.path.len() < 3);
        state.show_header(ui, |ui| header(self, ui)).body(|ui| match datum {
            Datum::Record(fields) | Datum::Variant { fields, .. } => {
                for (name, field) in fields {
                    ui.push_id(name, |ui| self.value(ui, editors_at, name, &spot.clone().field(name), field));
                }
            }
            &Datum::List { len, is_resizable, .. } => {
                self.list(ui, editors_at, spot, len, is_resizable && !world.is_constant(spot.item));
            }
            _ => {}
        });
    }

    fn list(&mut self, ui: &mut Ui, editors_at: f32, spot: &Spot<S>, len: usize, is_resizable: bool) {
        let id = ui.make_persistent_id("first");
        let mut first = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(len.saturating_sub(PAGE));
        if len > PAGE {
            let response = ui.add(DragValue::new(&mut first).range(0..=len - PAGE).prefix("from "));
            named(&response, NUMBER_FIELD, || format!("First item of {spot}"));
            ui.data_mut(|data| data.insert_temp(id, first));
        }
        for index in (first..len).take(PAGE) {
            let part = spot.clone().index(index);
            let Some(datum) = self.world.read_spot(&part) else { continue };
            ui.push_id(index, |ui| {
                ui.horizontal_top(|ui| {
                    if is_resizable && sign_button(ui, "×", || format!("Remove {part}")) {
                        self.act(Action::Edit(spot.clone(), Edit::Remove(index)));
                    }
                    ui.vertical(|ui| self.value(ui, editors_at, &index.to_string(), &part, &datum));
                });
                if let (Item::Targets(source, relation), Datum::Entity(target)) = (spot.item, datum) {
                    let payload = Item::Payload(source, relation, target);
                    if self.world.read_spot(&payload.into()) != Some(Datum::Record(Vec::new())) {
                        self.item(ui, payload);
                    }
                }
            });
        }
    }

    /// The widgets that fit the value itself, apart from any parts that have rows of their own.
    fn editor(&mut self, ui: &mut Ui, spot: &Spot<S>, datum: &Datum) {
        if let Some(parts) = small_vector(datum) {
            for (key, part) in parts {
                if let Key::Field(name) = key
                    && !name.starts_with(char::is_numeric)
                {
                    hint(ui.weak(name), || self.world.spot_doc(&spot.clone().field(name)));
                }
                self.editor(ui, &Spot { item: spot.item, path: [&spot.path[..], &[key]].concat() }, part);
            }
            return;
        }
        let (world, name) = (self.world, spot.to_string());
        let edit = match datum {
            &Datum::Bool(mut value) => {
                let response = ui.checkbox(&mut value, "");
                response.widget_info(|| WidgetInfo::selected(CHECK_BOX, response.enabled(), value, &name));
                response.changed().then(|| Edit::set(value))
            }
            _ if is_number(datum) => self.number(ui, Field::Value(spot.clone()), datum, &name).map(Edit::Set),
            Datum::Text(text) => return self.text(ui, Field::Value(spot.clone()), text, 140.0, "", &name),
            &Datum::Entity(entity) => {
                self.link(ui, entity);
                if !matches!(spot.item, Item::Targets(..) | Item::Sources(..)) {
                    self.text(ui, Field::Handle(spot.clone()), "", 56.0, "handle", &name);
                }
                None
            }
            Datum::Variant { name: present, among, .. } => {
                let options = among.iter().map(|&it| (it.to_owned(), world.variant_doc(spot, it), it));
                let chosen = choice(ui, &name, present, options);
                if *present == "None" && among[..] == ["None", "Some"] {
                    self.text(ui, Field::Handle(spot.clone()), "", 56.0, "value", &format!("Fill {name}"));
                }
                chosen.map(Edit::Choose)
            }
            &Datum::List { len, is_resizable, .. } => {
                ui.weak(format!("({len})"));
                (is_resizable && sign_button(ui, "+", || format!("Add to {name}"))).then_some(Edit::Push)
            }
            Datum::Record(_) => None,
            _ => return drop(ui.add(Label::new(datum.to_string()).wrap())),
        };
        edit.into_iter().for_each(|edit| self.act(Action::Edit(spot.clone(), edit)));
    }

    /// A button beside an optional component, and beside the other end of a pair.
    fn remover(&mut self, ui: &mut Ui, spot: &Spot<S>, datum: &Datum) {
        let (edit, name) = match (spot.item, datum) {
            (Item::Component(entity, component), _)
                if spot.path.is_empty() && self.world.optional_components(entity).contains(&component) =>
            {
                (EntityEdit::Remove(entity, component), format!("Remove {spot}"))
            }
            (Item::Targets(source, relation), &Datum::Entity(target))
            | (Item::Sources(target, relation), &Datum::Entity(source)) => {
                (EntityEdit::Unlink(source, relation, target), format!("Unlink {source} from {target}"))
            }
            _ => return,
        };
        if sign_button(ui, "×", || name.clone()) {
            self.act(Action::EditEntity(edit));
        }
    }

    pub(super) fn link(&mut self, ui: &mut Ui, entity: Entity) {
        if ui.link(title(self.world, entity)).clicked() {
            self.act(Action::Select(entity));
        }
    }

    pub(super) fn question(&mut self, ui: &mut Ui, spot: &Spot<S>) {
        if self.world.history_bytes().is_some() && sign_button(ui, "?", || format!("Who last changed {spot}")) {
            self.act(Action::Ask(spot.clone()));
        }
    }
}
