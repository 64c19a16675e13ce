//! The table of entities. Only the cells in view are read. The headings and the entities' names stay put as it scrolls.

use ecsgen_runtime::inspect::{Inspectable, doc_of};
use ecsgen_runtime::{Entity, Kind};
use egui::{Align, Id, Rangef, Rect, RichText, Sense, TextStyle, TextWrapMode, Ui, UiBuilder, Vec2, WidgetText, vec2};

use super::widgets::{ROW_HEIGHT, hint, named, row, row_name, rows, text_in, triangle};
use super::{Panel, Role, egui};
use crate::actions::Action;
use crate::table::{Column, SortBy};
use crate::text::{brief, title};

const GAP: f32 = 6.0;
const ARROW_WIDTH: f32 = 12.0;
const NARROWEST: f32 = 64.0;
/// A column widens to fit the values that have been in view, up to this.
const WIDEST: f32 = 180.0;

/// Where the columns are, from the left of a row.
struct Layout {
    names_width: f32,
    columns: Vec<Rangef>,
}

impl Layout {
    fn of<S: Inspectable>(ui: &Ui, columns: &[Column<S>], entities: usize) -> Self {
        let width = |text: &str| width_of(ui, text);
        let longest = S::Archetype::ALL.iter().map(|it| it.name()).max_by_key(|name| name.len()).unwrap_or_default();
        let names_width = width(&format!("{longest} {}v00", "0".repeat(entities.to_string().len().max(3))));
        let mut right = names_width;
        let columns = columns.iter().map(|column| {
            let (left, of_values) = (right, ui.data(|data| data.get_temp(width_id(column))).unwrap_or(NARROWEST));
            right += width(column.attribute.name()).max(width(&column.field()) + ARROW_WIDTH).max(of_values);
            Rangef::new(left, right)
        });
        Self { names_width, columns: columns.collect() }
    }

    fn width(&self) -> f32 {
        self.columns.last().map_or(self.names_width, |column| column.max)
    }

    /// The part of a row that has its name; a `Ui` for the rest, which scrolls under that; and each cell in view.
    fn split(&self, ui: &mut Ui, row: Rect, view: Rangef) -> (Rect, Ui, Vec<(usize, Rect)>) {
        let name = Rect::from_x_y_ranges(view.min..=view.min + self.names_width, row.y_range());
        let rest = Rect::from_x_y_ranges(name.right()..=view.max, row.y_range());
        let mut child = ui.new_child(UiBuilder::new().max_rect(row));
        child.shrink_clip_rect(rest);
        let cells = self.columns.iter().map(|it| Rect::from_x_y_ranges(it.min..=it.max, row.y_range()));
        let cells = cells.map(|cell| cell.translate(vec2(row.left(), 0.0))).enumerate();
        (name, child, cells.filter(|(_, cell)| cell.intersects(rest)).collect())
    }
}

/// The width of a cell that fits the text.
fn width_of(ui: &Ui, text: impl Into<WidgetText>) -> f32 {
    text.into().into_galley(ui, Some(TextWrapMode::Extend), 0.0, TextStyle::Body).size().x + 2.0 * GAP
}

fn width_id<S: Inspectable>(column: &Column<S>) -> Id {
    Id::NULL.with(("ecsgen column", column.name()))
}

fn side<S: Inspectable>(column: &Column<S>) -> Align {
    if column.is_numeric { Align::Max } else { Align::Min }
}

