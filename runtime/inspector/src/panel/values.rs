//! A value of any type, as a tree of widgets that edit it in place.

use ecsgen_runtime::inspect::{Datum, Edit, Inspectable, Item, Spot};
use ecsgen_runtime::{Entity, Kind, World};
use egui::collapsing_header::CollapsingState;
use egui::{DragValue, Ui};

use super::widgets::{self, named};
use super::{CHECK_BOX, NUMBER_FIELD, Panel, Role, egui};
use crate::Notice;

/// How many items of a list are shown at a time.
const PAGE: usize = 16;

/// The label of an entity in a list or a link.
pub fn title<S: Inspectable>(world: &World<S>, entity: Entity) -> String {
    format!("{} {entity}", world.archetype_of(entity).map_or("dead", Kind::name))
}

impl<S: Inspectable> Panel<'_, S> {
    pub(crate) fn item(&mut self, ui: &mut Ui, world: &mut World<S>, item: Item<S>) {
        let spot = Spot::from(item);
        if let Some(datum) = world.read_spot(&spot) {
            ui.push_id(spot.to_string(), |ui| self.value(ui, world, &item.label(), &spot, &datum));
        }
    }

    fn value(&mut self, ui: &mut Ui, world: &mut World<S>, label: &str, spot: &Spot<S>, datum: &Datum) {
        let mut header = |this: &mut Self, ui: &mut Ui| {
            if spot.path.is_empty() {
                ui.strong(label)
            } else {
                ui.label(label)
            };
            if world.is_constant(spot.item) {
                ui.add_enabled_ui(false, |ui| this.editor(ui, world, spot, datum));
            } else if let Some(edit) = this.editor(ui, world, spot, datum) {
                this.edit(world, spot, &edit);
            }
            this.question(ui, world, spot);
        };
        let has_parts = match datum {
            Datum::Record(fields) | Datum::Variant { fields, .. } => !fields.is_empty(),
            Datum::List { len, .. } => *len > 0,
            _ => false,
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
                    ui.push_id(name, |ui| self.value(ui, world, name, &spot.clone().field(name), field));
                }
            }
            &Datum::List { len, is_resizable, .. } => {
                self.list(ui, world, spot, len, is_resizable && !world.is_constant(spot.item));
            }
            _ => {}
        });
    }

    fn list(&mut self, ui: &mut Ui, world: &mut World<S>, spot: &Spot<S>, len: usize, is_resizable: bool) {
        let id = ui.make_persistent_id("first");
        let mut first = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(len.saturating_sub(PAGE));
        if len > PAGE {
            let response = ui.add(DragValue::new(&mut first).range(0..=len - PAGE).prefix("from "));
            named(&response, NUMBER_FIELD, || format!("First item of {spot}"));
            ui.data_mut(|data| data.insert_temp(id, first));
        }
        for index in (first..len).take(PAGE) {
            let part = spot.clone().index(index);
            let Some(datum) = world.read_spot(&part) else { continue };
            ui.push_id(index, |ui| {
                ui.horizontal_top(|ui| {
                    if is_resizable && button(ui, "-", || format!("Remove {part}")) {
                        self.edit(world, spot, &Edit::Remove(index));
                    }
                    ui.vertical(|ui| self.value(ui, world, &index.to_string(), &part, &datum));
                });
                if let (Item::Targets(source, relation), Datum::Entity(target)) = (spot.item, datum) {
                    let payload = Item::Payload(source, relation, target);
                    if world.read_spot(&payload.into()) != Some(Datum::Record(Vec::new())) {
                        self.item(ui, world, payload);
                    }
                }
            });
        }
    }

    /// The widget that fits the value itself, apart from its parts.
    fn editor(&mut self, ui: &mut Ui, world: &World<S>, spot: &Spot<S>, datum: &Datum) -> Option<Edit> {
        let name = || spot.to_string();
        match datum {
            &Datum::Bool(mut value) => {
                let response = ui.checkbox(&mut value, "");
                response.widget_info(|| egui::WidgetInfo::selected(CHECK_BOX, true, value, name()));
                response.changed().then(|| Edit::set(value))
            }
            Datum::Signed(_) | Datum::Unsigned(_) => widgets::number(ui, &datum.to_string(), true, name).map(Edit::Set),
            Datum::F32(_) | Datum::F64(_) => widgets::number(ui, &datum.to_string(), false, name).map(Edit::Set),
            Datum::Text(text) => widgets::text(ui, text, 160.0, "", name).map(Edit::Set),
            &Datum::Entity(entity) => {
                self.link(ui, world, entity);
                let is_field = !matches!(spot.item, Item::Targets(..) | Item::Sources(..));
                is_field.then(|| widgets::text(ui, "", 56.0, "handle", name)).flatten().map(Edit::Set)
            }
            Datum::Variant { name: present, among, .. } => {
                let chosen = widgets::choice(ui, &name(), present, among.iter().map(|&it| (it.to_owned(), it)));
                let is_empty = *present == "None" && among[..] == ["None", "Some"];
                let typed = is_empty.then(|| widgets::text(ui, "", 56.0, "value", || format!("Fill {spot}")));
                chosen.map(Edit::Choose).or(typed.flatten().map(Edit::Set))
            }
            &Datum::List { len, is_resizable, .. } => {
                ui.weak(format!("({len})"));
                (is_resizable && button(ui, "+", || format!("Add to {spot}"))).then_some(Edit::Push)
            }
            Datum::Record(_) => None,
            _ => {
                ui.add(egui::Label::new(datum.to_string()).wrap());
                None
            }
        }
    }

    pub(crate) fn link(&mut self, ui: &mut Ui, world: &World<S>, entity: Entity) {
        if ui.link(title(world, entity)).clicked() {
            self.select(entity);
        }
    }

    fn edit(&mut self, world: &mut World<S>, spot: &Spot<S>, edit: &Edit) {
        let refusal = world.edit_spot(spot, edit).err();
        self.notice = refusal.map(|error| Notice::Refusal(format!("{spot} stays as it is: {error}")));
    }

    pub(crate) fn question(&mut self, ui: &mut Ui, world: &World<S>, spot: &Spot<S>) {
        if world.history_bytes().is_none() || !button(ui, "?", || format!("Who last changed {spot}")) {
            return;
        }
        self.notice = Some(match world.last_change(spot) {
            Ok(Some(change)) => Notice::Answer(format!("{spot} went {change}"), Some(change.step)),
            Ok(None) => Notice::Answer(format!("{spot} is the same in all of the history"), None),
            Err(error) => Notice::Refusal(error.to_string()),
        });
    }
}

/// A small button whose name says more than its sign.
fn button(ui: &mut Ui, sign: &str, name: impl Fn() -> String) -> bool {
    let response = ui.small_button(sign).on_hover_ui(|ui| drop(ui.label(name())));
    named(&response, Role::Button, name);
    response.clicked()
}
