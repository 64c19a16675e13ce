//! The list of entities, and the one that is selected.

use ecsgen_runtime::inspect::{Inspectable, Item, state_names};
use ecsgen_runtime::{Kind, World};
use egui::{Button, ScrollArea, Ui};

use super::values::title;
use super::widgets;
use super::{Panel, egui};

/// A listing that tests more rows than this is made again only every `REFRESH` seconds.
const ROWS_PER_FRAME: usize = 50_000;
const REFRESH: f64 = 0.5;
const LIST_WIDTH: f32 = 150.0;

impl<S: Inspectable> Panel<'_, S> {
    fn filters(&mut self, ui: &mut Ui) {
        let kinds = |kind| (Kind::name(kind).to_owned(), kind);
        pick(ui, "archetype", &mut self.browser.filter.archetype, S::Archetype::ALL.iter().copied().map(kinds));
        let states = S::Partition::ALL.iter().flat_map(|&partition| {
            state_names::<S>(partition).iter().map(move |&it| (format!("{}.{it}", partition.name()), (partition, it)))
        });
        pick(ui, "state", &mut self.browser.filter.state, states);
        let components = S::Component::ALL.iter().map(|&it| (it.name().to_owned(), it));
        pick(ui, "component", &mut self.browser.filter.component, components);
    }

    fn refresh(&mut self, ui: &Ui, world: &World<S>) {
        let now = ui.input(|input| input.time);
        let is_fresh =
            self.browser.listed.is_some_and(|(filter, time)| filter == self.browser.filter && now < time + REFRESH);
        if !is_fresh || self.browser.listing.rows_tested() <= ROWS_PER_FRAME {
            (self.browser.listing, self.browser.listed) =
                (world.list_entities(self.browser.filter), Some((self.browser.filter, now)));
        }
    }

    /// Lays out only the rows in view.
    fn entity_list(&mut self, ui: &mut Ui, world: &World<S>) {
        let area = ScrollArea::vertical().id_salt("list").auto_shrink(false);
        area.show_rows(ui, ui.spacing().interact_size.y, self.browser.listing.len(), |ui, positions| {
            for position in positions {
                let Some(entity) = self.browser.listing.get(world, position) else { break };
                if ui
                    .add(Button::selectable(self.selected() == Some(entity), title(world, entity)).truncate())
                    .clicked()
                {
                    self.select(entity);
                }
            }
        });
    }
}

fn pick<T: PartialEq>(ui: &mut Ui, what: &str, value: &mut Option<T>, all: impl Iterator<Item = (String, T)> + Clone) {
    let any = format!("any {what}");
    let shown = all.clone().find(|(_, option)| Some(option) == value.as_ref()).map_or(any.clone(), |(label, _)| label);
    let options = [(any, None)].into_iter().chain(all.map(|(label, option)| (label, Some(option))));
    if let Some(picked) = widgets::choice(ui, &format!("Filter by {what}"), &shown, options) {
        *value = picked;
    }
}

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn entities(&mut self, ui: &mut Ui, world: &mut World<S>) {
        ui.horizontal(|ui| {
            self.filters(ui);
            match widgets::text(ui, "", 56.0, "handle", || "Go to a handle".into()).map(|it| world.parse_entity(&it)) {
                Some(Ok(entity)) => self.select(entity),
                Some(Err(error)) => self.refuse(error),
                None => {}
            }
        });
        self.refresh(ui, world);
        ui.weak(format!("{} of {} entities", self.browser.listing.len(), world.len()));
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(LIST_WIDTH);
                self.entity_list(ui, world);
            });
            ui.separator();
            ui.vertical(|ui| {
                ScrollArea::both().id_salt("entity").auto_shrink(false).show(ui, |ui| self.entity(ui, world))
            });
        });
    }

    fn entity(&mut self, ui: &mut Ui, world: &mut World<S>) {
        let Some(entity) = self.selected() else { return drop(ui.weak("Select an entity.")) };
        ui.horizontal(|ui| {
            ui.heading(format!("Entity {entity}"));
            if self.browser.visited.len() > 1 && ui.button("Previous").clicked() {
                self.browser.visited.pop();
            }
        });
        if !world.contains(entity) {
            ui.label("It is not alive.");
            return self.question(ui, world, &Item::Archetype(entity).into());
        }
        [Item::Archetype(entity)].into_iter().chain(world.items_of(entity)).for_each(|item| self.item(ui, world, item));
    }
}