fn inside(cell: Rect) -> Rect {
    cell.shrink2(vec2(GAP, 0.0))
}

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn sheet(&mut self, ui: &mut Ui) {
        let (world, table) = (self.world, &self.inspector.table);
        let layout = Layout::of(ui, &table.columns, world.len());
        let head = ui.allocate_space(vec2(ui.available_width(), 2.0 * ROW_HEIGHT)).1;
        let is_new = std::mem::take(&mut self.inspector.selection.is_new);
        let wanted = self.inspector.selected().filter(|_| is_new);
        let reveal = wanted.and_then(|_| (0..table.len()).position(|row| table.get(world, row) == wanted));

        let scrolled = rows(ui, table.len(), reveal, |ui, positions| {
            for position in positions {
                let Some(entity) = self.inspector.table.get(world, position) else { break };
                self.entity_row(ui, &layout, head.x_range(), position, entity);
            }
        });
        self.headings(ui, &layout, head, scrolled);
    }

    fn entity_row(&mut self, ui: &mut Ui, layout: &Layout, view: Rangef, position: usize, entity: Entity) {
        let name = title(self.world, entity);
        let (whole, response) = row(ui, layout.width(), position, self.inspector.selected() == Some(entity), &name);
        if response.clicked() {
            self.act(Action::Select(entity));
        }
        let (name_cell, mut rest, cells) = layout.split(ui, whole, view);
        row_name(ui, inside(name_cell), &name);
        for (index, cell) in cells {
            let column = &self.inspector.table.columns[index];
            let Some(value) = column.read(self.world, entity) else { continue };
            let text = RichText::new(brief(&value));
            let text = if column.is_numeric { text.monospace() } else { text };
            let wanted = (width_of(ui, text.clone()) + 1.0).min(WIDEST);
            if wanted > cell.width() + 0.5 {
                ui.data_mut(|data| {
                    let width = data.get_temp_mut_or(width_id(column), NARROWEST);
                    *width = width.max(wanted);
                });
                ui.ctx().request_repaint();
            }
            let shown = text_in(&mut rest, inside(cell), side(column), text);
            hint(shown, || Some(value.to_string()));
        }
    }

    fn headings(&mut self, ui: &mut Ui, layout: &Layout, head: Rect, scrolled: f32) {
        let (name_cell, mut rest, cells) = layout.split(ui, head.translate(vec2(-scrolled, 0.0)), head.x_range());
        self.heading(ui, name_cell, SortBy::Handle);
        for (index, cell) in cells {
            self.heading(&mut rest, cell, SortBy::Column(self.inspector.table.columns[index].clone()));
        }
        ui.painter().hline(head.x_range(), head.bottom(), ui.visuals().widgets.noninteractive.bg_stroke);
    }

    /// A component's name above that of its field. A click sorts by it.
    fn heading(&mut self, ui: &mut Ui, cell: Rect, by: SortBy<S>) {
        let (name, lines, side) = match &by {
            SortBy::Handle => ("entity".into(), ["Entity".into(), String::new()], Align::Min),
            SortBy::Column(it) => (it.name(), [it.attribute.name().into(), it.field()], side(it)),
        };
        let response = ui.interact(cell, ui.make_persistent_id(&name), Sense::click());
        named(&response, Role::Button, || format!("Sort by {name}"));
        if response.hovered() {
            ui.painter().rect_filled(cell, 0.0, ui.visuals().widgets.hovered.weak_bg_fill);
        }
        let (upper, lower) = inside(cell).split_top_bottom_at_fraction(0.5);
        let [item, field] = lines.map(RichText::new);
        text_in(ui, upper, side, item.strong());
        let field = text_in(ui, lower, side, field).rect;

        let table = &mut self.inspector.table;
        if let Some(sort) = table.query.sort.as_ref().filter(|sort| sort.by == by) {
            let beside = (field.width() + ARROW_WIDTH) / 2.0 * if side == Align::Max { -1.0 } else { 1.0 };
            triangle(ui, field.translate(vec2(beside, 0.0)), if sort.is_descending { Vec2::DOWN } else { Vec2::UP });
        }
        let response = hint(response, || {
            let SortBy::Column(column) = &by else { return None };
            let of_field = table.get(self.world, 0).and_then(|entity| self.world.spot_doc(&column.spot(entity)));
            of_field.or(doc_of::<S>(column.attribute.name()))
        });
        if response.clicked() {
            table.cycle_sort(by);
        }
    }
}
